"""Places in a log of changes, from which an index catches up."""

from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, select


class Position(NamedTuple):
    sequence: int = 0
    mark: int = 0
    """Random. A database that is put back from a backup gives its numbers out again, but not its marks."""


START = Position()


def latest(connection: Connection, log: Table) -> Position:
    return Position(*connection.execute(_last_of(log)).first() or START)


def has_passed(connection: Connection, log: Table, position: Position) -> bool:
    """Whether an index that stands there can catch up, or was made from another history."""
    mark = select(log.c.mark).where(log.c.sequence == position.sequence)
    return position == START or connection.scalar(mark) == position.mark


@cache
def _last_of(log: Table) -> Any:
    return select(log.c.sequence, log.c.mark).order_by(log.c.sequence.desc()).limit(1)
