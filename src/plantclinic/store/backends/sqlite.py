"""The database as a file in the home folder."""

import sqlite3
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Column, Connection, create_engine, event, func, select, text
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import DBAPIError

from plantclinic.drafts import check_room
from plantclinic.errors import InputError, StoreError
from plantclinic.store.backends.base import BUSY_SECONDS, POOL, TOO_LARGE, Backend, Lock, to_json
from plantclinic.store.backends.pairing import SQLITE_FILE, Pairing


class Sqlite(Backend):
    def __init__(self, home: Path) -> None:
        engine = create_engine(
            URL.create("sqlite", database=str(home / SQLITE_FILE)),
            # The driver's own transaction handling begins too late for a consistent read.
            connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
            json_serializer=to_json,
            **POOL,
        )
        event.listen(engine, "connect", _configure)
        event.listen(engine, "handle_error", _refuse_overflow)
        super().__init__(home, str(home / SQLITE_FILE), engine)
        self._pairing = Pairing(home)

    def lock(self, name: str) -> Lock:
        return FileLock(self.home / f".{name}.lock")

    def check_locks(self) -> None:
        """A file's lock ends only with its process."""

    def check_home(self) -> None:
        self._pairing.refuse_sqlite()

    def founding(self) -> AbstractContextManager[Connection]:
        return self.writing()

    def last_key(self, connection: Connection, key: Column[int]) -> int:
        given = text("SELECT seq FROM sqlite_sequence WHERE name = :name").bindparams(name=key.table.name)
        return max(connection.scalar(given) or 0, connection.scalar(select(func.max(key))) or 0)

    def set_last_key(self, connection: Connection, key: Column[int], last: int) -> None:
        values = {"name": key.table.name, "last": last}
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)

    def _begin_reading(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")
        self.check_home()

    def _begin_writing(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        # Only now: this writer may have been waiting for the move to end.
        self.check_home()

    def _explanation(self, error: DBAPIError) -> StoreError:
        return StoreError(f"Cannot use the database {self.name}: {fault_in(self.home, error.orig)}.")


def fault_in(folder: Path, error: BaseException | None) -> str:
    """To SQLite, a full disk is often just a "disk I/O error", or a file that it cannot open."""
    if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):
        try:
            check_room(folder)
        except OSError as cause:
            return f"{error} ({cause.strerror})"
    return str(error)


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=FULL")  # Some builds flush a log only at its checkpoint.
    connection.execute("PRAGMA foreign_keys=ON")


def _refuse_overflow(context: ExceptionContext) -> None:
    if isinstance(context.original_exception, OverflowError):
        raise InputError(TOO_LARGE)
