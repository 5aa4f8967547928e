from contextlib import closing

import pytest
from pydantic import SecretStr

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
