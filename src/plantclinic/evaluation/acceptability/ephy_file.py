"""The tables of E-Phy's zip as ANSES publishes it, in Windows-1252 or UTF-8."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from plantclinic.errors import RegisterError
from plantclinic.readers.files import check_size
from plantclinic.vocabulary import fold

Cells = dict[str, str]
"""By folded heading. "row" is the row's number in a spreadsheet."""

_ENCODING_IN_NAME = re.compile(r"_(windows.?1252|utf.?8)$")


def is_zip(path: Path) -> bool:
    """Not counting a workbook, which is one inside."""
    return path.suffix.lower() == ".zip" or (zipfile.is_zipfile(path) and path.suffix.lower() != ".xlsx")


def read_member(path: Path, table: str, needed: Sequence[str]) -> list[Cells]:
    try:
        with zipfile.ZipFile(path) as archive:
            member = _member(archive, table, path)
            check_size(member.filename, member.file_size)
            encoding = "cp1252" if "1252" in PurePosixPath(member.filename).name else "utf-8-sig"
            text = archive.read(member).decode(encoding)
        titles, *lines = list(csv.reader(io.StringIO(text, newline=""), delimiter=";")) or [[]]
    except OSError as error:
        raise RegisterError(f"Cannot read {path}: {error.strerror}.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError, csv.Error):
        raise RegisterError(f"Cannot read {path}: it is damaged, or is not E-Phy's zip.") from None
    headings = [fold(title) for title in titles]
    if missing := [heading for heading in needed if heading not in headings]:
        raise RegisterError(f'{member.filename} in {path.name} has no column "{missing[0]}".')
    places = {heading: headings.index(heading) for heading in needed}
    rows = []
    for number, cells in enumerate(lines, 2):
        if any(cells) and len(cells) <= max(places.values()):
            raise RegisterError(f"Row {number} of {member.filename} in {path.name} is cut short.")
        if any(cells):
            rows.append({"row": str(number)} | {name: cells[at].strip() for name, at in places.items()})
    return rows


def _member(archive: zipfile.ZipFile, table: str, path: Path) -> zipfile.ZipInfo:
    for member in archive.infolist():
        if _ENCODING_IN_NAME.sub("", PurePosixPath(member.filename).stem.lower()) == table:
            return member
    raise RegisterError(f"{path.name} is not E-Phy's export in CSV: it has no table {table}.")
