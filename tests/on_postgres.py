"""With `pytest -p on_postgres`, each home that a test opens, copies or passes on is kept in PostgreSQL."""

import os
import shutil
import sqlite3
import subprocess
import threading
import uuid
from pathlib import Path

import pytest
from postgres_server import execute
from pydantic import SecretStr

from plantclinic.store import database
from plantclinic.store.backends import backend_for
from plantclinic.store.backends.pairing import ID_FILE, SQLITE_FILE

# The first two choose their engines themselves, and the last forbids importing the driver.
_LEFT_ALONE = {"store", "doctor", "test_start_up.py"}


class Databases:
    def __init__(self, server):
        self.server, self.names, self._turn = server, {}, threading.Lock()

    def url_of(self, home):
        home = Path(home).resolve()
        with self._turn:
            if home not in self.names or (self.names[home][1] and not (home / ID_FILE).exists()):
                self._create(home)
            name, _ = self.names[home]
            self.names[home] = name, (home / ID_FILE).exists()
            return self.server.url(name)

    def copy(self, source, target):
        if found := self.names.get(Path(source).resolve()):
            self._run(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{found[0]}'")
            self._create(Path(target).resolve(), f"TEMPLATE {found[0]}")

    def drop_under(self, folder):
        for home in [home for home in self.names if home.is_relative_to(folder)]:
            self._run(f"DROP DATABASE {self.names.pop(home)[0]} WITH (FORCE)")

    def _create(self, home, options=""):
        self.names[home] = (name := f"clinic_{uuid.uuid4().hex}"), False
        self._run(f"CREATE DATABASE {name} {options}")

    def _run(self, statement):
        execute(self.server.url("postgres"), statement)


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if _LEFT_ALONE.isdisjoint(item.path.parts[-2:])]


@pytest.fixture(scope="session", autouse=True)
def databases(postgres):
    known = Databases(postgres)
    copytree, connect, popen = shutil.copytree, sqlite3.connect, subprocess.Popen.__init__

    def backend_of(home, _):
        is_made_by_the_test = (home / SQLITE_FILE).exists()
        return backend_for(home, None if is_made_by_the_test else SecretStr(known.url_of(home)))

    def copy_with_database(source, target, *arguments, **options):
        known.copy(source, target)
        return copytree(source, target, *arguments, **options)

    def connect_unless_clinic(path, *arguments, **options):
        if SQLITE_FILE in str(path):
            pytest.skip("looks into SQLite's file")
        return connect(path, *arguments, **options)

    def popen_with_url(self, *arguments, env=None, **options):
        env = dict(os.environ if env is None else env)
        if home := env.get("PLANTCLINIC_HOME"):
            env["PLANTCLINIC_DATABASE_URL"] = known.url_of(home)
        popen(self, *arguments, env=env, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "backend_for", backend_of)
        patch.setattr(shutil, "copytree", copy_with_database)
        patch.setattr(sqlite3, "connect", connect_unless_clinic)
        patch.setattr(subprocess.Popen, "__init__", popen_with_url)
        yield known


@pytest.fixture(autouse=True)
def _drop_databases(databases, tmp_path):
    yield
    databases.drop_under(tmp_path.resolve())
