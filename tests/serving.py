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

from plantclinic.web.access.gate import Gate
from plantclinic.web.access.people import Person
from plantclinic.web.app import create_app

LOOPBACK = "http://127.0.0.1:8000"


def needs(is_there, what):
    """CI installs everything, so there a missing part is a failure."""
    if not is_there:
        (pytest.fail if os.environ.get("PLANTCLINIC_TESTS_NEED_ALL") else pytest.skip)(f"needs {what}")


def client_of(app, **headers):
    """As a browser on the app's own pages."""
    return TestClient(app, LOOPBACK, headers={"Origin": LOOPBACK, **headers}, client=("127.0.0.1", 50000))


def client_as(clinic, role, name=None):
    """Of an app with accounts, signed in. The name is the role's, unless one is given."""
    app, person = create_app(clinic, accounts=True), Person(name or role, role)
    app.user_middleware = [each for each in app.user_middleware if each.cls is not Gate]

    async def signed_in(scope, receive, send):
        scope.setdefault("state", {})["person"] = person
        await app(scope, receive, send)

    return client_of(signed_in)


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
