"""Locks that PostgreSQL holds for a transaction, and so frees when their holder's connection ends."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from math import ceil

from filelock import Timeout
from psycopg.errors import LockNotAvailable
from sqlalchemy import Connection, Engine, text
from sqlalchemy.exc import DBAPIError, OperationalError

from plantclinic.errors import StoreError

# A database can hold a clinic in each of its schemas.
_LOCK = text("SELECT pg_advisory_xact_lock(hashtextextended(concat(current_schema(), '.', :name), 0))")


def take(connection: Connection, name: str, seconds: float | None) -> None:
    # To PostgreSQL, zero is for ever.
    milliseconds = 0 if seconds is None or seconds < 0 else max(1, ceil(seconds * 1000))
    connection.exec_driver_sql(
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL statement_timeout = 0; "
        f"SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL lock_timeout = {milliseconds}"
    )
    connection.execute(_LOCK, {"name": name})


class Held(threading.local):
    """The locks of one thread."""

    def __init__(self) -> None:
        self.locks: list[AdvisoryLock] = []


class AdvisoryLock:
    def __init__(
        self, name: str, engine: Engine, held: Held, explained: Callable[[], AbstractContextManager[None]]
    ) -> None:
        self._name, self._engine, self._held, self._explained = name, engine, held, explained
        self._holding = ExitStack()

    def acquire(self, timeout: float | None = None) -> AbstractContextManager[object]:
        with self._explained():
            connection = self._connection_with_lock(timeout)
        if connection is None:
            raise Timeout(self._name)
        self._connection = connection
        self._holding.callback(connection.close)
        self._holding.callback(self._roll_back)
        self._held.locks.append(self)
        self._holding.callback(self._held.locks.remove, self)
        return self._holding

    def release(self) -> None:
        self._holding.close()

    def __enter__(self) -> object:
        return self.acquire()

    def __exit__(self, *_: object) -> None:
        self.release()

    def check(self) -> None:
        """A holder whose connection dropped must not write on, as another may have taken its place."""
        try:
            if not self._connection.invalidated:
                self._connection.exec_driver_sql("SELECT 1")
                return
        except DBAPIError:
            pass
        raise StoreError("The connection to PostgreSQL was lost in the middle of this work. Start it again.")

    def _connection_with_lock(self, timeout: float | None) -> Connection | None:
        with ExitStack() as undo:
            connection = undo.enter_context(self._engine.connect())
            try:
                take(connection, f"lock {self._name}", timeout)
            except OperationalError as error:
                if isinstance(error.orig, LockNotAvailable):
                    return None
                raise
            undo.pop_all()
        return connection

    def _roll_back(self) -> None:
        """Where the server has gone, so has the lock."""
        try:
            self._connection.rollback()
        except DBAPIError:
            self._connection.invalidate()
