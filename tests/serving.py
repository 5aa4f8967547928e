"""The web app in a test: called directly, or on a port for a browser."""

import os
import socket
import threading
import time
from contextlib import contextmanager

import pytest
import uvicorn
from fastapi.testclient import TestClient
from lxml import html
from sqlalchemy import insert, update

from plantclinic.store.tables import users
from plantclinic.web.access import credentials
from plantclinic.web.app import create_app

LOOPBACK = "http://127.0.0.1:8000"


def needs(is_there, what):
    """CI installs everything, so there a missing part is a failure."""
    if not is_there:
        (pytest.fail if os.environ.get("PLANTCLINIC_TESTS_NEED_ALL") else pytest.skip)(f"needs {what}")


def client_of(app, **headers):
    """As a browser on the app's own pages."""
    return TestClient(app, LOOPBACK, headers={"Origin": LOOPBACK, **headers}, client=("127.0.0.1", 50000))


def secret_for(clinic, role, name=None, kind="browser"):
    """Of a user who has no password, which spares the test Argon2. The name is the role's, unless given."""
    name = name or role
    with clinic._parts.database.writing() as connection:
        if not connection.execute(
            update(users).where(users.c.name == name).values(role=role, disabled=False)
        ).rowcount:
            row = {"name": name, "role": role, "password_hash": "", "disabled": False, "created": 0}
            connection.execute(insert(users).values(row))
        return credentials.issue(connection, name, kind).token


def client_as(clinic, role, name=None, app=None):
    """Of an app with accounts, signed in."""
    client = client_of(app or create_app(clinic, accounts=True))
    client.cookies.set("plantclinic", secret_for(clinic, role, name), domain="127.0.0.1")
    return client


def text_of(response):
    return " ".join(html.fromstring(response.text).find(".//main").text_content().split())


@contextmanager
def served(app, port=0):
    with socket.create_server(("127.0.0.1", port)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=5))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while not server.started:
            assert thread.is_alive()
            time.sleep(0.01)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
