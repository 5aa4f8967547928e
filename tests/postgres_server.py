"""A real PostgreSQL on a socket of its own, for one run of the tests."""

import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg

PASSWORD = "FICTIONAL-secret"


def programs():
    """Debian keeps the server's programs off the PATH."""
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)]
    return next((Path(each).resolve().parent for each in found if each), None)


class PostgresServer:
    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="plantclinic-pg-"))
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        (self.folder / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(self.folder, self._user)
            shutil.chown(self.folder / "password", self._user)
        # A locale that does not sort by code point, as most servers have.
        locale = "--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en"
        self._run(
            "initdb", "--no-sync", "--username=clinic", "--auth=scram-sha-256", "--pwfile=password", *locale
        )
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-c listen_addresses='' -k {self.folder} -p 5432 -c fsync=off -c max_connections=300"
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=fast")

    def url(self, name):
        return f"postgresql://clinic:{PASSWORD}@/{name}?host={self.folder}&port=5432"

    def new_url(self, options=""):
        name = f"clinic_{uuid.uuid4().hex}"
        execute(self.url("postgres"), f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def _run(self, program, *arguments):
        command = [programs() / program, "--pgdata=data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self._user, check=True, stdout=subprocess.DEVNULL)


def execute(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None
