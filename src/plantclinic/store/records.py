"""Case records, in batches: an imported file, or one confirmed consultation.

A batch appears and goes in one step, and each such step is logged, so that an index can catch up.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, update

from plantclinic.results.records import Record, RecordSource
from plantclinic.store.tables import record_batches, record_changes, records

Cells = Mapping[str, Any]
"""A row as it was imported, by heading. It may name the farmer, and serves only for export."""


def open_batch(
    connection: Connection,
    name: str,
    day: date,
    columns: Mapping[str, str | None],
    consultation_id: str | None = None,
) -> int:
    row = insert(record_batches).values(
        name=name, day=day, columns=dict(columns), consultation_id=consultation_id, active=False
    )
    batch: int = connection.execute(row.returning(record_batches.c.id)).scalar_one()
    return batch


def add_records(connection: Connection, batch: int, rows: Iterable[tuple[Record, Cells]]) -> None:
    values = [
        {
            "batch_id": batch,
            "id": record.id,
            "fields": record.model_dump(mode="json", exclude_defaults=True),
            "cells": cells,
        }
        for record, cells in rows
    ]
    if values:
        connection.execute(insert(records), values)


def set_active(connection: Connection, batch: int, active: bool) -> None:
    connection.execute(update(record_batches).where(record_batches.c.id == batch).values(active=active))
    connection.execute(insert(record_changes).values(batch_id=batch))


def drop_batch(connection: Connection, batch: int) -> None:
    set_active(connection, batch, False)
    connection.execute(delete(records).where(records.c.batch_id == batch))
    connection.execute(delete(record_batches).where(record_batches.c.id == batch))


def batch_of_consultation(connection: Connection, consultation_id: str) -> int | None:
    batch: int | None = connection.scalar(
        select(record_batches.c.id).where(record_batches.c.consultation_id == consultation_id)
    )
    return batch


def last_change(connection: Connection) -> int:
    return connection.scalar(select(func.max(record_changes.c.sequence))) or 0


def batches_changed(connection: Connection, since: int) -> set[int]:
    return set(connection.scalars(select(record_changes.c.batch_id).where(record_changes.c.sequence > since)))


def records_changed(connection: Connection, since: int) -> Iterator[tuple[int, Record]]:
    """The visible records of the batches that changed, each after its batch."""
    changed = select(record_changes.c.batch_id).where(record_changes.c.sequence > since)
    query = _visible().where(records.c.batch_id.in_(changed)).order_by(records.c.sequence)
    for row in connection.execute(query):
        yield row.batch_id, Record.model_validate(row.fields)


def count_changed(connection: Connection, since: int, most: int) -> int:
    """Of `records_changed`, counted no further than `most`."""
    changed = select(record_changes.c.batch_id).where(record_changes.c.sequence > since)
    some = _visible().with_only_columns(records.c.sequence).where(records.c.batch_id.in_(changed)).limit(most)
    return connection.scalar(select(func.count()).select_from(some.subquery())) or 0


def by_id(connection: Connection, ids: Collection[str]) -> dict[str, Record]:
    found = connection.execute(_visible().where(records.c.id.in_(ids)))
    return {record.id: record for record in (Record.model_validate(row.fields) for row in found)}


def visible_ids(connection: Connection) -> set[str]:
    return set(connection.scalars(_visible().with_only_columns(records.c.id)))


def count_visible(connection: Connection) -> int:
    return connection.scalar(_visible().with_only_columns(func.count(records.c.id))) or 0


def with_cells(connection: Connection) -> Iterator[tuple[int, Record, Cells]]:
    """Every visible record, between its batch and its cells."""
    for row in connection.execute(_visible().add_columns(records.c.cells).order_by(records.c.sequence)):
        yield row.batch_id, Record.model_validate(row.fields), row.cells


def visible_columns(connection: Connection) -> dict[int, dict[str, str | None]]:
    """For each visible batch, the field that each heading was read as."""
    query = select(record_batches).where(record_batches.c.active).order_by(record_batches.c.id)
    return {row.id: row.columns for row in connection.execute(query)}


def imported_files(connection: Connection) -> list[RecordSource]:
    size = select(func.count()).where(records.c.batch_id == record_batches.c.id).scalar_subquery()
    query = select(record_batches, size.label("size")).order_by(record_batches.c.id)
    rows = connection.execute(
        query.where(record_batches.c.active, record_batches.c.consultation_id.is_(None))
    )
    return [RecordSource(id=row.id, name=row.name, day=row.day, records=row.size) for row in rows]


def delete_hidden(connection: Connection, limit: int) -> bool:
    """Deletes some records of hidden files, and at last their batches. True if more may remain."""
    is_hidden = ~record_batches.c.active & record_batches.c.consultation_id.is_(None)
    hidden = select(record_batches.c.id).where(is_hidden)
    some = select(records.c.sequence).where(records.c.batch_id.in_(hidden)).limit(limit)
    if connection.execute(delete(records).where(records.c.sequence.in_(some))).rowcount:
        return True
    connection.execute(delete(record_batches).where(is_hidden))
    return False


def _visible() -> Any:
    return select(records.c.batch_id, records.c.fields).join(record_batches).where(record_batches.c.active)
