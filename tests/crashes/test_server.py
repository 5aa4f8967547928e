import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from fictional import use, write_export
from serving import client_of

from plantclinic.web.app import create_app

SERVE = [
    sys.executable,
    "-c",
    "from plantclinic.cli import main; main()",
    "serve",
    "--port",
    "0",
    "--no-warm-up",
]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and prlimit")


@contextmanager
def server():
    with subprocess.Popen(SERVE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().split()[1]
            with httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
                yield process, client
        finally:
            process.kill()


def send(client, content):
    return client.post("/api/v1/registers", data={"region": "FR"}, files={"file": ("export.zip", content)})


def wait_for(client, job, *states):
    for _ in range(1200):
        if (found := client.get(f"/api/v1/jobs/{job}").json())["state"] in states:
            return found
        time.sleep(0.1)
    raise AssertionError(found)


def children_of(process):
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [int(child) for each in lists for child in each.read_text().split()]


@contextmanager
def unable_to_write(process):
    import resource

    usual = resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    yield
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, usual)


@on_linux
def test_a_server_outlives_a_full_disk_and_an_upload_outlives_the_server(clinic, stock, home, tmp_path):
    stock(use("FICTIONAL A"))
    export = write_export(tmp_path / "new.zip", [use("FICTIONAL B")]).read_bytes()

    def products(client):
        return [each["product"] for each in client.get("/api/v1/uses?region=FR").json()["items"]]

    # The importer waits for this lock, which holds the job at its start.
    with clinic._parts.database.lock("series"), server() as (process, client):
        assert products(client) == ["FICTIONAL A"]
        with unable_to_write(process):
            # One is held in memory while it arrives, and the other in a temporary file.
            refused = [send(client, export), send(client, bytes(3_000_000))]
            refused.append(client.post("/api/v1/blocks", json={"name": "folpet"}))
            assert products(client) == ["FICTIONAL A"]
        assert {(each.status_code, each.json()["error"]["code"]) for each in refused} == {
            (503, "store_unavailable")
        }
        assert [*home.glob("uploads/*")] == []

        job = send(client, export).json()["id"]
        wait_for(client, job, "running")
        (worker,) = children_of(process)
        process.kill()
        os.kill(worker, signal.SIGKILL)
        log = process.stderr.read()
    assert (log.count("File too large") >= 2, "Traceback" in log) == (True, False), log

    with client_of(create_app(clinic)) as client:
        ended = wait_for(client, job, "done", "failed")
        assert (ended["state"], ended["attempts"], products(client)) == ("done", 2, ["FICTIONAL B"])
