"""The database on a PostgreSQL server."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg
from pydantic import SecretStr
from sqlalchemy import (
    URL,
    Column,
    Connection,
    MetaData,
    String,
    Table,
    create_engine,
    event,
    insert,
    inspect,
    make_url,
    select,
    text,
)
from sqlalchemy.exc import ArgumentError, DBAPIError

from plantclinic.errors import InputError, PlantClinicError, StoreError
from plantclinic.store.backends.advisory import AdvisoryLock, Held, take
from plantclinic.store.backends.base import BUSY_SECONDS, POOL, TOO_LARGE, Backend, Lock
from plantclinic.store.backends.dialect import DRIVER, dump_json, load_json
from plantclinic.store.backends.pairing import Pairing

HOME_TABLE = Table("plantclinic_home", MetaData(), Column("id", String, primary_key=True))
# Either side gives up on a machine that has gone silent after a minute. The server then frees its locks.
_CLIENT = {
    "application_name": "plantclinic",
    "connect_timeout": "10",
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "tcp_user_timeout": "60000",
}
_SERVER = "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"
_SEQUENCE = "pg_get_serial_sequence(quote_ident(:table), :column)::regclass"


class Postgres(Backend):
    def __init__(self, home: Path, url: SecretStr) -> None:
        address = _parsed(url)
        engine = create_engine(
            address.set(drivername=DRIVER, query={**_CLIENT, **address.query, "client_encoding": "utf8"}),
            json_serializer=dump_json,
            json_deserializer=load_json,
            pool_pre_ping=True,
            use_native_hstore=False,
            # The server would bind at most 65,535 parameters, and keep plans made while a table was small.
            connect_args={"cursor_factory": psycopg.ClientCursor, "prepare_threshold": None},
            **POOL,
        )
        event.listen(engine, "connect", _configure)
        host = address.host or address.query.get("host", "this machine")
        super().__init__(home, f'"{address.database or ""}" at {host}', engine)
        self._pairing, self._held = Pairing(home), Held()

    def lock(self, name: str) -> Lock:
        return AdvisoryLock(name, self._engine, self._held, self.explained)

    def check_locks(self) -> None:
        for lock in self._held.locks:
            lock.check()

    def clinic_id(self) -> str | None:
        with self.reading() as connection:
            known = inspect(connection).has_table(HOME_TABLE.name)
            return connection.scalar(select(HOME_TABLE.c.id)) if known else None

    def check_home(self) -> None:
        self._pairing.refuse_other(self.name, found := self.clinic_id())
        if found:
            self._pairing.settle()

    @contextmanager
    def founding(self) -> Iterator[Connection]:
        identity = uuid.uuid4().hex
        with self.writing() as connection:
            self.refuse_unfit(connection)
            yield connection
            HOME_TABLE.create(connection)
            connection.execute(insert(HOME_TABLE).values(id=identity))
            self._pairing.propose(identity)
        self._pairing.settle()

    def last_key(self, connection: Connection, key: Column[int]) -> int:
        query = text(f"SELECT pg_sequence_last_value({_SEQUENCE})")
        return connection.scalar(query, {"table": key.table.name, "column": key.name}) or 0

    def set_last_key(self, connection: Connection, key: Column[int], last: int) -> None:
        query = text(f"SELECT setval({_SEQUENCE}, :last)")
        connection.execute(query, {"table": key.table.name, "column": key.name, "last": last})

    def refuse_unfit(self, connection: Connection) -> None:
        if tables := sorted(inspect(connection).get_table_names()):
            raise StoreError(
                f"The database {self.name} is not empty: it has the table {tables[0]}. Give a new one."
            )
        if (encoding := connection.scalar(text("SHOW server_encoding"))) != "UTF8":
            raise StoreError(f"The database {self.name} has the encoding {encoding}. Create one with UTF8.")

    def _begin_reading(self, connection: Connection) -> None:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")

    def _begin_writing(self, connection: Connection) -> None:
        take(connection, "writing", BUSY_SECONDS)
        self.check_locks()

    def _explanation(self, error: DBAPIError) -> PlantClinicError:
        cause = error.orig
        if isinstance(cause, psycopg.errors.NumericValueOutOfRange):
            return InputError(TOO_LARGE)
        if isinstance(cause, psycopg.errors.ProgramLimitExceeded) and "index row" in str(cause):
            return InputError("A name, id or address is too long: PostgreSQL indexes about 2,700 bytes.")
        # Further lines can quote a stored row.
        said = str(cause).strip().partition("\n")[0].rstrip(".")
        return StoreError(f"Cannot use the database {self.name}: {said}.")


def _parsed(url: SecretStr) -> URL:
    """What a mistyped URL has in the place of a host or a port may be part of the password."""
    try:
        address = make_url(url.get_secret_value())
    except (ArgumentError, ValueError):
        address = None
    schemes = "postgresql", "postgres", "postgresql+psycopg"
    if address is None or address.drivername not in schemes or url.get_secret_value().count("@") > 1:
        raise InputError(
            "PLANTCLINIC_DATABASE_URL must read postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
            "with %40 for an @ in the password."
        )
    return address


def _configure(connection: "psycopg.Connection[Any]", _: object) -> None:
    connection.execute(_SERVER)
    connection.commit()
