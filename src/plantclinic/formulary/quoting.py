"""An entry's cells, each with the place where it stands in its stored document."""

import re
from typing import NamedTuple

from sqlalchemy import Connection, select

from plantclinic.formulary.records import Entry
from plantclinic.formulary.written.cells import Cell, FieldName
from plantclinic.results.documents import Span
from plantclinic.store.tables import documents

_PLACE = re.compile(r"(page|line) (\d+)")


class Quote(NamedTuple):
    field: FieldName | None
    """None for a note."""
    cell: Cell
    document_id: int | None
    span: Span | None
    """Where the same words stand several times in the cell's place, it covers them all."""


def quotes_of(entry: Entry, connection: Connection) -> list[Quote]:
    written = entry.evidence.written
    cells: list[tuple[FieldName | None, Cell]] = []
    if written:
        cells = [*written.cells.items(), *((None, note) for note in written.notes)]
    quoted = select(documents.c.sha256, documents.c.id, documents.c.text, documents.c.page_starts).where(
        documents.c.active,
        documents.c.region == entry.register.edition.region,
        documents.c.sha256.in_(entry.register.details.documents),
    )
    stored = {row.sha256: row for row in connection.execute(quoted)} if entry.register.of_documents else {}
    return [
        Quote(field, cell, row.id, _span(cell, row.text, row.page_starts))
        if (row := stored.get(cell.sha256))
        else Quote(field, cell, None, None)
        for field, cell in cells
    ]


def _span(cell: Cell, text: str, page_starts: list[tuple[int, int]]) -> Span | None:
    start, end = _bounds(cell.place, text, page_starts)
    words = re.compile(r"\s+".join(map(re.escape, cell.source.quote.split())))
    found = [each for each in words.finditer(text) if each.start() < end and each.end() > start]
    return (found[0].start(), found[-1].end()) if found else None


def _bounds(place: str, text: str, page_starts: list[tuple[int, int]]) -> Span:
    if not (named := _PLACE.fullmatch(place)):
        return 0, len(text)
    if named[1] == "line":
        page_starts = [(each.start(), number) for number, each in enumerate(re.finditer("(?m)^", text), 1)]
    number = int(named[2])
    start = next((offset for offset, each in page_starts if each == number), 0)
    return start, next((offset for offset, each in page_starts if each > number), len(text))
