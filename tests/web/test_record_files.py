import os

import pytest
from record_files import store_rows
from serving import client_as, text_of

from plantclinic.cases.index import CaseIndex
from plantclinic.readers.tables import read_table
from plantclinic.web.app import create_app
from plantclinic.web.jobs import worker
from plantclinic.web.records.jobs import importing

TABLE = """\
date,Seen on,symptoms,advice,farmer name
05/03/2019,tomato,=1+1 curled,weed it,Asha Testwala
05/03/2019,tomato,=1+1 curled,weed it,Asha Testwala
06/03/2019,tomato,spots,,Cy Example
07/03/2019,tomato,wilting,,Cy Example
"""


@pytest.fixture
def users(clinic, monkeypatch):
    # The index of similar cases has its own tests, and would load its encoder for each job.
    monkeypatch.setattr(CaseIndex, "complete", lambda *_, **__: [])
    app = create_app(clinic, accounts=True)
    return client_as(clinic, "admin", app=app), client_as(clinic, "doctor", app=app)


@pytest.fixture
def finished(clinic):
    """Does the job that a form began, and gives its page."""

    def finish(client, kind, begun):
        worker.work(clinic._parts.database, f"records_{kind}")
        return client.get(begun.url.path)

    return finish


def test_an_import_asks_by_its_fields_reports_and_is_removed(clinic, home, users, finished, monkeypatch):
    def sent(content=TABLE, **fields):
        begun = admin.post("/records/files", data=fields, files={"file": ("../visits.csv", content)})
        return text_of(finished(admin, "import", begun))

    admin, _ = users
    monkeypatch.setattr(importing, "ROWS_FOR_EACH_REASON", 1)
    assert "Give “Order of dates” dmy" in sent()
    assert str(home) not in sent(b"\x1f\x8b cut short")
    report = sent(date_order="mdy", heading=["Seen on", ""], role=["crop", "ignore"])
    for said in ("Records imported: 1", "Row 3: It repeats row 2.", "Rows: 4 And 1 more.", "Seen onCrop"):
        assert said in report
    (record,) = admin.get("/api/v1/cases").json()["items"]
    assert (record["date"], record["crop"]) == ("2019-05-03", "tomato")
    assert "Choose a file" in text_of(admin.post("/records/files", data={"encoding": "big5"}))

    assert "visits.csv" in text_of(admin.get("/records/files"))
    address = f"/records/files/{clinic.cases.sources()[0].id}/remove"
    first, twin = admin.post(address), admin.post(address)
    for begun in (first, twin):
        assert "visits.csv was removed" in text_of(finished(admin, "remove", begun))
    assert (admin.get("/api/v1/cases").json()["items"], admin.post(address).status_code) == ([], 404)


def test_a_program_imports_with_a_column_map(clinic, users):
    def sent(columns):
        fields = {"columns": columns, "date_order": "dmy"}
        return admin.post("/api/v1/cases/imports", data=fields, files={"file": ("visits.csv", TABLE)})

    admin, _ = users
    assert [sent(bad).status_code for bad in ("[]", '{"Seen on": "plant life"}')] == [422, 422]
    job = sent('{"Seen on": "crop"}').json()
    worker.work(clinic._parts.database, job["kind"])
    result = admin.get(f"/api/v1/jobs/{job['id']}").json()["result"]
    assert (result["imported"], result["columns"]["Seen on"]) == (1, "crop")


def test_only_an_admin_exports_farmers_details_and_text_stays_text(clinic, home, users, finished):
    def exported(client, **fields):
        page = finished(client, "export", client.post("/records/exports", data=fields))
        return f"/records/exports/{page.url.path.rpartition('/')[2]}"

    admin, doctor = users
    store_rows(clinic, [{"symptoms": "=1+1 curled", "advice": "weed it", "farmer name": "Asha Testwala"}])
    assert doctor.post("/records/exports", data={"format": "csv", "private": "true"}).status_code == 403
    public, private = exported(doctor, format="csv"), exported(admin, format="xlsx", private="true")
    assert "'=1+1 curled" in doctor.get(public).text
    assert "Testwala" not in doctor.get(public).text
    (home / "got.xlsx").write_bytes(admin.get(private).content)
    (row,) = read_table(home / "got.xlsx").sheets[0].rows
    assert [*row.cells.values()][:3] == ["=1+1 curled", "weed it", "Asha Testwala"]
    assert doctor.get(private).status_code == 404
    assert client_as(clinic, "doctor", name="admin").get(private).status_code == 403

    for file in home.glob(".exports/*"):
        os.utime(file, (0, 0))
    assert doctor.get(public).status_code == 404
    exported(doctor, format="csv")
    assert len([*home.glob(".exports/*")]) == 1
