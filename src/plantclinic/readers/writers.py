"""Writes a table in the format that its suffix names. The file appears whole, or not at all."""

import csv
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from plantclinic.drafts import replacing, writing_to
from plantclinic.errors import InputError
from plantclinic.readers.delimited import shielded

Rows = Iterable[Mapping[str, str]]
_WIDE_CHARACTERS = 60


def check_format(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise InputError(f"Cannot tell a format from {path.name}. End it in one of {', '.join(_WRITERS)}.")


def write_table(path: Path, headings: Sequence[str], rows: Rows, *, wide: Sequence[str] = ()) -> None:
    """In a workbook, the `wide` columns wrap their text."""
    check_format(path)
    write = _WRITERS[path.suffix.lower()]
    if write is _write_workbook:
        write = partial(_write_workbook, wide=wide)
    with writing_to(path, InputError), replacing(path) as draft:
        # It may name farmers.
        draft.touch(mode=0o600)
        write(draft, headings, rows)


def _write_delimited(separator: str, path: Path, headings: Sequence[str], rows: Rows) -> None:
    # Excel takes a file without the byte-order mark for the local code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(map(shielded, headings))
        writer.writerows([shielded(row.get(heading, "")) for heading in headings] for row in rows)


def _write_json_lines(path: Path, headings: Sequence[str], rows: Rows) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for row in rows:
            cells = {heading: row[heading] for heading in headings if row.get(heading)}
            file.write(json.dumps(cells, ensure_ascii=False) + "\n")


def _write_workbook(path: Path, headings: Sequence[str], rows: Rows, wide: Sequence[str] = ()) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    try:
        with Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}) as workbook:
            sheet = workbook.add_worksheet("records")
            wrapped = workbook.add_format({"text_wrap": True, "valign": "top"})
            for column in map(headings.index, wide):
                sheet.set_column(column, column, _WIDE_CHARACTERS, wrapped)
            for number, row in enumerate(chain([dict(zip(headings, headings, strict=True))], rows)):
                for column, heading in enumerate(headings):
                    if (text := row.get(heading)) and _write_text(sheet, number, column, text) != 0:
                        raise InputError(f"Row {number + 1} does not fit a workbook. Export to CSV instead.")
    except FileCreateError as error:
        raise error.args[0] from None


def _write_text(sheet: Any, row: int, column: int, text: str) -> object:
    """Always as text, never as a formula. The result is 0 unless the cell is past one of Excel's limits."""
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup, and write it unescaped.
        return sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    return sheet.write_string(row, column, text)


_WRITERS: dict[str, Callable[[Path, Sequence[str], Rows], None]] = {
    ".csv": partial(_write_delimited, ","),
    ".tsv": partial(_write_delimited, "\t"),
    ".xlsx": _write_workbook,
    ".jsonl": _write_json_lines,
}
