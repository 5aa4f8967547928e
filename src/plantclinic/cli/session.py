"""What every command shares: an open clinic, a progress bar, and how results and failures are printed."""

import json
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from pydantic import BaseModel
from rich.console import Console
from rich.markup import escape
from rich.progress import Progress, TaskID

from plantclinic.errors import InputError, PlantClinicError
from plantclinic.results.base import Note

if TYPE_CHECKING:
    from plantclinic.clinic.facade import Clinic

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Region = Annotated[str, typer.Option(metavar="XX", help="Country code, such as FR.")]
Lang = Annotated[str, typer.Option(metavar="en|zh|fr", help="Language of the result.")]
Columns = Annotated[Path | None, typer.Option(metavar="FILE", help="Maps the table's headings to fields.")]
DateOrder = Annotated[
    str | None, typer.Option(metavar="dmy|mdy", help="Where the table's dates leave it open.")
]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The table's, such as gb18030.")]
_LOG_SECONDS = 20
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Kind(StrEnum):
    standard = "standard"
    label = "label"
    guidance = "guidance"
    reference = "reference"
    literature = "literature"


def console(*, stderr: bool = False) -> Console:
    """Names and register text are shown as they are, never read as markup."""
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


class Bars:
    """A bar on stderr for each step while it runs."""

    def __init__(self) -> None:
        self._progress = Progress(console=console(stderr=True), transient=True, redirect_stdout=False)
        self._step, self._said_at = "", 0.0
        self._task: TaskID | None = None

    def __call__(self, step: str, done: int, total: int) -> None:
        if not self._progress.console.is_terminal:
            self._log(step, done, total)
            return
        if self._task is None:
            self._task = self._progress.add_task("")
            self._progress.start()
        self._progress.update(
            self._task, description=escape(printable(step)), completed=done, total=total or None
        )
        if done >= total > 0:
            self.close()

    def _log(self, step: str, done: int, total: int) -> None:
        is_new, now = step != self._step, time.monotonic()
        if is_new or (total and now - self._said_at > _LOG_SECONDS):
            self._step, self._said_at = step, now
            typer.echo(f"{printable(step)}...{'' if is_new else f' {done / total:.0%}'}", err=True)

    def close(self) -> None:
        if self._task is not None:
            self._progress.stop()
            self._progress.remove_task(self._task)
            self._task = None


@contextmanager
def open_clinic(as_json: bool) -> Iterator["Clinic"]:
    from plantclinic.clinic.facade import Clinic

    try:
        with closing(Bars()) as bars, Clinic(progress=bars) as clinic:
            yield clinic
    except PlantClinicError as error:
        report_error(error, as_json)
        raise typer.Exit(1) from error


def report_error(error: PlantClinicError, as_json: bool, context: Mapping[str, str] | None = None) -> None:
    typer.echo(f"Error: {' '.join(printable(str(error)).split())}", err=True)
    if as_json:
        print_json({**(context or {}), "error": {"code": error.code, "message": str(error)}})


def print_json(result: BaseModel | Mapping[str, object]) -> None:
    if isinstance(result, BaseModel):
        typer.echo(result.model_dump_json())
    else:
        typer.echo(
            json.dumps(result, ensure_ascii=False, default=lambda model: model.model_dump(mode="json"))
        )


def print_warnings(warnings: list[Note]) -> None:
    for warning in warnings:
        typer.echo(f"Warning: {printable(warning.message)}", err=True)


def print_outcome(result: BaseModel | Mapping[str, object], sentence: str, as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        typer.echo(printable(sentence))


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"


def read_date(text: str | None, option: str) -> date | None:
    """In any usual spelling; never a guess between day and month, or at a century."""
    from plantclinic.readers.dates import parse_date

    if text is None:
        return None
    written = parse_date(text.strip())
    if written is None:
        raise InputError(f'{option}: "{text}" is not a date. Write it as YYYY-MM-DD.')
    if written.ambiguous or written.short_year:
        raise InputError(
            f'{option}: "{text}" can be read in more than one way. Write it as YYYY-MM-DD, the year in full.'
        )
    return written.day()
