import os
import signal
from contextlib import closing

import pytest
from pydantic import SecretStr
from stored_rows import fill

from plantclinic.store.database import Database


@pytest.fixture(scope="session")
def new_url(request):
    """The setting for an empty database of an engine. SQLite's tests run where PostgreSQL is missing."""
    return lambda engine: (
        SecretStr(request.getfixturevalue("postgres").new_url()) if engine == "postgres" else None
    )


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, new_url, monkeypatch):
    """Each engine in turn, also for a `Clinic`, a command or a child process."""
    if url := new_url(request.param):
        monkeypatch.setenv("PLANTCLINIC_DATABASE_URL", url.get_secret_value())
    return url


@pytest.fixture
def database(home, url):
    with closing(Database(home, url)) as database:
        yield database


@pytest.fixture(scope="session")
def filled(tmp_path_factory):
    fill(folder := tmp_path_factory.mktemp("filled"))
    return folder


@pytest.fixture
def killed_at():
    """Calls a function in a process that dies, with no cleaning up, before or after a method."""

    def run(owner, method, function, *arguments, after=False):
        real = getattr(owner, method)

        def die(*given):
            if after:
                real(*given)
            os.kill(os.getpid(), signal.SIGKILL)

        if (child := os.fork()) == 0:
            try:
                setattr(owner, method, die)
                function(*arguments)
            finally:
                os._exit(1)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL

    return run
