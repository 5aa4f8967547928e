"""A clinic's case records: what was seen, and what was then diagnosed and prescribed."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from plantclinic.errors import InputError
from plantclinic.results.base import Note, Result
from plantclinic.results.options import Setting

MAX_TEXT = 20_000
Text = Annotated[str, Field(max_length=MAX_TEXT)]
Effect = Literal["worked", "partly", "failed"]


class Findings(BaseModel):
    """All that a query may hold. Values are in the clinic's own words, and any may be missing."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    date: datetime.date | None = None
    month: int | None = Field(default=None, ge=1, le=12)
    """Where only the month is known."""
    region: Text | None = None
    district: Text | None = None
    field_distribution: Text | None = None
    setting: Setting | None = None

    crop: Text | None = None
    stage: Text | None = None
    affected_part: Text | None = None
    affected_area: Text | None = None

    severity: Text | None = None
    symptoms: Text | None = None
    notes: Text | None = None


ENVIRONMENT = ("date", "month", "region", "district", "field_distribution", "setting")
PLANT = ("crop", "stage", "affected_part", "affected_area")
SYMPTOMS = ("severity", "symptoms", "notes")


@dataclass(frozen=True)
class QueryTable:
    """A table read as queries. Iterating over it gives its rows."""

    rows: list[Findings | InputError]
    """One for each row that is not blank."""
    warnings: list[Note]

    def __iter__(self) -> Iterator[Findings | InputError]:
        return iter(self.rows)


class Record(Findings):
    """What others may see of a case: no farmer's name or contact, and none of the file's other columns."""

    model_config = ConfigDict(extra="ignore", defer_build=True)

    id: str
    diagnosis: Text | None = None
    prescription: Text | None = None
    quantity: Text | None = None
    advice: Text | None = None
    application_method: Text | None = None
    field_measures: Text | None = None
    outcome: Effect | None = None
    actives: tuple[str, ...] = ()
    """Standard names of what was prescribed: from `prescription`, or where there is none, from `advice`."""


class SkippedRow(Result):
    row: str
    """As a spreadsheet numbers it, after the sheet's name where a workbook has several."""
    code: str
    reason: str


class RecordSource(Result):
    """One imported file."""

    id: int
    name: str
    day: datetime.date
    records: int


class RecordImport(Result):
    source: RecordSource | None
    """None where the file held nothing new."""
    imported: int
    skipped: int
    skipped_because: dict[str, int]
    skipped_rows: list[SkippedRow]
    columns: dict[str, str | None]
    """The field that each heading was read as. A column with none is kept for export only."""
    warnings: list[Note]
