"""Opening, migrating and transacting."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, create_engine, event, inspect, text
from sqlalchemy.exc import DatabaseError

from plantclinic.errors import InputError, StoreError

SCHEMA = "0008"
_BUSY_SECONDS = 60


class Database:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.path = home / "clinic.db"
        self._engine = create_engine(
            URL.create("sqlite", database=str(self.path)),
            # The driver's own transaction handling begins too late for a consistent read.
            connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None},
            # Reads nest, so threads that wait for a connection could be waiting for each other.
            max_overflow=-1,
            json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
        )
        event.listen(self._engine, "connect", _configure)
        with self._explained():
            home.mkdir(parents=True, exist_ok=True)
            with self.lock("schema"):
                self._migrate()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One unchanging view, whatever is imported meanwhile."""
        with self._explained(), self._engine.begin() as connection:
            connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._explained(), self._engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def lock(self, name: str) -> FileLock:
        """Held across transactions and processes; the system frees it when its holder dies."""
        return FileLock(self.home / f".{name}.lock")

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self) -> None:
        with self.reading() as connection:
            known = inspect(connection).has_table("alembic_version")
            found = connection.scalar(text("SELECT version_num FROM alembic_version")) if known else None
        if found == SCHEMA:
            return
        if found and found > SCHEMA:
            raise StoreError(f"{self.path} was written by a newer plantclinic. Upgrade to open it.")

        from alembic import command
        from alembic.config import Config

        config = Config()
        config.set_main_option("script_location", "plantclinic.store:migrations")
        with self.writing() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DatabaseError as error:
            raise StoreError(f"Cannot use the database {self.path}: {error.orig}.") from error
        except UnicodeEncodeError as error:
            raise InputError(
                "A value holds bytes that are not text. Check the terminal's encoding."
            ) from error
        except OSError as error:
            raise StoreError(f"Cannot use the home folder {self.home}: {error.strerror}.") from error


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA foreign_keys=ON")
