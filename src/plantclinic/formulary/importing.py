"""From a user's file to a register in force, with a report."""

import zipfile
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from sqlalchemy import func, select

from plantclinic.errors import RegisterError
from plantclinic.formulary.ageing import age_warnings
from plantclinic.formulary.editions import install
from plantclinic.formulary.ephy.importer import REGION, read_export
from plantclinic.formulary.records import Contents, Details, Parsed
from plantclinic.formulary.written.readings import WrittenRegister
from plantclinic.formulary.written.sorting import sort_rows
from plantclinic.progress import Progress
from plantclinic.results.base import Note
from plantclinic.results.options import Edition
from plantclinic.results.registers import ImportReport
from plantclinic.store.database import Database
from plantclinic.store.tables import registers
from plantclinic.vocabulary import fold
from plantclinic.wording import Wording


@dataclass(frozen=True)
class Importer:
    database: Database
    today: date
    progress: Progress

    def run(
        self, file: Path, region: str, source: str | None, as_of: date | None, columns: Path | None
    ) -> ImportReport:
        parsed = self._parse(file, region, source and source.strip(), as_of, columns)
        # The publisher's day can be ahead of the user's by one.
        if (parsed.contents.as_of - self.today).days > 1:
            raise RegisterError(
                f"{parsed.contents.as_of} is in the future. Give the export's date with --as-of."
            )
        with self.database.lock("series"):
            contents, notes = self._in_its_series(parsed.contents)
            changed = install(self.database, contents, parsed.packed, starter=False, progress=self.progress)
        edition = Edition(**contents.model_dump(include={"region", "source", "as_of", "digest"}))
        notes += age_warnings(edition, self.today, Wording()) + self._behind_starter(contents)
        return ImportReport(
            **edition.model_dump(),
            imported=len(contents.uses) + len(parsed.packed),
            provisional=parsed.provisional,
            drafts=parsed.drafts,
            skipped=sum(parsed.skipped.values()),
            skipped_because=parsed.skipped,
            rows=parsed.rows,
            changed=changed,
            warnings=[*parsed.warnings, *notes],
        )

    def _parse(
        self, file: Path, region: str, source: str | None, as_of: date | None, columns: Path | None
    ) -> Parsed:
        is_pdf, is_ephy = _is_pdf(file), _is_ephy(file)
        if columns and (is_pdf or is_ephy):
            raise RegisterError(f"--columns is for tables, and {file.name} is not one.")
        if not is_ephy:
            found = self._read_pdf(file) if is_pdf else self._read_table(file, columns, region)
            return sort_rows(file.name, found, region, source, as_of)
        self.progress(f"Reading {file.name}", 0, 1)
        parsed = read_export(file, as_of, source)
        self.progress(f"Reading {file.name}", 1, 1)
        if region != REGION:
            raise RegisterError(
                f"{file.name} is the French register, which holds for {REGION} and not for {region}."
            )
        return parsed

    def _read_pdf(self, file: Path) -> WrittenRegister:
        from plantclinic.formulary.pdf.importer import read_register_pdf

        return read_register_pdf(file, self.progress)

    def _read_table(self, file: Path, columns: Path | None, region: str) -> WrittenRegister:
        from plantclinic.formulary.tables.importer import read_register_table

        return read_register_table(file, columns, self.progress, region=region)

    def _in_its_series(self, contents: Contents) -> tuple[Contents, list[Note]]:
        """A table or PDF follows the edition of the same name, or else renames the same contents."""
        if not contents.details.written:
            return contents, []
        in_force = select(registers).where(registers.c.active & (registers.c.region == contents.region))
        with self.database.reading() as connection:
            found = connection.execute(in_force.order_by(registers.c.id))
            rows = [(row, Details.model_validate(row.details)) for row in found]
        alike = [row for row, details in rows if details.written and details.kind == "register"]
        earlier = [row for row in alike if fold(row.source) == fold(contents.source)]
        earlier += [row for row in alike if row.digest == contents.digest]
        if not earlier:
            names = ", ".join(f'"{row.source}"' for row in alike)
            return contents, [Wording().note("register_beside", names=names)] if alike else []
        replaced = Wording().note("register_replaced", source=earlier[0].source, as_of=earlier[0].as_of)
        notes = [] if earlier[0].digest == contents.digest else [replaced]
        return contents.model_copy(update={"series": earlier[0].series}), notes

    def _behind_starter(self, contents: Contents) -> list[Note]:
        starter = select(func.max(registers.c.as_of)).where(
            registers.c.starter & (registers.c.series == contents.series)
        )
        with self.database.reading() as connection:
            shipped = connection.scalar(starter)
        is_behind = shipped and shipped > contents.as_of
        return [Wording().note("older_than_starter", as_of=shipped)] if is_behind else []


def _is_pdf(file: Path) -> bool:
    return file.suffix.lower() == ".pdf" or _start_of(file) == b"%PDF"


def _is_ephy(file: Path) -> bool:
    """A workbook is a zip too, but holds no CSV file."""
    if file.suffix.lower() == ".zip" or file.is_dir():
        return True
    try:
        with zipfile.ZipFile(file) as packed:
            return any(name.lower().endswith(".csv") for name in packed.namelist())
    except (OSError, zipfile.BadZipFile):
        return False


def _start_of(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            return opened.read(4)
    except OSError as error:
        cause = "it is a folder, not a file" if file.is_dir() else error.strerror
        raise RegisterError(f"Cannot read {file}: {cause}.") from error
