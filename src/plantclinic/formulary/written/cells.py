"""A use as its source writes it. Importers and extractors only find cells; figures are read from them later,
so that the critic can read them again."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from plantclinic.results.base import Note
from plantclinic.results.options import Source
from plantclinic.wording import Wording

FieldName = Literal[
    "product",
    "registration",
    "actives",
    "strength",
    "formulation",
    "category",
    "status",
    "valid_until",
    "user",
    "setting",
    "crop",
    "target",
    "method",
    "dose",
    "dose_max",
    "dose_unit",
    "active_dose",
    "dilution",
    "water",
    "phi",
    "last_stage",
    "grazing",
    "max_applications",
    "interval",
    "reentry",
]
"""`category` is the class of pesticide, or the part of the source that the row stands in. `dose` is of
product unless its own words or heading say otherwise. `dose_max` and `dose_unit` are for sources that give
them columns of their own."""


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Fault(Record):
    """Why a row is doubted or cannot be read. `code` is the key of its wording in the message catalogue."""

    code: str
    values: dict[str, str] = {}

    def note(self, wording: Wording) -> Note:
        return wording.note(self.code, **self.values)


class UnreadableError(Exception):
    def __init__(self, code: str, /, **values: str) -> None:
        super().__init__(code)
        self.fault = Fault(code=code, values=values)


class Cell(Record):
    text: str
    """The source's own characters. Only white space may differ."""
    document: str
    place: str
    """Such as "row 12" or "page 8"."""
    heading: str = ""
    """Of its column, as written. It may hold the unit."""
    unit: str = ""
    """One that the user's column map gives."""
    quote: str | None = None
    """The sentence or row that holds it, where the cell alone would prove little."""
    sha256: str | None = None
    """Of the text of the stored document that it was taken from."""

    @property
    def headed(self) -> str:
        return f"{self.heading}: {self.text}" if self.heading else self.text

    @property
    def source(self) -> Source:
        column = f', column "{self.heading}"' if self.heading else ""
        return Source(document=self.document, locator=self.place + column, quote=self.quote or self.text)


class Written(Record):
    cells: dict[FieldName, Cell]
    """The filled ones. A dash is a filled cell."""
    notes: tuple[Cell, ...] = ()
    """Timing, precautions, comments and footnotes. Each is shown whole, and read for limits."""
    doubts: tuple[Fault, ...] = ()
    """About the layout, such as a cell that may belong to another row. The use is then a draft."""

    def text(self, field: FieldName) -> str:
        return cell.text if (cell := self.cells.get(field)) else ""
