"""A stretch of a document as headings, paragraphs and tables, with one passage marked."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from plantclinic.knowledge.documents.stretches import Stretch
from plantclinic.results.documents import DocumentTable, Section, Span, TableCell

_PARAGRAPH = re.compile(r"\S.*(?:\n.+)*")


class Words(NamedTuple):
    before: str
    marked: str = ""
    after: str = ""
    opens: bool = False
    """The marked passage starts here."""


class Cell(NamedTuple):
    words: Words
    span: int


class Row(NamedTuple):
    role: str
    cells: list[Cell]
    pages: list[int]
    """Those that start with it."""


class Block(NamedTuple):
    kind: Literal["heading", "subheading", "paragraph", "table", "page"]
    words: Words = Words("")
    rows: Sequence[Row] = ()
    page: int = 0


@dataclass
class Layout:
    stretch: Stretch
    page_starts: Sequence[tuple[int, int]] = ()
    mark: Span = (0, 0)
    _has_opened: bool = field(default=False, init=False)

    def __post_init__(self) -> None:
        start, end = self.stretch.span
        self._pages = [(at, number) for at, number in self.page_starts if start <= at < end]

    def blocks(self) -> list[Block]:
        return [block for section in self.stretch.sections for block in self._section(section)]

    def _section(self, section: Section) -> Iterator[Block]:
        first, last = self.stretch.span
        start, end = max(section.start, first), min(section.end, last)
        at = min(max(section.body, start), end)
        yield from self._prose(start, at, "heading" if len(section.headings) < 3 else "subheading")
        for table in self.stretch.tables:
            if table.rows and section.start <= table.rows[0].start < section.end:
                yield from self._prose(at, max(at, table.rows[0].start), "paragraph")
                yield Block("table", rows=self._rows(table))
                at = table.rows[-1].end
        yield from self._prose(min(at, end), end, "paragraph")

    def _prose(
        self, start: int, end: int, kind: Literal["heading", "subheading", "paragraph"]
    ) -> Iterator[Block]:
        pages = {at: number for at, number in self._pages if start <= at < end}
        for first, last in pairwise(sorted({start, *pages, end})):
            if first in pages:
                yield Block("page", page=pages[first])
            for found in _PARAGRAPH.finditer(self.stretch.text(first, last)):
                words = self._words(first + found.start(), first + found.end())
                is_title = first + found.start() == 0 and words.before == self.stretch.document.title
                yield from [] if is_title else [Block(kind, words)]

    def _rows(self, table: DocumentTable) -> list[Row]:
        width = max((cell.column + cell.span for cell in table.cells), default=1)
        cells = defaultdict(list)
        for cell in table.cells:
            cells[cell.row].append(cell)
        return [
            Row(
                row.role,
                [*self._cells(cells[place], width)],
                [number for at, number in self._pages if row.start <= at < row.end],
            )
            for place, row in enumerate(table.rows)
        ]

    def _cells(self, filled: Sequence[TableCell], width: int) -> Iterator[Cell]:
        """With the empty ones, so that a figure stays under its header."""
        column = 0
        for cell in filled:
            yield from [Cell(Words(""), 1)] * (cell.column - column)
            yield Cell(self._words(cell.start, cell.end), cell.span)
            column = cell.column + cell.span
        yield from [Cell(Words(""), 1)] * (width - column)

    def _words(self, start: int, end: int) -> Words:
        text, first, last = self.stretch.text, max(start, self.mark[0]), min(end, self.mark[1])
        if first >= last:
            return Words(text(start, end))
        opens, self._has_opened = not self._has_opened, True
        return Words(text(start, first), text(first, last), text(last, end), opens)
