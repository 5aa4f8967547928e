import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from functools import partial

import httpx
import pytest
from typer.testing import CliRunner

from plantclinic import Clinic, InputError, ModelError
from plantclinic.cli import app
from plantclinic.web import warming
from plantclinic.web.access import signing_in, users
from plantclinic.web.app import create_app
from plantclinic.web.listening import Address
from plantclinic.web.serving import greeting, needs_accounts

PASSWORD = "a fictional phrase"
OWN, EVERY = Address("127.0.0.1"), Address("0.0.0.0")
pytestmark = pytest.mark.usefixtures("clinic", "cheap_hashes")


def run(*arguments, typed=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=typed, catch_exceptions=False)


def error_of(result):
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    return result.stderr


@contextmanager
def server(*arguments, stop):
    """Yields a client of it, and a list that at the end holds its log."""
    command = [sys.executable, "-c", "from plantclinic.cli import main; main()", "serve", "--port", "0"]
    output, log = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}, []
    with subprocess.Popen([*command, "--no-warm-up", *arguments], **output) as process:
        try:
            address = process.stdout.readline().split()[1]
            with httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
                yield client, log
        finally:
            process.send_signal(stop)
            log.append(process.communicate(timeout=120)[1])
    assert process.returncode == 0


def test_users_are_managed_from_the_command_line(clinic):
    assert "--role admin" in run("users", "list").stdout
    assert "standard input" in error_of(run("users", "add", "ana", typed=""))
    assert "10 to 200" in error_of(run("users", "add", "ana", typed="short\n"))
    assert run("users", "add", "Ana", "--role", "admin", typed=f"{PASSWORD}\r\n").stdout.startswith(
        "ana: admin"
    )
    assert signing_in.sign_in(clinic._parts.database, "ana", PASSWORD, "here", "app")
    assert "last admin" in error_of(run("users", "disable", "ana"))
    assert "No user" in error_of(run("users", "token", "ben"))
    run("users", "add", "ben", typed=PASSWORD)
    run("users", "password", "ben", typed="é" + PASSWORD)
    assert signing_in.sign_in(clinic._parts.database, "ben", "é" + PASSWORD, "here", "app")
    run("users", "role", "ben", "doctor")
    run("users", "disable", "ben")
    listed = json.loads(run("users", "list", "--json").stdout)["users"]
    assert [(each["role"], each["disabled"]) for each in listed] == [("admin", False), ("doctor", True)]
    assert "can sign in" in run("users", "enable", "ben").stdout


def test_accounts_are_needed_wherever_a_stranger_could_come_in(clinic, monkeypatch):
    monkeypatch.setenv("PLANTCLINIC_PUBLIC_URL", "https://clinic.example")
    with Clinic() as proxied:
        shared = [partial(needs_accounts, clinic, EVERY), partial(needs_accounts, proxied, OWN)]
        assert needs_accounts(clinic, OWN, None) is False
        for start in [*(partial(each, None) for each in shared), partial(needs_accounts, clinic, OWN, True)]:
            with pytest.raises(InputError, match="users add NAME --role admin"):
                start()
        users.add(clinic._parts.database, "ana", "admin", PASSWORD)
        assert [needs_accounts(clinic, OWN, wanted) for wanted in (None, True, False)] == [True, True, False]
        for each in shared:
            assert each(None) is True
            with pytest.raises(InputError, match="--no-accounts is only"):
                each(False)


def test_the_greeting_gives_an_address_that_opens():
    assert greeting(Address("::1"), 8000, None).startswith("Open http://[::1]:8000\n")
    assert greeting(EVERY, 8000, None).startswith("Open http://localhost:8000\n")
    assert "unencrypted" in greeting(EVERY, 8000, None)
    assert "unencrypted" not in greeting(EVERY, 8000, "https://clinic.example")


def test_a_start_that_fails_says_why_in_one_line(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another program has this port" in error_of(run("serve", "--port", taken.getsockname()[1]))
        assert "no address or name" in error_of(run("serve", "--host", "no..host"))
        for name, value in {"TRUSTED_PROXIES": "*", "PUBLIC_URL": "https://clinic.example/a"}.items():
            monkeypatch.setenv(f"PLANTCLINIC_{name}", value)
            assert name.lower() in error_of(run("serve", "--port", taken.getsockname()[1]))


@pytest.mark.skipif(os.name == "nt", reason="sends signals")
def test_on_loopback_it_just_opens_but_not_through_a_proxy():
    with server(stop=signal.SIGINT) as (client, log):
        assert client.get("/api/v1/me?q=private").json() == {"name": "local", "role": "admin"}
        assert client.get("/api/v1/me", headers={"X-Forwarded-For": "127.0.0.1"}).status_code == 403
    assert log == [""]


@pytest.mark.skipif(os.name == "nt", reason="sends signals")
def test_workers_share_accounts_and_believe_the_proxy():
    run("users", "add", "ana", "--role", "admin", typed=PASSWORD)
    token = json.loads(run("users", "token", "ana", "--json").stdout)
    bearer = {"Authorization": f"Bearer {token['token']}", "Connection": "close"}
    proxied = {"X-Forwarded-For": "192.0.2.7", "X-Forwarded-Proto": "https"}
    with server("--workers", "2", stop=signal.SIGTERM) as (client, log):
        assert {client.get("/api/v1/me", headers=bearer).status_code for _ in range(8)} == {200}
        client.delete(f"/api/v1/tokens/{token['id']}", headers=bearer)
        assert {client.get("/api/v1/me", headers=bearer).status_code for _ in range(8)} == {401}
        client.post("/login", data={"name": "ana", "password": "mistyped"}, headers=proxied)
        signed_in = client.post("/login", data={"name": "ana", "password": PASSWORD}, headers=proxied)
        assert "Secure" in signed_in.headers["set-cookie"]
    assert [line.split(maxsplit=2)[2] for line in log[0].splitlines()] == [
        "WARNING A wrong password from 192.0.2.7."
    ]


def test_warming_up_goes_on_without_a_model_and_stores_nothing(clinic, monkeypatch, caplog):
    def offline(*_):
        raise ModelError("The hub cannot be reached.")

    monkeypatch.setattr("plantclinic.models.image_encoder.ImageEncoder.encode", offline)
    warming.warm(create_app(clinic).state.site)
    (warning,) = [each.getMessage() for each in caplog.records if each.levelname == "WARNING"]
    assert warning.startswith("Photos are not ready")
    assert "_answerer" in vars(clinic.answers)
    assert clinic.consultations() == []
