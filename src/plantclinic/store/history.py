"""Consultations and records, searched and a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Table, and_, func, or_, select, true

from plantclinic.results.records import Record
from plantclinic.store.listings import PLACES_A_DAY, place_of
from plantclinic.store.tables import (
    consultation_listings,
    consultations,
    record_batches,
    record_listings,
    records,
)

Condition = ColumnElement[bool]


@dataclass(frozen=True)
class Filter:
    """In the listings' own spellings."""

    words: tuple[tuple[str, ...], ...] = ()
    """For each word, the pieces of text of which one must occur."""
    crop: str | None = None
    problems: frozenset[str] | None = None
    district: str | None = None
    """Or a region."""
    start: date | None = None
    end: date | None = None

    def on(self, table: Table, **others: ColumnElement[Any]) -> Condition:
        """`others` stand in for the table's columns of those names."""
        of = dict(table.c.items()) | others
        asked = [or_(*(of["words"].contains(each, autoescape=True) for each in any_)) for any_ in self.words]
        if self.crop is not None:
            asked.append(of["crop"] == self.crop)
        if self.problems is not None:
            asked.append(of["problem"].in_(sorted(self.problems)))
        if self.district is not None:
            asked.append((of["district"] == self.district) | (of["region"] == self.district))
        if self.start or self.end:
            first, last = place_of(self.start or date.min), place_of(self.end or date.max, PLACES_A_DAY - 1)
            asked.append(of["place"].between(first, last))
        return and_(true(), *reversed(asked))


def is_visible() -> Condition:
    return record_listings.c.batch_id.not_in(select(record_batches.c.id).where(~record_batches.c.active))


def count_records(connection: Connection, wanted: Filter) -> int:
    query = select(func.count()).select_from(record_listings).where(wanted.on(record_listings), is_visible())
    return connection.scalar(query) or 0


def page_of_records(
    connection: Connection, wanted: Filter, before: int | None, limit: int
) -> list[tuple[int, Record]]:
    """The latest first and the undated last, each after its key."""
    listed = record_listings
    fields = select(records.c.fields).where(records.c.sequence == listed.c.record).scalar_subquery()
    query = select(listed.c.place, fields).where(wanted.on(listed), is_visible())
    if before is not None:
        query = query.where(listed.c.place < before)
    rows = connection.execute(query.order_by(listed.c.place.desc()).limit(limit))
    return [(place, Record.model_validate(found)) for place, found in rows]


def page_of_consultations(
    connection: Connection,
    wanted: Filter,
    *,
    owner: str | None,
    status: str | None,
    confirmed: bool | None,
    before: int | None,
    limit: int,
) -> Sequence[Row[Any]]:
    """The latest first. One that a doctor corrected is found under the doctor's crop and problem."""
    asked, listed, right = consultations.c, consultation_listings.c, record_listings.c
    settled = {name: func.coalesce(right[name], listed[name]) for name in ("crop", "problem")}
    query = (
        select(asked.sequence, asked.id, asked.owner, asked.day, asked.status, asked.problem)
        .add_columns(
            asked.crop.label("diagnosed_crop"), listed.crop, listed.district, listed.excerpt, records.c.fields
        )
        .select_from(consultations.join(consultation_listings))
        .outerjoin(records, records.c.id == asked.id)
        .outerjoin(record_listings)
        .where(
            wanted.on(consultation_listings, words=listed.words + func.coalesce(right.words, ""), **settled)
        )
    )
    if owner is not None:
        query = query.where(asked.owner == owner)
    if status is not None:
        query = query.where(asked.status == status)
    if confirmed is not None:
        query = query.where(records.c.id.is_not(None) if confirmed else records.c.id.is_(None))
    if before is not None:
        query = query.where(asked.sequence < before)
    return connection.execute(query.order_by(asked.sequence.desc()).limit(limit)).all()


def source_of(connection: Connection, record_id: str) -> Row[Any, Any] | None:
    """The `name` of a record's file, or its `consultation_id`."""
    batches = record_batches.c
    query = select(batches.name, batches.consultation_id).join(records)
    return connection.execute(query.where(records.c.id == record_id, batches.active)).first()
