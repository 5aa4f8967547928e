"""From a guide to a draft beside its quotes, and on to a prescription."""

from urllib.parse import parse_qs, urlsplit

import pytest
from browsing import assert_usable
from fictional import TODAY
from fictional_tables import consult
from lxml import html
from playwright.sync_api import expect
from serving import client_as, client_of, text_of

from plantclinic.web.jobs.worker import work

CASE = {"region": "NZ", "crop": "tomato", "problem": "late blight"}
GUIDE = """# Late blight of tomato

| Product | Active ingredient | Rate per hectare | PHI (days) | Comments |
| --- | --- | --- | --- | --- |
| FICTIONAL 80 WP | mancozeb | {dose} | 7 | Stir it well. |
"""


@pytest.fixture
def client(app):
    return client_of(app)


@pytest.fixture
def add(clinic, tmp_path):
    def add_guide(name="guide.md", dose="2 kg", more=""):
        (tmp_path / name).write_text(GUIDE.format(dose=dose) + more, encoding="utf-8")
        clinic.knowledge.add(tmp_path / name, region="NZ", kind="guidance", date=TODAY, title=name)

    return add_guide


@pytest.fixture
def entry(clinic, add):
    add()
    return clinic.formulary.build(**CASE).entries[0].entry


def decision(client, entry, action="approved", **typed):
    form = html.fromstring(client.get(f"/formulary/entries/{entry}").text).forms[0]
    return {"seen": form.fields["seen"], "action": action, "by": "the tester"} | typed


def test_a_draft_is_approved_beside_its_quotes_and_then_prescribed(page, entry, clinic):
    assert not consult(clinic, **CASE).options
    page.goto("/formulary")
    assert_usable(page, "formulary")
    page.get_by_role("link", name="1 draft waits for review").click()
    page.get_by_role("link", name="FICTIONAL 80 WP").click()
    dose = page.locator(".compared-dose")
    expect(dose.locator(".reading")).to_contain_text("2 kg/ha")
    expect(dose.locator("mark")).to_have_text("2 kg")
    assert_usable(page, "draft")

    page.get_by_label("Your name").fill("the tester")
    page.get_by_label("Your name").press("Enter")
    page.get_by_label("Note for the log").fill("As the guide has it")
    assert clinic.formulary.log() == []
    page.get_by_role("button", name="Approve").click()
    expect(page.locator("#state")).to_contain_text("Approved")
    assert [(each.by, each.note) for each in clinic.formulary.log()] == [
        ("the tester", "As the guide has it")
    ]

    page.get_by_role("link", name="Try it in a consultation").click()
    page.get_by_label("Problem").press("Enter")
    expect(page.locator(".option")).to_contain_text("2 kg/ha")

    page.goto("/formulary?region=NZ")
    page.locator("summary.use").click()
    expect(page.locator(".opened .option")).to_contain_text("from a guide, not a registration")
    assert_usable(page, "uses")


def test_each_figure_links_to_its_passage_and_every_word_is_shown(client, entry, clinic):
    response = client.get(f"/formulary/entries/{entry}")
    assert "Stir it well." in text_of(response)
    for figure, words in {"dose": "2 kg", "phi": "| 7"}.items():
        (address,) = html.fromstring(response.text).xpath(f"//*[@class='compared-{figure}']//a/@href")
        place = {name: int(value) for name, (value,) in parse_qs(urlsplit(address).query).items()}
        text = clinic.knowledge.read(int(urlsplit(address).path.rpartition("/")[2])).text
        assert text[place["start"] : place["end"]].startswith("| FICTIONAL 80 WP")
        assert words in text[place["start"] : place["end"]]
        assert client.get(address).status_code == 200


def test_only_what_was_shown_is_approved(client, entry, clinic, add):
    address, shown = f"/formulary/entries/{entry}", decision(client, entry)
    assert client.post(address, data=shown | {"seen": ""}).status_code == 409
    clinic.formulary.withdraw(entry, by="another", note="The guide has a misprint")
    refused = client.post(address, data=shown | {"note": "Looks right"})
    assert (refused.status_code, html.fromstring(refused.text).forms[0].fields["note"]) == (
        409,
        "Looks right",
    )
    assert "The guide has a misprint" in text_of(refused)

    shown = decision(client, entry)
    add(dose="3 kg")
    clinic.formulary.build(**CASE)
    assert client.post(address, data=shown).status_code == 404
    assert "approved" not in [each.action for each in clinic.formulary.log()]


def test_a_blocked_draft_offers_no_approval_and_takes_none(client, entry, clinic):
    clinic.block("mancozeb")
    assert 'value="approved"' not in client.get(f"/formulary/entries/{entry}").text
    assert client.post(f"/formulary/entries/{entry}", data=decision(client, entry)).status_code == 422
    assert clinic.formulary.log() == []


def test_the_log_names_the_signed_in_user_or_else_asks_for_a_name(client, entry, clinic):
    address, doctor = f"/api/v1/entries/{entry}/reviews", client_as(clinic, "doctor", "ana")
    assert client.post(address, json={"action": "approved"}).status_code == 422
    assert client_as(clinic, "grower").post(address, json={"action": "approved"}).status_code == 403
    assert doctor.post(address, json={"action": "approved", "by": "someone else"}).json()["by"] == "ana"
    assert doctor.get("/api/v1/entries?region=NZ").json()["total"] == 0
    assert doctor.get("/api/v1/entries?region=NZ&review=approved").json()["items"][0]["entry"] == entry

    client.post(f"/formulary/entries/{entry}?lang=fr", data=decision(client, entry, "withdrawn"))
    first = doctor.get("/api/v1/reviews?limit=1").json()
    second = doctor.get(f"/api/v1/reviews?limit=1&cursor={first['next']}").json()
    assert [first["items"][0]["by"], second["items"][0]["by"], second["next"]] == ["the tester", "ana", None]
    assert "withdrawn the tester" in text_of(doctor.get("/formulary/log"))


def test_a_build_shows_what_is_whole_what_is_contested_and_what_is_lacking(client, clinic, add):
    add(more="| FICTIONAL 50 WP | captan | 1 kg | 3 | |\n| FICTIONAL 75 WG | chlorothalonil | 1 kg | | |\n")
    add("rival.md", dose="3 kg")
    assert client.get("/api/v1/entries?region=NZ").json()["total"] == 0
    assert client.post("/formulary/build", data=CASE | {"crop": ""}).status_code == 422
    assert (
        html.fromstring(client.get("/formulary/build").text).forms[0].inputs["region"].value_options[1]
        == "NZ"
    )
    job = client.post("/formulary/build", data=CASE)
    work(clinic._parts.database, "formulary_build")
    report = text_of(client.get(job.url))
    assert "FICTIONAL 50 WPcaptan" in report
    assert "They disagree on the dose" in report
    assert "FICTIONAL 75 WG no pre-harvest interval" in report
    assert client.get("/api/v1/entries?region=NZ").json()["total"] == 1
    add(dose="4 kg")
    assert client.get("/api/v1/entries?region=NZ").json()["total"] == 0
