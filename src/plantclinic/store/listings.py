"""What the history and the dashboard know of each record and consultation. It is derived from them."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from plantclinic.results.records import Record
from plantclinic.store.tables import (
    consultation_listings,
    consultations,
    record_batches,
    record_listings,
    records,
)

PLACES_A_DAY = 2**28
"""A record's `place` is its day's number times this, plus its sequence: one key sorts, pages and dates."""


class Listing(NamedTuple):
    crop: str | None
    problem: str | None
    district: str | None
    region: str | None
    words: str
    described: bool = False
    """The problem is one that the description names, and no diagnosis."""
    advised: str = ""
    """Actives, a line each."""


class Stored(NamedTuple):
    sequence: int
    record: Record


def place_of(day: date | None, sequence: int = 0) -> int:
    return (day.toordinal() if day else 0) * PLACES_A_DAY + sequence % PLACES_A_DAY


def stale_batches(connection: Connection, recipe: str) -> list[int]:
    stale = record_batches.c.active & record_batches.c.recipe.is_distinct_from(recipe)
    return list(connection.scalars(select(record_batches.c.id).where(stale)))


def records_after(connection: Connection, batch: int, sequence: int, limit: int) -> list[Stored]:
    query = select(records.c.sequence, records.c.fields).order_by(records.c.sequence).limit(limit)
    rows = connection.execute(query.where(records.c.batch_id == batch, records.c.sequence > sequence))
    return [Stored(row.sequence, Record.model_validate(row.fields)) for row in rows]


def list_records(connection: Connection, batch: int, rows: Sequence[tuple[Stored, Listing]]) -> None:
    """In place of their earlier listings. One that has been removed meanwhile is left out."""
    sequences = [stored.sequence for stored, _ in rows]
    left = set(connection.scalars(select(records.c.sequence).where(records.c.sequence.in_(sequences))))
    connection.execute(delete(record_listings).where(record_listings.c.record.in_(sequences)))
    values = [
        {"place": place_of(record.date, sequence), "record": sequence, "batch_id": batch, **listing._asdict()}
        for (sequence, record), listing in rows
        if sequence in left
    ]
    if values:
        connection.execute(insert(record_listings), values)


def set_recipe(connection: Connection, batch: int, recipe: str) -> None:
    connection.execute(update(record_batches).where(record_batches.c.id == batch).values(recipe=recipe))


def last_consultation(connection: Connection) -> int:
    return connection.scalar(select(func.max(consultations.c.sequence))) or 0


def stale_consultations(connection: Connection, recipe: str, after: int) -> list[int]:
    query = select(consultations.c.sequence).outerjoin(consultation_listings)
    stale = consultation_listings.c.recipe.is_distinct_from(recipe)
    return list(connection.scalars(query.where(consultations.c.sequence > after, stale)))


def sequence_of(connection: Connection, consultation_id: str) -> list[int]:
    query = select(consultations.c.sequence).where(consultations.c.id == consultation_id)
    return list(connection.scalars(query))


def snapshots(connection: Connection, sequences: Iterable[int], version: int) -> dict[int, Any]:
    """Without those of a newer version than this."""
    query = select(consultations.c.sequence, consultations.c.snapshot).where(
        consultations.c.sequence.in_(sequences), consultations.c.snapshot_version <= version
    )
    return {row.sequence: row.snapshot for row in connection.execute(query)}


def list_consultation(
    connection: Connection, sequence: int, day: date, listing: Listing, excerpt: str | None, recipe: str
) -> None:
    """Unless a reply has taken its place meanwhile."""
    if (
        connection.scalar(select(consultations.c.sequence).where(consultations.c.sequence == sequence))
        is None
    ):
        return
    table = consultation_listings
    values = {name: value for name, value in listing._asdict().items() if name in table.c}
    connection.execute(delete(table).where(table.c.consultation == sequence))
    connection.execute(
        insert(table).values(
            consultation=sequence, place=place_of(day), excerpt=excerpt, recipe=recipe, **values
        )
    )
