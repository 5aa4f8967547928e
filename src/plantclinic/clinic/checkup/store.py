"""The home folder and its database."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryFile

from pydantic import SecretStr
from sqlalchemy import inspect, text

from plantclinic.clinic.checkup.findings import Finding
from plantclinic.errors import StoreError
from plantclinic.results.checkup import Status
from plantclinic.store.backends import postgres_at
from plantclinic.store.backends.pairing import Pairing
from plantclinic.store.database import SCHEMA, refuse_newer
from plantclinic.store.schema import version_in
from plantclinic.store.tables import metadata

LOW_BYTES, LEAST_BYTES = 2_000_000_000, 100_000_000
_BUSY_SECONDS = 5
_RESTORE = "Restore it from a backup, or move it away to start afresh."


def folder(name: str, path: Path) -> Iterator[Finding]:
    nearest = next(each for each in (path, *path.parents) if each.exists())
    try:
        with TemporaryFile(dir=nearest) as file:
            file.write(b" ")
    except OSError as error:
        remedy = (
            f"Give yourself the right to write there, or set PLANTCLINIC_{name.upper()} to another folder."
        )
        raise StoreError(f"Cannot write to {nearest}: {error.strerror}. {remedy}") from None
    free = shutil.disk_usage(nearest).free
    status: Status = "failed" if free < LEAST_BYTES else "warning" if free < LOW_BYTES else "ok"
    room = f"{path} can be {'written' if nearest == path else 'made'}, with {free / 1e9:.2f} GB free."
    yield Finding(name, status, room if status == "ok" else f"{room} Free some space.")


def database(path: Path) -> Iterator[Finding]:
    """Not through `Database`, which would upgrade a file that may be damaged."""
    Pairing(path.parent).refuse_sqlite()
    if not path.exists():
        yield Finding("database", "ok", "There was none, so a new one is made with the starter data.")
        return
    try:
        with closing(sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)) as connection:
            yield _contents(connection, path)
            yield from _writing(connection, path)
    except sqlite3.OperationalError as error:
        raise StoreError(f"Cannot use {path}: {error}. Check its owner, its rights and its disk.") from None
    except sqlite3.DatabaseError as error:
        raise StoreError(f"{path} is damaged: {error}. {_RESTORE}") from None


def server(home: Path, url: SecretStr) -> Iterator[Finding]:
    with closing(postgres_at(home, url)) as backend:
        backend.check_home()
        with backend.writing() as connection:
            version, tables = version_in(connection), set(inspect(connection).get_table_names())
            if version is None:
                backend.refuse_unfit(connection)
            size = connection.scalar(text("SELECT pg_database_size(current_database())"))
            connection.execute(text("CREATE TABLE checkup (x integer)"))
            connection.rollback()
    name = f"The database {backend.name}"
    refuse_newer(version, name)
    if version is None:
        yield Finding("database", "ok", f"{name} was empty, so a new clinic is made with the starter data.")
    elif version < SCHEMA:
        yield _older(version)
    elif missing := sorted(metadata.tables.keys() - tables):
        raise StoreError(f"{name} lacks the table {missing[0]}. Restore it from a backup.")
    else:
        yield Finding("database", "ok", f"PostgreSQL: {backend.name}, schema {version}, {size / 1e6:.1f} MB.")


def _older(version: str) -> Finding:
    advice = "Run `plantclinic backup` now: any other command upgrades it."
    return Finding("database", "warning", f"Its schema is {version or 'missing'}. {advice}")


def _contents(connection: sqlite3.Connection, path: Path) -> Finding:
    (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])
    tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    versions = connection.execute("SELECT * FROM alembic_version") if "alembic_version" in tables else []
    version = max((str(name) for (name,) in versions), default="")
    refuse_newer(version, str(path))
    if version < SCHEMA:
        return _older(version)
    if missing := sorted(metadata.tables.keys() - tables):
        raise sqlite3.DatabaseError(f"it lacks the table {missing[0]}")
    if orphan := connection.execute("PRAGMA foreign_key_check").fetchone():
        raise sqlite3.DatabaseError(f"a row of {orphan[0]} refers to one that is gone")
    return Finding("database", "ok", f"Schema {version}, {path.stat().st_size / 1e6:.1f} MB, intact.")


def _writing(connection: sqlite3.Connection, path: Path) -> Iterator[Finding]:
    try:
        connection.executescript("BEGIN IMMEDIATE; CREATE TABLE checkup (x); ROLLBACK")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        yield Finding("writing", "warning", f"Another program is writing to {path}. Try again when it ends.")
