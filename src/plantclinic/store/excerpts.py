"""A stretch of a document, read without the rest of it."""

from bisect import bisect_right
from typing import Any

from sqlalchemy import Connection, func, select

from plantclinic.results.documents import DocumentTable, Section, Span
from plantclinic.store.tables import chunks, document_tables, documents, sections


def length(connection: Connection, version: int) -> int:
    return connection.scalar(select(func.max(sections.c.end)).where(sections.c.version == version)) or 0


def break_before(connection: Connection, version: int, offset: int) -> int:
    """A break is a chunk's end, which is never within a word or a figure."""
    last = select(func.max(chunks.c.end)).where(chunks.c.version == version, chunks.c.end <= offset)
    return connection.scalar(last) or 0


def break_after(connection: Connection, version: int, offset: int) -> int | None:
    first = select(func.min(chunks.c.end)).where(chunks.c.version == version, chunks.c.end >= offset)
    found: int | None = connection.scalar(first)
    return found


def text(connection: Connection, version: int, span: Span) -> str:
    part = func.substr(documents.c.text, span[0] + 1, span[1] - span[0])
    return connection.scalar(select(part).where(documents.c.version == version)) or ""


def page_starts(connection: Connection, version: int) -> list[tuple[int, int]]:
    stored = connection.scalar(select(documents.c.page_starts).where(documents.c.version == version))
    return [(start, number) for start, number in stored or ()]


def sections_in(connection: Connection, version: int, span: Span) -> list[Section]:
    chosen = sections.c.version == version, sections.c.start < span[1], sections.c.end > span[0]
    rows = connection.execute(select(sections).where(*chosen).order_by(sections.c.number)).mappings()
    return [Section.model_validate(dict(row)) for row in rows]


def tables_in(connection: Connection, version: int, span: Span) -> list[DocumentTable]:
    """Each with only its rows in the span, and those above that tell what they mean."""
    own, number = document_tables.c.version == version, document_tables.c.number
    opening = select(document_tables.c.rows[0]["start"].as_integer()).where(own).order_by(number)
    starts = connection.scalars(opening).all()
    wanted = number.between(bisect_right(starts, span[0]) - 1, bisect_right(starts, span[1] - 1) - 1)
    found = connection.execute(select(document_tables).where(own, wanted).order_by(number))
    return [_cut(each.rows, each.cells, span) for each in found if each.rows[-1]["end"] > span[0]]


def _cut(rows: list[dict[str, Any]], cells: list[dict[str, Any]], span: Span) -> DocumentTable:
    within = [at for at, row in enumerate(rows) if row["start"] < span[1] and row["end"] > span[0]]
    above = list(enumerate(rows[: within[0] if within else 0]))
    headers, groups = ([at for at, row in above if row["role"] == role] for role in ("header", "group"))
    places = {at: place for place, at in enumerate([*headers, *groups[-1:], *within])}
    kept = [{**cell, "row": places[cell["row"]]} for cell in cells if cell["row"] in places]
    return DocumentTable.model_validate({"rows": [rows[at] for at in places], "cells": kept})
