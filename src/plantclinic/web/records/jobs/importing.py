from collections import Counter
from pathlib import Path
from typing import Any

from plantclinic.cases.columns import read_column_map
from plantclinic.clinic.facade import Clinic
from plantclinic.results.records import RecordImport, SkippedRow

ROWS_FOR_EACH_REASON = 200


def run(clinic: Clinic, files: list[Path], options: dict[str, Any]) -> RecordImport:
    table, *map_file = files
    columns = (read_column_map(map_file[0]) if map_file else {}) | options["columns"]
    report = clinic.cases.import_file(
        table, columns=columns or None, date_order=options["date_order"], encoding=options["encoding"]
    )
    return report.model_copy(update={"skipped_rows": _first_of_each_reason(report.skipped_rows)})


def _first_of_each_reason(rows: list[SkippedRow]) -> list[SkippedRow]:
    """A large file that is sent twice skips every row."""
    seen: Counter[str] = Counter()
    kept = []
    for row in rows:
        seen[row.code] += 1
        if seen[row.code] <= ROWS_FOR_EACH_REASON:
            kept.append(row)
    return kept
