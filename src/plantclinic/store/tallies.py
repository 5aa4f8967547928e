"""Counts for the dashboard. A week is numbered from the calendar's first Monday; 0 holds the undated."""

from collections import Counter
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Table, exists, func, literal_column, select

from plantclinic.store.history import Condition, Filter, is_visible
from plantclinic.store.listings import PLACES_A_DAY
from plantclinic.store.tables import consultation_listings, consultations, record_listings, records

Source = Literal["records", "consultations"]
Key = Literal["week", "crop", "problem", "district", "region", "described", "advised"]


def count_by(connection: Connection, source: Source, wanted: Filter, *keys: Key) -> Counter[tuple[Any, ...]]:
    table, counts = _counted(source)
    columns = [_week(table) if key == "week" else table.c[key] for key in keys]
    query = select(*columns, func.count()).where(wanted.on(table), counts).group_by(*columns)
    return Counter({tuple(row[:-1]): row[-1] for row in connection.execute(query).all()})


def _counted(source: Source) -> tuple[Table, Condition]:
    """A confirmed consultation counts as its record alone."""
    if source == "records":
        return record_listings, is_visible()
    listed = consultation_listings
    is_confirmed = exists().where(
        consultations.c.sequence == listed.c.consultation, records.c.id == consultations.c.id
    )
    return listed, ~is_confirmed


def _week(table: Table) -> ColumnElement[int]:
    # Not parameters: PostgreSQL would not see that the column and the grouping are the same.
    offset, length = (literal_column(str(days * PLACES_A_DAY), table.c.place.type) for days in (6, 7))
    return (table.c.place + offset) // length
