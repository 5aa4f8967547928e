import gzip
from itertools import combinations

import pytest
from browsing import assert_usable, expect
from fictional_documents import lines, pdf, table, text
from fictional_library import MARKUP
from lxml import html
from serving import client_as, client_of, text_of

from plantclinic.web.app import create_app
from plantclinic.web.jobs import worker
from plantclinic.web.knowledge.picture import wrapped
from plantclinic.web.passages import passage_address

NOTES = "# Velvet weevil\n\nIt is a FICTIONAL pest.\n\n## Hosts\n\nElm, Poplar\n\n## Damage\n\n{}\n"
ROWS = 500


@pytest.fixture(scope="module")
def app(library):
    return create_app(library)


@pytest.fixture
def client(app):
    """With no worker of its own: `upload` does the job."""
    return client_of(app)


@pytest.fixture
def upload(client, library):
    def add(files, **fields):
        sent = [("files", each) for each in files.items()]
        job = client.post("/api/v1/documents", files=sent, data=fields).json()
        worker.work(library._parts.database, "documents")
        return client.get(f"/api/v1/jobs/{job['id']}").json()

    return add


@pytest.fixture(scope="module")
def guide(library, tmp_path_factory):
    """Long, with prose around one table that fills several stretches."""
    prose = "\n\n".join(f"Paragraph {n} tells of nothing, and at some length." for n in range(300))
    rows = "".join(f"| plot {n} of the FICTIONAL trial | | {n} g/ha |\n" for n in range(ROWS))
    file = tmp_path_factory.mktemp("guide") / "guide.md"
    file.write_text(
        f"# A guide\n\n{prose}\n\n## Trial\n\n"
        f"| Plot | Note | Rate of mancozeb |\n|---|---|---|\n{rows}\nThe end."
    )
    library.knowledge.add(file, kind="guidance", region="AU")
    return library.knowledge.read(library.knowledge.documents(title="A guide")[0].id)


def main_of(client, address, **query):
    return html.fromstring(client.get(address, params=query or None).text).find(".//main")


def test_a_hit_has_its_standings_and_opens_at_its_passage(client):
    hit = main_of(client, "/knowledge", q="spray mancozeb on late blight", region="FR").find_class("hit")[0]
    assert "banned mancozeb" in hit.text_content()
    assert "Quoted, not advice" in hit.text_content()
    reader = main_of(client, hit.xpath(".//h2/a/@href")[0])
    assert "Spray mancozeb at 88 g/L" in "".join(reader.xpath(".//mark/text()"))
    assert "Banned (FR): mancozeb" in reader.find_class("caveat")[0].text_content()
    assert (
        "已禁用 代森锰锌"
        in main_of(client, hit.xpath(".//h2/a/@href")[0].replace("?", "?lang=zh&")).text_content()
    )


def test_filters_narrow_a_search_and_a_bad_one_keeps_the_query(client, guide):
    def titles(**query):
        return main_of(client, "/knowledge/search", **query).xpath(".//article/h2/a/text()")

    assert titles(q="orange pustules", crop="rose") == ["Moon rust on rose"]
    assert (
        titles(q="FICTIONAL", kind="guidance")
        == titles(q="FICTIONAL", region="AU", local=True)
        == ["A guide"]
    )
    refused = main_of(client, "/knowledge/search", q="orange pustules", crop="zzzz")
    assert refused.forms[0].fields["q"] == "orange pustules"
    assert refused.xpath(".//*[@role='alert']")


def test_no_response_shows_where_a_file_lies(client, library):
    folder = str(library._parts.settings.home.parent)
    (sheet,) = library.knowledge.documents(title="Glass beetle")
    assert folder in sheet.origin
    for address in (
        "/api/v1/search?q=glass+beetle",
        "/api/v1/documents?q=GLASS",
        f"/api/v1/documents/{sheet.id}",
        "/knowledge/search?q=glass+beetle",
        "/documents?q=glass",
        f"/documents/{sheet.id}",
    ):
        response = client.get(address)
        assert "sheets.jsonl" in response.text, address
        assert folder not in response.text, address
        assert MARKUP not in response.text or address.startswith("/api")


def test_documents_are_paged_with_none_lost(client, library):
    found, query = [], {"limit": 7, "kind": "reference"}
    while query.get("cursor", "") is not None:
        page = client.get("/api/v1/documents", params=query).json()
        found, query["cursor"] = found + [each["id"] for each in page["items"]], page["next"]
    assert found[::-1] == [each.id for each in library.knowledge.documents(kind="reference")]
    assert client.get("/api/v1/documents?q=%25").json()["items"] == []


def test_a_picture_marks_pesticides_and_follows_a_new_ban(client, library):
    def pictured():
        page = main_of(client, "/knowledge/entity", name="tomato late blight", region="KE")
        return page.xpath(".//svg//a/title/text()")

    assert {"Damages: tomato", "Pesticides named: mancozeb, unchecked"} <= set(pictured())
    library.add_ban("mancozeb", region="KE", source="a FICTIONAL decree")
    assert "Pesticides named: mancozeb, banned" in pictured()
    entity = client.get("/api/v1/entities", params={"name": "tomato late blight", "region": "KE"}).json()
    assert entity == library.knowledge.show("tomato late blight", region="KE").model_dump(mode="json")


def test_a_hubs_picture_has_room_for_each_name_and_leads_to_the_rest(client):
    (picture,) = main_of(client, "/knowledge/entity", name="oak").find_class("picture")
    boxes = [[int(each.get(name)) for name in ("x", "y", "width", "height")] for each in picture.iter("rect")]
    for (x, y, width, height), (x2, y2, width2, height2) in combinations(boxes, 2):
        assert x + width <= x2 or x2 + width2 <= x or y + height <= y2 or y2 + height2 <= y
    *named, rest = picture.iter("a")
    assert rest.findtext("title") == f"Pests: {25 - len(named)} more"
    first = main_of(client, rest.get("href"))
    second = main_of(client, "/knowledge/entity" + first.xpath(".//a[@rel='next']/@href")[0])
    assert (
        len(
            {
                name
                for page in (first, second)
                for name in page.xpath(".//ul[@class='plain facts']/li/p/a/text()")
            }
        )
        == 25
    )


def test_a_name_is_wrapped_by_words_or_by_characters():
    assert wrapped("tomato yellow leaf curl", 10, 2) == ["tomato yellow leaf", "curl"]
    assert wrapped("番茄黄化曲叶病毒病及其他病害", 6, 2) == ["番茄黄化曲叶", "病毒病及其…"]


def test_an_unknown_name_offers_near_ones(client):
    response = client.get("/knowledge/entity?name=glass+beatle")
    assert response.status_code == 404
    assert "Glass beetle" in text_of(response)


def test_reading_on_shows_every_word_once_and_each_rate_under_its_header(client, guide):
    links, paragraphs, rates, stretches = [f"/documents/{guide.document.id}"], [], [], 0
    while links:
        page = main_of(client, links[0])
        (article,) = page.xpath(".//article")
        paragraphs += article.xpath("./p[not(@class)]/text()")
        for each in article.iter("table"):
            header, *rows = ([cell.text or "" for cell in row] for row in each.iter("tr"))
            rates += [row[header.index("Rate of mancozeb")] for row in rows]
            assert "mancozeb" in page.get_element_by_id("standings").text_content()
        links, stretches = article.xpath(".//a[@rel='next']/@href"), stretches + 1
    assert stretches > 2
    assert rates == [f"{n} g/ha" for n in range(ROWS)]
    assert " ".join(paragraphs).split() == [*guide.text.partition("\n\nTrial")[0].split()[2:], "The", "end."]


def test_a_passage_deep_in_a_document_is_marked_unless_its_words_have_changed(client, guide):
    start = guide.text.index("plot 444 ")
    page = main_of(client, passage_address(guide.document.id, start, "plot 444"))
    assert page.get_element_by_id("passage").text == "plot 444"
    assert "Paragraph 1 " not in page.text_content()
    stale = main_of(client, passage_address(guide.document.id, start, "plot 555"))
    assert stale.xpath(".//mark") == []
    assert "has changed" in stale.text_content()
    query = {"start": start, "end": start + 8, "region": "FR"}
    excerpt = client.get(f"/api/v1/documents/{guide.document.id}", params=query).json()
    assert (excerpt["text"], excerpt["length"]) == ("plot 444", len(guide.text))
    assert [(each["active"], each["status"]) for each in excerpt["pesticides"]] == [("mancozeb", "banned")]


def test_an_upload_is_known_by_its_name_and_is_replaced_by_it(client, library, upload):
    label = pdf(
        text(50, 80, "A FICTIONAL label", 20) + table(100, ["Crop", "Rate"], ["Elm", "7 g"]),
        lines(50, 80, "Store it dry."),
    )
    files = {
        "../weevil.md": NOTES.format("It eats buds."),
        "label.pdf": label,
        "cut.txt.gz": gzip.compress(b"a b c")[:-9],
    }
    job = upload(files, kind="label", region="au", date="2020-02-03")
    outcomes = [(each["origin"], each["added"], bool(each["error"])) for each in job["result"]["files"]]
    assert outcomes == [
        ("upload:weevil.md", 1, False),
        ("upload:label.pdf", 1, False),
        ("upload:cut.txt.gz", 0, True),
    ]
    assert "Cannot read cut.txt.gz: the gzip file is truncated" in text_of(client.get(f"/jobs/{job['id']}"))
    first, paged = library.knowledge.documents(kind="label")
    assert (first.region, str(first.date)) == ("AU", "2020-02-03")
    assert "p. 2 Store it dry." in text_of(client.get(f"/documents/{paged.id}?page=2"))

    job = upload({"tmp_123": NOTES.format("It eats roots.")}, name="weevil.md")
    assert "It replaced the earlier upload" in text_of(client.get(f"/jobs/{job['id']}"))
    second = library.knowledge.read(first.id)
    assert ("roots" in second.text, second.document.kind, second.document.region) == (True, "reference", None)
    assert client.get("/knowledge/entity?name=velvet+weevil").status_code == 200

    assert [each.id for each in library.knowledge.remove("upload:weevil.md")] == [first.id]
    assert client.get("/knowledge/entity?name=velvet+weevil").status_code == 404
    assert "Documents removed: 1" in text_of(client.post(f"/documents/{paged.id}/remove"))
    assert client.delete(f"/api/v1/documents/{paged.id}").status_code == 404


def test_one_sheet_or_its_whole_table_is_removed(client, upload):
    upload({"three.csv": "name,hosts\nAaa gnat,Elm\nBbb gnat,Elm\nCcc gnat,Elm\n"})

    def left():
        return [each["id"] for each in client.get("/api/v1/documents?upload=three.csv").json()["items"]]

    client.delete(f"/api/v1/documents/{left()[0]}")
    assert "Remove all 2" in text_of(client.get(f"/documents/{left()[0]}"))
    client.delete(f"/api/v1/documents/{left()[0]}?whole_file=true")
    assert left() == []


@pytest.mark.parametrize(
    ("names", "fields", "cause"),
    [
        (["a.md", "b.md"], {"title": "One title"}, "for one file"),
        (["a.md", "old/a.md"], {}, "Two files are named"),
        (["a.md"], {"url": "file:///a.md"}, "http"),
        ([], {}, "Choose a file"),
    ],
)
def test_a_refused_upload_makes_no_job_and_keeps_the_form(client, names, fields, cause):
    before = client.get("/api/v1/jobs").json()
    files = [("files", (name, "Some words.")) for name in names]
    response = client.post("/documents/upload", files=files, data={"kind": "label", "date": "", **fields})
    page = html.fromstring(response.text)
    assert cause in page.xpath("//*[@role='alert']")[0].text_content()
    assert {"kind": "label", **fields}.items() <= dict(page.forms[0].fields).items()
    assert client.get("/api/v1/jobs").json() == before


def test_only_an_admin_is_offered_uploads_and_removal(library):
    doctor, sheet = client_as(library, "doctor"), library.knowledge.documents()[0].id
    assert "/documents/upload" not in doctor.get("/documents").text
    assert "/remove" not in doctor.get(f"/documents/{sheet}").text
    assert doctor.post(f"/documents/{sheet}/remove").status_code == 403
    assert doctor.post("/api/v1/documents", files={"files": ("a.md", "Words.")}).status_code == 403


def test_an_upload_is_found_and_its_graph_is_walked_in_a_browser(page, library):
    page.goto("/documents/upload")
    notes = NOTES.format("Larvae carve zigzag galleries.").encode()
    page.get_by_label("Files").set_input_files(
        {"name": "notes.md", "mimeType": "text/markdown", "buffer": notes}
    )
    page.get_by_label("Applies in").select_option("FR")
    assert_usable(page, "upload")
    page.get_by_role("button", name="Upload and add").click()
    expect(page.locator("main")).to_contain_text("Added: 1")

    page.get_by_role("link", name="Search", exact=True).click()
    page.get_by_role("searchbox").fill("velvet weevil zigzag galleries")
    page.get_by_role("searchbox").press("Enter")
    expect(page.locator(".hit").first).to_contain_text("Larvae carve zigzag galleries.")
    assert_usable(page, "search")
    page.get_by_role("navigation", name="In the graph").get_by_role("link", name="velvet weevil").click()
    page.locator(".picture").get_by_role("link", name="Damages: elm").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("elm")
    assert_usable(page, "entity")
    page.locator(".picture").get_by_role("link", name="Pests: Glass beetle").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Glass beetle")
    library.knowledge.remove("upload:notes.md")
