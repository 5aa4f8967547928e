"""Rows for every table that there is, and all that a database holds."""

from contextlib import closing
from datetime import date, datetime
from decimal import Decimal

from sqlalchemy import JSON, delete, insert, select

from plantclinic.store.database import Database
from plantclinic.store.tables import metadata, record_changes

SAMPLES = {
    int: 2**33,
    float: 0.1,
    Decimal: Decimal(2),
    bool: True,
    str: "FICTIONAL\0\1 番茄\n\u2028'",
    bytes: bytes(range(256)),
    date: date(2025, 10, 1),
    datetime: datetime(2025, 10, 1, 12, 30, 5, 7),  # noqa: DTZ001
}
DOCUMENT = {"z": [1.5, None, 2**70, "\0\\u0000"], "a": {"é": "0.10"}}
DELETED_KEY = 2**34


def fill(home, url=None):
    """One row in each table, and a key that was given out and is gone."""
    with closing(Database(home, url)) as database, database.writing() as connection:
        for table in metadata.sorted_tables:
            row = {
                c.name: DOCUMENT if isinstance(c.type, JSON) else SAMPLES[c.type.python_type] for c in table.c
            }
            connection.execute(insert(table).values(row))
            if (key := table.autoincrement_column) is not None:
                database.backend.set_last_key(connection, key, SAMPLES[int])
        database.backend.set_last_key(connection, record_changes.c.sequence, DELETED_KEY - 1)
        connection.execute(insert(record_changes).values(batch_id=1))
        connection.execute(delete(record_changes).where(record_changes.c.sequence == DELETED_KEY))


def contents(home, url=None):
    """As text, so that types and the order of JSON's keys count too."""
    with closing(Database(home, url)) as database, database.reading() as connection:
        return {
            table.name: repr([*map(tuple, connection.execute(select(table).order_by(*table.primary_key)))])
            for table in metadata.sorted_tables
        }


def next_change(home, url=None):
    with closing(Database(home, url)) as database, database.writing() as connection:
        return connection.execute(insert(record_changes).values(batch_id=1)).inserted_primary_key[0]
