"""Whole tables, out of one database and into another. It serves any table, of any version of the schema."""

from collections.abc import Generator, Iterable, Iterator
from typing import Any

from sqlalchemy import JSON, Connection, LargeBinary, Table, column, delete, func, insert, select, table

from plantclinic.batches import batched
from plantclinic.progress import Progress
from plantclinic.store.backends.base import Backend

Row = dict[str, Any]
"""By column. One that is NULL is left out, so that None can stand for JSON's null."""


class Tally:
    """Reports the rows of several tables as one step."""

    def __init__(self, step: str, total: int, progress: Progress) -> None:
        self._step, self._total, self._progress, self._done = step, total, progress, 0

    def of(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            yield row
            self._done += 1
            if self._done % 1000 == 0 or self._done == self._total:
                self._progress(self._step, self._done, self._total)


def count_rows(connection: Connection, source: Table) -> int:
    return connection.scalar(select(func.count()).select_from(source)) or 0


def last_key(backend: Backend, connection: Connection, source: Table) -> int:
    key = source.autoincrement_column
    return 0 if key is None else backend.last_key(connection, key)


def read_rows(connection: Connection, source: Table) -> Generator[Row, None, None]:
    """Close it before the connection."""
    names = source.c.keys()
    unclear = [each for each in source.c if each.nullable and isinstance(each.type, JSON)]
    query = select(source, *(each.is_not(None) for each in unclear)).order_by(*source.primary_key)
    with connection.execute(query.execution_options(yield_per=_batch_size(source))) as rows:
        for row in rows:
            has_json = {each.name for each, held in zip(unclear, row[len(names) :], strict=True) if held}
            yield {
                name: value
                for name, value in zip(names, row, strict=False)
                if value is not None or name in has_json or not source.c[name].nullable
            }


def write_rows(
    backend: Backend, connection: Connection, target: Table, rows: Iterable[Row], last: int
) -> None:
    """Keys up to `last` are never given out again, since indexes and users remember them."""
    types = {
        each.name: JSON(none_as_null=True) if isinstance(each.type, JSON) else each.type for each in target.c
    }
    statement = insert(table(target.name, *(column(name, kind) for name, kind in types.items())))
    nulls = dict.fromkeys(types)
    connection.execute(delete(target))  # What a migration may have put there.
    for batch in batched(rows, _batch_size(target)):
        connection.execute(statement, [nulls | _with_json_null(row) for row in batch])
    key = target.autoincrement_column
    if key is not None and (last := max(last, connection.scalar(select(func.max(key))) or 0)):
        backend.set_last_key(connection, key, last)


def _with_json_null(row: Row) -> Row:
    return {name: JSON.NULL if value is None else value for name, value in row.items()}


def _batch_size(source: Table) -> int:
    return 20 if any(isinstance(each.type, LargeBinary) for each in source.c) else 500
