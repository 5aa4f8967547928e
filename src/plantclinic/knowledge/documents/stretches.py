"""A document a few pages at a time, at a cost that hardly grows with its length."""

from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import Connection

from plantclinic.errors import NotFoundError
from plantclinic.results.documents import Document, DocumentTable, Section, Span
from plantclinic.store import documents, excerpts

USUAL, LONGEST = 12_000, 50_000
"""In characters."""
_LEAD = 2_000


@dataclass(frozen=True)
class Stretch:
    document: Document
    span: Span
    sections: list[Section]
    tables: list[DocumentTable]
    held: str
    """The text from `offset` on. It reaches back to the header of a table that the span starts within."""
    offset: int

    def text(self, start: int, end: int) -> str:
        return self.held[start - self.offset : end - self.offset]

    def wording(self) -> list[str]:
        """All that a reader sees of it."""
        start, end = self.span
        cells = (cell for table in self.tables for cell in table.cells)
        outside = [self.text(cell.start, cell.end) for cell in cells if cell.start < start or cell.end > end]
        return [*(self.sections[0].headings if self.sections else ()), *outside, self.text(start, end)]


class Volume:
    def __init__(self, connection: Connection, document_id: int) -> None:
        if (version := documents.version_of(connection, document_id)) is None:
            raise NotFoundError(f"No document has the id {document_id}. It may have been removed.")
        self._connection, self._version = connection, version
        self.document = documents.description(connection, version)

    @cached_property
    def length(self) -> int:
        return excerpts.length(self._connection, self._version)

    @cached_property
    def page_starts(self) -> list[tuple[int, int]]:
        return excerpts.page_starts(self._connection, self._version)

    def start_of_page(self, page: int) -> int:
        """Or of the next that has text, or else of the last."""
        starts = self.page_starts or [(0, 1)]
        return next((start for start, number in starts if number >= page), starts[-1][0])

    def text(self, span: Span) -> str:
        return excerpts.text(self._connection, self._version, span)

    def sections(self) -> list[Section]:
        return excerpts.sections_in(self._connection, self._version, (0, self.length))

    def start_before(self, offset: int) -> int:
        """Of the stretch that leads up to the offset."""
        return excerpts.break_before(self._connection, self._version, offset - USUAL)

    def around(self, start: int, end: int) -> Span:
        """A passage, with what leads up to it."""
        first = excerpts.break_before(self._connection, self._version, start - _LEAD)
        first = 0 if self.length <= USUAL + _LEAD else first
        return first, self.end_after(max(first + USUAL, min(end + _LEAD, first + LONGEST)))

    def onward(self, start: int) -> Span:
        first = excerpts.break_before(self._connection, self._version, min(start, self.length - 1))
        return first, self.end_after(first + USUAL)

    def end_after(self, offset: int) -> int:
        """It leaves no scrap for the next stretch."""
        end = excerpts.break_after(self._connection, self._version, offset)
        return self.length if end is None or self.length - end < _LEAD else end

    def stretch(self, span: Span) -> Stretch:
        connection, version = self._connection, self._version
        tables = excerpts.tables_in(connection, version, span)
        ends = [*span, *(end for table in tables for cell in table.cells for end in (cell.start, cell.end))]
        sections = excerpts.sections_in(connection, version, span)
        return Stretch(self.document, span, sections, tables, self.text((min(ends), max(ends))), min(ends))
