"""Browsing a register, and what bans and blocks do to it."""

from datetime import timedelta

import pytest
from fictional import TODAY, use
from fictional_tables import REGION, import_rows, row
from lxml import html
from serving import client_as, client_of, text_of

from plantclinic import Clinic


@pytest.fixture
def client(app):
    return client_of(app)


def listed(client, **query):
    return client.get("/api/v1/uses", params={"region": REGION} | query).json()


def test_the_pages_together_are_the_whole_listing(client, clinic):
    query, paged, cursor = {"region": "FR", "crop": "wheat", "problem": "aphids"}, [], "0"
    while cursor:
        page = listed(client, **query, limit=7, cursor=cursor)
        paged, cursor = paged + page["items"], page["next"]
    whole = [each.model_dump(mode="json") for each in clinic.uses(**query).uses]
    assert page["total"] == len(whole) > 14
    assert sorted(paged, key=str) == sorted(whole, key=str)


def test_a_verdict_does_not_hang_on_where_a_page_ends(client, clinic, tmp_path):
    import_rows(clinic, tmp_path, row(crop="vegetables", dose="3 kg/ha"), row())
    pages = [listed(client, crop="tomato", problem="late blight", limit=1, cursor=place) for place in (0, 1)]
    verdicts = {page["items"][0]["crop"]: page["items"][0]["withheld"] for page in pages}
    assert (verdicts["tomato"], verdicts["vegetables"]["code"]) == (None, "own_row_for_crop")


def test_a_use_is_found_by_its_product_its_number_or_any_name_of_its_active(client, clinic, tmp_path):
    copper = row("FICTIONAL Blue", registration="Y-77", actives="copper hydroxide")
    import_rows(clinic, tmp_path, row(), copper)
    for name, products in {
        "fictional": ["FICTIONAL 50 WP", "FICTIONAL Blue"],
        "blue": ["FICTIONAL Blue"],
        "y-77": ["FICTIONAL Blue"],
        "cuivre": ["FICTIONAL Blue"],
        "代森锰锌": ["FICTIONAL 50 WP"],
        "%": [],
    }.items():
        assert [each["product"] for each in listed(client, q=name)["items"]] == products, name


def test_a_kept_page_follows_whatever_another_process_changes(home, clinic, client, tmp_path):
    def shown():
        return [each["withheld"] and each["withheld"]["code"] for each in listed(client)["items"]]

    (tmp_path / "bans.txt").write_text("mancozeb\n")
    with Clinic(home, today=lambda: TODAY) as other:
        assert shown() == []
        import_rows(other, tmp_path, row())
        assert shown() == [None]
        other.formulary.withdraw(listed(client)["items"][0]["entry"], by="the tester")
        assert shown() == ["withdrawn_by_clinic"]
        other.block("mancozeb")
        assert shown() == ["blocked"]
        other.add_ban("mancozeb", region=REGION, source="a fictional decree")
        assert shown() == ["banned"]
        other.remove_ban("mancozeb", region=REGION)
        assert shown() == ["blocked"]
        other.import_bans(tmp_path / "bans.txt", region=REGION, source="a fictional list", as_of=TODAY)
        assert shown() == ["banned"]
        import_rows(other, tmp_path, row(actives="captan"))
        assert shown() == [None]


def test_a_grower_is_shown_no_figure_of_a_use_that_is_withheld(clinic, tmp_path):
    blocked = row("FICTIONAL <b>B</b> 50 WP", actives="captan", dose="4.44 kg/ha")
    import_rows(
        clinic, tmp_path, row(dose="1.11 kg/ha"), blocked, row("FICTIONAL C", dose="3.33 kg/ha", phi="")
    )
    clinic.block("captan", reason="Found in our wells")
    grower, doctor = client_as(clinic, "grower"), client_as(clinic, "doctor")
    cards = html.fromstring(doctor.get(f"/formulary?region={REGION}").text).xpath(
        "//*[@class='opened']/a/@href"
    )
    addresses = [f"/formulary?region={REGION}", f"/api/v1/uses?region={REGION}", *cards]
    seen = "".join(grower.get(address).text for address in addresses)
    assert ("1.11" in seen, "4.44" in seen, "3.33" in seen) == (True, False, False)
    page = text_of(grower.get(addresses[0]))
    assert "This is not a prescription" in page
    assert "FICTIONAL <b>B</b> 50 WP" in page
    assert "Do not use · blocked The clinic has blocked captan: Found in our wells" in page
    card = text_of(doctor.get(cards[1]))
    assert card.index("Do not use") < card.index("4.44")


def test_a_card_is_never_that_of_another_use(client, stock):
    stock(use())
    (address,) = html.fromstring(client.get("/formulary?region=FR").text).xpath(
        "//*[@class='opened']/a/@href"
    )
    assert "2.0 L/ha" in text_of(client.get(address))
    stock(use("FICTIONAL B"))
    assert client.get(address).status_code == 404


def test_an_old_register_is_marked_wherever_it_shows(client, clinic, tmp_path):
    import_rows(clinic, tmp_path, row(), as_of=TODAY - timedelta(days=4 * 365))
    ages = {each["region"]: each["age"] for each in client.get("/api/v1/registers").json()["items"]}
    assert ages == {"FR": "recent", REGION: "too_old"}
    assert listed(client)["warnings"][0]["code"] == "register_too_old"
    assert "too old to prescribe from" in text_of(client.get("/formulary"))
    assert text_of(client.get(f"/formulary?region={REGION}")).count("too old to prescribe from") == 2


def test_a_refused_search_keeps_what_was_typed_and_offers_the_nearest_name(client):
    response = client.get("/formulary?region=FR&crop=tomato&problem=late+bligt")
    page = html.fromstring(response.text)
    assert (response.status_code, page.forms[0].fields["problem"]) == (422, "late bligt")
    assert "Mildiou" in text_of(client.get("/formulary" + page.xpath("//a[.='late blight']/@href")[0]))
    assert listed(client, problem="late blight")["error"]["code"] == "bad_input"
    assert listed(client, crop="a\0")["error"]["code"] == "bad_input"


def test_a_page_with_nothing_to_list_says_why(client):
    for address, words in {
        "?region=NZ": "no register for this country",
        "?region=FR&name=fictional": "No use was found",
        "/drafts": "No draft waits",
        "/drafts?region=NZ&review=approved": "There is none",
        "/log": "Nothing has been approved",
        "/bans": "Choose a country",
        "/blocks": "blocks nothing",
    }.items():
        assert words in text_of(client.get(f"/formulary{address}")), address


def test_a_block_says_how_many_uses_it_stops_and_can_be_lifted(client, clinic, stock):
    stock(use(), use("FICTIONAL B"), use("FICTIONAL C", actives="captane (Captan) 1.0 g/L"))
    done = client.post("/formulary/blocks", data={"name": "azoxystrobine", "reason": "Resistance"})
    assert "azoxystrobin is blocked. This stops 2 uses." in text_of(done)
    assert "no known active" in text_of(client.post("/formulary/blocks", data={"name": "a/b", "reason": "?"}))
    assert client.post("/api/v1/blocks", json={"name": "FICTIONAL C"}).json()["uses"] == 1
    assert len(client.get("/api/v1/blocks").json()["items"]) == 3
    assert client.delete("/api/v1/blocks", params={"name": "a/b"}).status_code == 204
    client.post("/formulary/blocks/remove", data={"name": "azoxystrobin"})
    assert [each.name for each in clinic.blocks()] == ["FICTIONAL C"]


def test_bans_are_shown_with_their_sources_and_their_absence_is_not_taken_for_none(client, clinic):
    page = text_of(client.get("/formulary/bans?region=CN&lang=zh"))
    assert all(words in page for words in ("甲胺磷", "MARA national list", "用于蔬菜", "转载"))
    assert "bans are not checked" in text_of(client.get("/formulary/bans?region=FR&lang=en"))
    assert len(client.get("/api/v1/bans?region=CN&limit=100").json()["items"]) == len(clinic.bans("CN"))
