import os
import time
from contextlib import ExitStack
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from fictional import TODAY, use, write_export
from hypothesis import given
from hypothesis import strategies as st
from serving import client_as, client_of, text_of

from plantclinic.store import jobs
from plantclinic.web.app import create_app
from plantclinic.web.jobs import uploads, worker

KIND = "register_import"


@pytest.fixture
def database(clinic):
    return clinic._parts.database


@pytest.fixture
def send(tmp_path):
    export = write_export(tmp_path / "export.zip", [use()]).read_bytes()

    def send(client, name="export.zip", content=export):
        response = client.post("/api/v1/registers", data={"region": "FR"}, files={"file": (name, content)})
        assert response.status_code == 202, response.text
        return response.json()["id"]

    return send


def wait_for(client, job_id, *states):
    for _ in range(3000):
        if (job := client.get(f"/api/v1/jobs/{job_id}").json())["state"] in states:
            return job
        time.sleep(0.1)
    raise AssertionError(job)


def test_a_job_survives_a_restart_and_two_servers_do_it_once(clinic, database, send, home):
    # The importer waits for this lock, which holds the job at its start.
    with database.lock("series"), client_of(create_app(clinic)) as client:
        job_id = send(client)
        wait_for(client, job_id, "running")
        assert "You may leave this page" in text_of(client.get(f"/jobs/{job_id}"))
    assert jobs.load(database, job_id, None).state == "queued"

    with ExitStack() as servers:
        client, _ = (servers.enter_context(client_of(create_app(clinic))) for _ in range(2))
        job = wait_for(client, job_id, "done", "failed")
        assert (job["state"], job["attempts"], job["result"]["imported"]) == ("done", 2, 1)
        assert "started again" in text_of(client.get(f"/jobs/{job_id}"))
        assert [each["product"] for each in client.get("/api/v1/uses?region=FR").json()["items"]] == [
            "FICTIONAL A"
        ]


def test_a_job_whose_worker_died_is_taken_up(app, database, send, home):
    job_id = send(client_of(app))
    jobs.change(database, job_id, state="running", attempts=1)
    worker.work(database, KIND)
    assert jobs.load(database, job_id, None).result.imported == 1
    assert list(home.glob("uploads/*")) == []


def test_a_job_that_keeps_killing_its_worker_does_not_hold_up_the_next(app, database, send):
    first, second = send(client_of(app)), send(client_of(app))
    jobs.change(database, first, state="running", attempts=worker.MAX_ATTEMPTS)
    worker.work(database, KIND)
    worker.work(database, KIND)
    assert jobs.load(database, first, None).error.code == "job_crashed"
    assert jobs.load(database, second, None).state == "done"


def test_a_failure_names_the_file_and_not_its_folder(app, database, send, home):
    client = client_of(app)
    job_id = send(client, "../../<b>notes.zip", b"PK no archive")
    worker.work(database, KIND)
    job = client.get(f"/api/v1/jobs/{job_id}").json()
    assert "_b_notes.zip" in job["error"]["message"]
    assert str(home) not in job["error"]["message"] + client.get(f"/jobs/{job_id}").text


def test_progress_is_stored_while_a_job_runs(app, database, send):
    client = client_of(app)
    job_id = send(client)
    jobs.change(database, job_id, state="running")
    with worker._reporting(database, job_id) as progress:
        with database.writing():
            progress("Storing uses", 3, 12)
        for _ in range(600):
            if jobs.load(database, job_id, None).step:
                break
            time.sleep(0.05)
    page = client.get(f"/jobs/{job_id}?lang=fr")
    assert "Enregistrement" in text_of(page)
    assert 'value="3" max="12"' in page.text


def test_a_doctor_lists_their_own_jobs_and_an_admin_all(clinic, database):
    for number, owner in enumerate(["doctor", "other", "doctor", "doctor"]):
        jobs.add(database, f"a{number}", owner, KIND, TODAY, [], {})
    doctor = client_as(clinic, "doctor")
    first = doctor.get("/api/v1/jobs?limit=2").json()
    rest = doctor.get("/api/v1/jobs", params={"limit": 2, "cursor": first["next"]}).json()
    assert ([job["id"] for job in first["items"] + rest["items"]], rest["next"]) == (["a3", "a2", "a0"], None)
    assert doctor.get("/api/v1/jobs/a1").status_code == 404
    assert client_as(clinic, "admin").get("/jobs").text.count('href="/jobs/a') == 4


def test_only_old_uploads_of_no_job_are_swept(home):
    for name in ("wanted", "stray", "young"):
        (folder := home / "uploads" / name).mkdir(parents=True)
        if name != "young":
            os.utime(folder, (0, 0))
    uploads.discard_strays(home, {"wanted"})
    assert sorted(each.name for each in home.glob("uploads/*")) == ["wanted", "young"]


@given(st.text(st.characters() | st.sampled_from("./\\: "), max_size=300))
def test_an_uploads_name_stays_in_its_folder(given):
    name = uploads.file_name(given)
    assert PurePosixPath(name).parts == PureWindowsPath(name).parts == (name,)
    assert name != ".."
    assert len(name.encode()) <= 255


def test_a_long_name_keeps_its_suffixes():
    assert uploads.file_name("病历" * 200 + ".csv.gz").endswith(".csv.gz")
