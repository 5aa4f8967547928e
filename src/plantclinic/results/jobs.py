from datetime import date
from typing import Literal

from plantclinic.results.bans import BanImport
from plantclinic.results.base import Note, Result
from plantclinic.results.documents import DocumentImport
from plantclinic.results.formulary import FormularyBuild
from plantclinic.results.records import RecordImport, RecordSource
from plantclinic.results.registers import ImportReport

JobState = Literal["queued", "running", "done", "failed"]
ExportFormat = Literal["csv", "xlsx"]


class RecordExport(Result):
    token: str
    format: ExportFormat
    private: bool
    records: int = 0


Report = (
    ImportReport | FormularyBuild | BanImport | DocumentImport | RecordImport | RecordExport | RecordSource
)


class Job(Result):
    id: str
    owner: str
    kind: str
    day: date
    files: list[str]
    state: JobState
    attempts: int
    """Over 1 where it was cut short. Its result then counts the earlier work as already there."""
    step: str | None
    done: int
    total: int
    """Both are of the step, not of the job."""
    result: Report | None
    """By its `kind`, the report that the same work gives on the command line."""
    error: Note | None

    @property
    def is_over(self) -> bool:
        return self.state in ("done", "failed")
