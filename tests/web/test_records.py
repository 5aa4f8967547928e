from datetime import timedelta

from browsing import assert_usable
from fictional import TODAY, blight, use
from fictional_records import case, small_clinic
from lxml import html
from playwright.sync_api import expect
from record_files import store_rows
from serving import client_as, text_of

from plantclinic.web.app import create_app

MARKUP = '<img src=x onerror="alert(1)">'
DOCTORS_PAGES = ["/dashboard", "/records/cases", "/records/similar", "/records/files"]


def outbreak():
    """Ten weeks of aphids, and late blight in the last."""
    return [
        case("seen", "endosulfan", "late blight" if week == 0 and call < 6 else "aphids")
        | {"date": str(TODAY - timedelta(weeks=week)), "district": MARKUP, "ticket": call}
        for week in range(10)
        for call in range(8)
    ]


def links(response, start):
    return html.fromstring(response.text).xpath(f"//main//a[starts-with(@href, '{start}')]/@href")


def test_a_grower_sees_only_their_own_and_is_told_of_a_correction(clinic, stock):
    stock(use(dose="7.25"))
    app = create_app(clinic, accounts=True)
    grower, doctor = (client_as(clinic, role, app=app) for role in ("grower", "doctor"))
    mine, theirs = blight(clinic, owner="grower", symptoms=MARKUP), blight(clinic, owner="another")
    address = f"/consultations/{mine.id}"
    assert links(grower.get("/records"), "/") == ["/records", address]
    assert links(grower.get("/records?q=another"), "/consultations") == []
    assert [each["id"] for each in grower.get("/api/v1/consultations").json()["items"]] == [mine.id]
    assert len(links(doctor.get("/records?crop=&status=&confirmed=&start="), "/consultations")) == 2
    assert {grower.get(page).status_code for page in DOCTORS_PAGES} == {403}
    assert grower.post(f"{address}/confirmation").status_code == 403
    assert "7.25" in text_of(grower.get(f"{address}/print"))

    doctor.post(f"{address}/confirmation", data={"problem": "gray mold", "prescription": "FICTIONAL 99 mL"})
    doctor.post(f"/consultations/{theirs.id}/confirmation", data={"option": "FICTIONAL A"})
    assert "Tomato · Gray mold Corrected" in text_of(grower.get("/records"))
    assert MARKUP in text_of(grower.get("/records"))
    shown, printed = text_of(grower.get(address)), text_of(grower.get(f"{address}/print"))
    assert shown.index("Tomato · Gray mold") < shown.index("FICTIONAL A") < shown.index("Do not use")
    assert "99 mL" not in shown
    assert "corrected the diagnosis to: Tomato, Gray mold" in printed
    assert "7.25" not in printed
    assert grower.get(f"/api/v1{address}").json()["warnings"][0]["code"] == "corrected_since"
    assert grower.get(f"/api/v1{address}/confirmation").json()["problem"] == "gray mold"
    assert grower.get(f"/api/v1/consultations/{theirs.id}/confirmation").status_code == 404
    replied = clinic.consult(continues=mine.id, owner="grower", area="1 ha")
    assert replied.warnings[0].code == "corrected_since"

    again = grower.post(address, data={"crop": "tomato", "problem": "gray mold"})
    assert "A plant doctor has confirmed this diagnosis" in text_of(again)


def test_a_verdict_is_added_to_refused_as_typed_and_withdrawn(clinic, client, stock):
    def submitted(page, **changes):
        form = html.fromstring(page.text).xpath("//*[@id='confirmation']//form")[0]
        return client.post(form.action, data=dict(form.form_values()) | changes)

    stock(use())
    asked = blight(clinic)
    address = f"/consultations/{asked.id}"
    confirmed = submitted(client.get(address), option="FICTIONAL A")
    assert "azoxystrobin · registered" in text_of(confirmed)
    submitted(submitted(confirmed, outcome="worked"), option="", outcome="")
    assert (
        clinic.cases.record(asked.id).model_dump(include={"prescription", "outcome"}, exclude_none=True) == {}
    )
    submitted(confirmed, outcome="partly")
    record = clinic.cases.record(asked.id)
    assert (record.advice, record.outcome) == ("FICTIONAL A (0-A)", "partly")

    refused = client.post(f"{address}/confirmation", data={"crop": "tomato", "problem": "erly blight"})
    assert (refused.status_code, clinic.cases.record(asked.id)) == (422, record)
    assert 'Did you mean "early blight"' in text_of(refused)
    assert html.fromstring(refused.text).get_element_by_id("correct-problem").value == "erly blight"

    client.post(f"{address}/confirmation/withdraw")
    assert client.get(f"/api/v1{address}/confirmation").status_code == 404
    noted = client.post(f"/api/v1{address}/confirmation", json={"prescription": "endosulfan"}).json()
    assert (noted["region"], noted["actives"][0]["status"]) == ("FR", "not_registered")
    assert [client.delete(f"/api/v1{address}/confirmation").status_code for _ in range(2)] == [204, 404]


def test_records_are_paged_and_name_a_pesticide_only_beside_its_standing(clinic, client):
    store_rows(clinic, outbreak())
    first = client.get("/api/v1/cases?limit=50").json()
    rest = client.get(f"/api/v1/cases?limit=50&cursor={first['next']}").json()
    assert (len({each["id"] for each in first["items"] + rest["items"]}), rest["next"]) == (80, None)
    assert "endosulfan" not in str(first)
    listed = client.get("/records/cases?problem=晚疫病")
    assert "Records: 6" in text_of(listed)
    assert "endosulfan" not in listed.text
    address = links(listed, "/records/cases/")[0]
    assert "endosulfan · unchecked" in text_of(client.get(address))
    assert "endosulfan · banned" in text_of(client.get(f"{address}?region=IN"))
    assert client.get(f"/api/v1{address.removeprefix('/records')}?region=in").json()["source"] == "rows.jsonl"
    assert client.get("/records/cases/nothing").status_code == 404


def test_the_dashboard_says_in_its_table_what_its_chart_marks(clinic, client):
    assert "nothing to count yet" in text_of(client.get("/dashboard?region=IN"))
    store_rows(clinic, outbreak())
    page = client.get("/dashboard?region=IN")
    table = html.fromstring(page.text).find_class("weeks")[0]
    assert [cell.text for cell in table.find("tbody/tr")] == ["2025-09-29", "8", "2", "▲ 6"]
    assert "80 of the 80 records that name a pesticide" in text_of(page)
    assert MARKUP.lower() in text_of(page).lower()
    assert "Records: 6" in text_of(client.get(links(page, "/records/cases?problem")[0]))
    refused = client.get("/dashboard?start=2025-02-01&end=2025-01-01&crop=wheat")
    assert (refused.status_code, 'value="wheat"' in refused.text) == (422, True)
    for query in ("start=0001-01-01&end=9999-12-31", "start=9999-12-31", "end=0001-01-01", "q=%00&crop=%00"):
        for address in ("/dashboard", "/api/v1/dashboard", "/records", "/records/cases"):
            assert client.get(f"{address}?{query}&lang=fr").status_code == 200


def test_similar_cases_come_from_a_short_form(clinic, client):
    store_rows(clinic, small_clinic())
    asked = {"symptoms": "small green insects on shoots", "crop": "tomato"}
    page = text_of(client.get("/records/similar", params=asked | {"region": "IN", "problem": ""}))
    assert "endosulfan · banned" in page
    assert "77 mL" not in page
    found = client.post("/api/v1/cases/similar", json=asked | {"register": "IN"}).json()
    assert found["prescriptions"][0]["actives"][0]["status"] == "banned"
    assert client.get("/records/similar?crop=tomato&problem=nonsuch").status_code == 422


def test_a_doctor_corrects_a_case_finds_it_and_sees_the_dashboard(clinic, stock, page):
    stock(use())
    store_rows(clinic, outbreak())
    page.goto(f"/consultations/{blight(clinic, symptoms='叶片有灰色霉层').id}")
    page.get_by_text("Correct the diagnosis", exact=True).click()
    page.get_by_label("The right problem").fill("灰霉病")
    page.get_by_role("button", name="Save the diagnosis").click()
    expect(page.locator("#verdict")).to_contain_text("Gray mold")
    page.get_by_role("link", name="Records", exact=True).click()
    page.get_by_role("searchbox").fill("霉层")
    page.keyboard.press("Enter")
    page.wait_for_url("**/records?q=*")
    expect(page.locator(".entry")).to_contain_text("Corrected by a plant doctor")
    assert_usable(page, "history")
    page.get_by_role("link", name="Dashboard").click()
    page.get_by_label("Country").select_option("IN")
    page.get_by_role("button", name="Check").click()
    expect(page.locator("#advice")).to_contain_text("80 of the 80 records")
    expect(page.locator("#rises")).to_contain_text("6 of 9 cases")
    assert_usable(page, "dashboard")


def test_the_api_takes_an_options_number(clinic, client):
    result = clinic.consult(crop="tomato", problem="late blight", region="FR")
    client.post(f"/api/v1/consultations/{result.id}/confirmation", json={"option": 2}).raise_for_status()
    assert result.options[1].product in clinic.cases.record(result.id).advice
