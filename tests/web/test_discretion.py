import logging

import pytest
from case_forms import BLIGHT
from fictional_library import opened
from model_server import Failure
from serving import client_of

from plantclinic.errors import ModelError
from plantclinic.models.text_encoder import OnnxTextEncoder
from plantclinic.web.app import create_app
from plantclinic.web.jobs import worker

RECORDS = "crop,symptoms,advice\n" + "".join(f"tomato,brown spots {n},copper\n" for n in range(5))


@pytest.fixture
def logged(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("plantclinic"), "propagate", True)
    return caplog


def codes(result):
    return [each["code"] for each in result["warnings"]]


def test_only_the_log_and_the_terminal_tell_where_a_failed_model_is(clinic, home, model_server, logged):
    model_server.script(*[Failure(401)] * 4)
    with opened(home, LLM_URL=model_server.url, LLM_MODEL="fictional") as own:
        client = client_of(create_app(own))
        sent = client.post("/api/v1/consultations", json=BLIGHT)
        assert "model_choice_failed" in codes(sent.json())
        assert model_server.url not in sent.text + client.get(f"/consultations/{sent.json()['id']}").text
        assert model_server.url in logged.text
        at_the_terminal = own.consult(**BLIGHT)
        assert model_server.url in at_the_terminal.model_dump_json()
        stored = client.get(f"/api/v1/consultations/{at_the_terminal.id}")
        assert "model_choice_failed" in codes(stored.json())
        assert model_server.url not in stored.text


@pytest.mark.parametrize("broken", ["a folder that is set", "a trained encoder"])
def test_records_that_are_stored_are_no_failure_for_want_of_an_encoder(clinic, home, tmp_path, broken):
    (empty := tmp_path / "PRIVATE").mkdir()
    if broken == "a trained encoder":
        (home / "encoders").mkdir()
        (home / "encoders" / "in-use").write_text("PRIVATE")
    with opened(home, **({"TEXT_ENCODER": str(empty)} if "folder" in broken else {})) as own:
        client = client_of(create_app(own))
        job = client.post("/api/v1/cases/imports", files={"file": ("cases.csv", RECORDS)}).json()
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PLANTCLINIC_TEXT_ENCODER", own._parts.settings.text_encoder)
            worker.work(own._parts.database, job["kind"])
        done = client.get(f"/api/v1/jobs/{job['id']}")
        report = done.json()["result"]
        assert (done.json()["state"], report["imported"], codes(report)) == ("done", 5, ["index_failed"])
        assert "PRIVATE" not in done.text
        assert own.cases.remove(report["source"]["id"]).records == 5


def test_no_job_or_search_tells_where_a_missing_encoder_is(clinic, home, monkeypatch, logged):
    def missing(*_):
        raise ModelError("Cannot read /PRIVATE.")

    monkeypatch.setattr(OnnxTextEncoder, "check", missing)
    with opened(home) as own:
        client = client_of(create_app(own))
        job = client.post("/api/v1/cases/imports", files={"file": ("cases.csv", RECORDS)}).json()
        worker.work(own._parts.database, job["kind"])
        done = client.get(f"/api/v1/jobs/{job['id']}")
        found = client.post("/api/v1/cases/similar", json={"crop": "tomato", "symptoms": "brown spots"})
    assert "encoder_unavailable" in {*codes(done.json()["result"])} & {*codes(found.json())}
    assert ("PRIVATE" in done.text + found.text, "PRIVATE" in logged.text) == (False, True)
