"""From a user's table to stored records, which appear all at once, with a report."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from itertools import islice
from pathlib import Path

from plantclinic.cases.columns import ACTIVES_HEADING
from plantclinic.cases.listing import Lister
from plantclinic.cases.sifting import Sieve
from plantclinic.cases.sources import LOCK, sweep
from plantclinic.cases.standards import Standards
from plantclinic.cases.tables import CaseTable, open_cases
from plantclinic.progress import Progress, silent
from plantclinic.readers.dates import DateOrder
from plantclinic.results.records import Record, RecordImport, RecordSource
from plantclinic.store import records as store
from plantclinic.store.database import Database
from plantclinic.vocabulary import Vocabulary
from plantclinic.wording import Wording

_ROWS_AT_ONCE = 2_000
_FEW_ROWS = 50


def import_records(
    database: Database,
    vocabulary: Vocabulary,
    path: Path,
    *,
    today: date,
    columns: Mapping[str, str] | None = None,
    date_order: DateOrder | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> RecordImport:
    progress(f"Reading {path.name}", 0, 1)
    table = open_cases(path, columns, date_order, encoding)
    progress(f"Reading {path.name}", 1, 1)
    lister = Lister(database, Standards(vocabulary))
    with database.lock(LOCK):
        sweep(database)
        sieve = Sieve(_stored_ids(database, len(table)), lister.standards.finder)
        source = _store(database, table, _new_records(table, sieve, progress), lister, today, progress)
    because = Counter(row.code for row in sieve.skipped)
    unmapped = [Wording().note("import_read_otherwise")] if columns and because["already_stored"] else []
    return RecordImport(
        source=source,
        imported=source.records if source else 0,
        skipped=len(sieve.skipped),
        skipped_because=dict(because),
        skipped_rows=sieve.skipped,
        columns=table.columns,
        warnings=[*table.warnings, *sieve.warnings(), *unmapped],
    )


@dataclass(frozen=True)
class _StoredIds:
    database: Database

    def __contains__(self, record_id: object) -> bool:
        with self.database.reading() as connection:
            return isinstance(record_id, str) and bool(store.by_id(connection, [record_id]))


def _stored_ids(database: Database, rows: int) -> Container[str]:
    """A few rows are looked up one by one, so that adding them does not read every record."""
    if rows <= _FEW_ROWS:
        return _StoredIds(database)
    with database.reading() as connection:
        return store.visible_ids(connection)


def _new_records(
    table: CaseTable, sieve: Sieve, progress: Progress
) -> Iterator[list[tuple[Record, store.Cells]]]:
    rows, total = iter(table), len(table)
    for done in range(0, total, _ROWS_AT_ONCE):
        progress("Importing records", done, total)
        if new := [kept for row in islice(rows, _ROWS_AT_ONCE) if (kept := sieve.sift(*row))]:
            yield new
    progress("Importing records", total, total)


def _store(
    database: Database,
    table: CaseTable,
    parts: Iterator[list[tuple[Record, store.Cells]]],
    lister: Lister,
    today: date,
    progress: Progress,
) -> RecordSource | None:
    columns = {heading: role for heading, role in table.columns.items() if heading != ACTIVES_HEADING}
    batch, count = None, 0
    for part in parts:
        with database.writing() as connection:
            batch = batch or store.open_batch(connection, table.name, today, columns)
            store.add_records(connection, batch, part)
        count += len(part)
    if batch is None:
        return None
    lister.add_batch(batch, lambda done: progress("Listing records", done, count))
    with database.writing() as connection:
        store.set_active(connection, batch, True)
    return RecordSource(id=batch, name=table.name, day=today, records=count)
