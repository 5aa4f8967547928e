"""Registers and lists of bans as jobs, which the test does in its own process."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from fictional import use, write_export
from serving import client_of, text_of

from plantclinic.web.jobs.worker import work

TABLE = """Mittel,Actives,Kultur,Target,Dose,PHI
FICTIONAL 50 WP,mancozeb,tomato,late blight,2 kg/ha,7
FICTIONAL 60 WP,mancozeb,tomato,late blight,2 L/ha,7
FICTIONAL 70 WP,mancozeb,tomato,late blight,,7
"""
FILES = {"file": ("我的 list.csv", TABLE), "columns": ("map.toml", 'product = "Mittel"\ncrop = "Kultur"')}


@pytest.fixture
def client(app):
    return client_of(app)


@pytest.fixture
def finished(client, clinic):
    def finish(response, kind):
        work(clinic._parts.database, kind)
        is_api = response.status_code == 202
        return client.get(f"/api/v1/jobs/{response.json()['id']}" if is_api else response.url)

    return finish


def test_an_import_reports_its_rows_and_cites_the_uploaded_name(client, finished, home):
    sent = client.post("/formulary/import", data={"region": "ZZ", "as_of": "2025-09-01"}, files=FILES)
    report = text_of(finished(sent, "register_import"))
    assert "Uses imported2" in report
    assert "row 4 The row gives neither a dose nor a dilution." in report
    assert "row 3 The dose (2 L/ha) is a volume" in report
    uses = client.get("/api/v1/uses?region=ZZ")
    assert uses.json()["items"][0]["sources"]["dose"]["document"] == "我的 list.csv"
    assert str(home) not in report + uses.text


@pytest.mark.parametrize(
    ("files", "field"), [(FILES, "“Date of this edition”"), ({"file": FILES["file"]}, "“Column map”")]
)
def test_the_importer_asks_for_a_field_of_the_form(client, finished, files, field):
    page = text_of(
        finished(client.post("/formulary/import", data={"region": "ZZ"}, files=files), "register_import")
    )
    assert field in page
    assert "--" not in page


def test_a_refused_form_comes_back_as_it_was_typed(client):
    response = client.post(
        "/formulary/import", data={"source": "Mine", "region": "ZZ", "as_of": "soon"}, files=FILES
    )
    assert (response.status_code, 'value="Mine"' in response.text) == (422, True)
    assert "“Date of this edition”: " in text_of(response)
    assert "Choose the file" in text_of(client.post("/formulary/import", data={"region": "ZZ"}))
    assert client.get("/api/v1/jobs").json()["items"] == []


def test_a_damaged_upload_is_named_without_its_folder(client, finished):
    sent = client.post(
        "/api/v1/registers", data={"region": "ZZ"}, files={"file": ("a.csv.gz", b"\x1f\x8b\x08")}
    )
    assert finished(sent, "register_import").json()["error"]["message"].startswith("Cannot read a.csv.gz:")


def test_france_is_updated_from_the_configured_address(client, finished, tmp_path, monkeypatch):
    name = "decisionamm-intrant-format-csv-20250930-utf8.zip"
    write_export(tmp_path / name, [use(), use("FICTIONAL B", authorisation="Retrait")], encoding="utf8")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=partial(server.serve_forever, 0.01), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        (tmp_path / "dataset").write_text(json.dumps({"resources": [{"url": f"{address}/{name}"}]}))
        monkeypatch.setenv("PLANTCLINIC_EPHY_URL", f"{address}/dataset")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        report = text_of(finished(client.post("/formulary/update"), "register_update"))
        server.shutdown()
    assert "dated 2025-09-30, is now in force: France" in report
    assert "1 The use is withdrawn." in report
    assert client.post("/api/v1/registers/CN/update").json()["error"]["code"] == "bad_register"


def test_a_list_of_bans_is_imported_and_removed(client, finished):
    typed = {"region": "ZZ", "source": "A fictional decree", "as_of": "2025-09-01"}
    sent = client.post(
        "/formulary/bans/import", data=typed, files={"file": ("bans.txt", "captan\nfictionate\n")}
    )
    assert '"fictionate" is not a known active' in text_of(finished(sent, "ban_import"))
    assert "captan banned A fictional decree" in text_of(client.get("/formulary/bans?region=ZZ"))
    assert "bans are not checked" in text_of(client.post("/formulary/bans/remove", data=typed))
