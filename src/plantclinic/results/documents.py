"""Documents. Each has one stored text, and every `start` and `end` counts characters in it."""

import datetime
from bisect import bisect_right
from typing import Literal

from plantclinic.results.base import Note, Result

Kind = Literal["standard", "label", "guidance", "reference", "literature"]
Span = tuple[int, int]
STARTER = "starter:"
"""With a language after it, the origin of a sheet that is made from a problem profile."""
UPLOAD = "upload:"
"""With a file's name after it, the origin of what was uploaded to the web app."""


class Document(Result):
    id: int
    """It stays when the document is replaced."""
    title: str
    kind: Kind
    region: str | None
    language: str | None
    date: datetime.date | None
    url: str | None
    origin: str
    """The file or address that it was added from."""
    row: str | None
    """Where a fact sheet stands in its table."""
    format: str
    pages: int | None
    recognised_pages: list[int]
    """Those that OCR read."""
    sha256: str
    """Of the text."""
    added: datetime.date

    @property
    def is_starter(self) -> bool:
        return self.origin.startswith(STARTER)


class Section(Result):
    start: int
    body: int
    """Where the text starts, after the heading."""
    end: int
    page: int | None
    headings: list[str]
    field: str | None
    """What the nearest standard heading stands for, such as "symptoms"."""


class TableCell(Result):
    row: int
    column: int
    span: int
    """How many columns it covers."""
    start: int
    end: int
    page: int | None


class TableRow(Result):
    start: int
    end: int
    role: Literal["header", "group", "data"]
    """A group row names what the rows below it share."""


class DocumentTable(Result):
    rows: list[TableRow]
    cells: list[TableCell]
    """The filled ones. A cell that is merged downwards is listed in each of its rows."""


class DocumentText(Result):
    text: str
    page_starts: list[tuple[int, int]]
    """The offset and the number of each page that has text."""
    sections: list[Section]
    tables: list[DocumentTable]

    def page_at(self, offset: int) -> int | None:
        index = bisect_right(self.page_starts, offset, key=lambda pair: pair[0])
        return self.page_starts[index - 1][1] if index else None


class Chunk(Result):
    section: int
    """Its place in `sections`."""
    start: int
    end: int
    page: int | None
    last_page: int | None
    headers: list[Span]
    """The header and the group row of a table that it starts within."""


class FullDocument(DocumentText):
    document: Document
    chunks: list[Chunk]


class FileOutcome(Result):
    """Counts are of documents."""

    origin: str
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    removed: int = 0
    """Fact sheets that are no longer in their table."""
    warnings: list[Note] = []  # noqa: RUF012
    error: Note | None = None


class DocumentImport(Result):
    added: int
    replaced: int
    unchanged: int
    removed: int
    failed: int
    """Files, not documents."""
    files: list[FileOutcome]
    ignored: list[str]
    """Files in a folder whose suffix is no document's, or pages that a crawl passed over."""
    warnings: list[Note] = []  # noqa: RUF012
    """Of the graph and the search index, and of no one file."""


def import_of(files: list[FileOutcome], ignored: list[str]) -> DocumentImport:
    return DocumentImport(
        added=sum(file.added for file in files),
        replaced=sum(file.replaced for file in files),
        unchanged=sum(file.unchanged for file in files),
        removed=sum(file.removed for file in files),
        failed=sum(file.error is not None for file in files),
        files=files,
        ignored=ignored,
    )
