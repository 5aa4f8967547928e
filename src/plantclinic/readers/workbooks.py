"""Excel workbooks, known by their content: many an ".xls" is XLSX inside."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from plantclinic.errors import TableError
from plantclinic.readers.files import check_size
from plantclinic.readers.number_formats import with_numbers_as_shown
from plantclinic.readers.sheets import (
    IsHeading,
    Sheet,
    build_sheet,
    check_shape,
    find_headings,
    top_lines,
)

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MAX_SPANNED_CELLS = 20_000_000
"""From A1 to the last filled row and column of each sheet. Empty cells take memory too."""

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    RuntimeError,
    ValueError,
    SyntaxError,
)
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,7})(\d{1,10})["'][^<>]*(?<!/)>""")
_SHARED_TEXT = re.compile(rb"""\bt=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,10})<""")
_SHARED_ITEM = re.compile(rb"<(?:\w+:)?si\b")


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _XLS))


def is_old_workbook(content: bytes) -> bool:
    return content.startswith(_XLS)


def read_workbook(name: str, content: bytes, is_heading: IsHeading | None, as_shown: bool) -> list[Sheet]:
    """The visible sheets that hold anything."""
    from python_calamine import CalamineError, PasswordError, SheetTypeEnum, SheetVisibleEnum, load_workbook

    try:
        if content.startswith(_ZIP):
            _check_package(name, content)
            content = with_numbers_as_shown(content) if as_shown else content
        with load_workbook(io.BytesIO(content)) as workbook:
            grids = {
                sheet.name: _grid(workbook.get_sheet_by_name(sheet.name, load_merged_cells=True))
                for sheet in workbook.sheets_metadata
                if (sheet.typ, sheet.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
            }
    except PasswordError:
        raise TableError(f"{name} is locked with a password. Save a copy without one.") from None
    except (CalamineError, *_DAMAGE):
        raise TableError(f"{name} is not an Excel workbook, or is damaged or locked.") from None
    several = sum(map(bool, grids.values())) > 1
    sheets = (_sheet(name, title if several else None, grid, is_heading) for title, grid in grids.items())
    return [sheet for sheet in sheets if sheet]


def _check_package(name: str, content: bytes) -> None:
    """Calamine lays out the whole rectangle and copies each shared text, so both are measured first."""
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        check_size(name, sum(member.file_size for member in package.infolist()))
        parts = {part.replace("\\", "/").lower(): part for part in package.namelist()}
        if "xl/workbook.xml" not in parts:
            raise TableError(f"{name} is a zip but not an XLSX workbook. Unpack it, or save it as XLSX.")
        shared = parts.get("xl/sharedstrings.xml")
        lengths = [len(item) for item in _SHARED_ITEM.split(package.read(shared))[1:]] if shared else []
        cells = text = 0
        for xml in (package.read(part) for key, part in parts.items() if key.endswith(".xml")):
            rows, columns = _extent(xml)
            check_shape(name, rows - 1, columns)
            cells += rows * columns
            indexes = (int(match[1]) for match in _SHARED_TEXT.finditer(xml))
            text += sum(lengths[index] for index in indexes if index < len(lengths))
    check_size(name, text)
    if cells > MAX_SPANNED_CELLS:
        raise TableError(f"{name} spans more than the limit of {MAX_SPANNED_CELLS:,} cells. Split it.")


def _extent(xml: bytes) -> tuple[int, int]:
    rows, names = 0, set()
    for cell in _FILLED_CELL.finditer(xml):
        names.add(cell[1])
        rows = max(rows, int(cell[2]))
    return rows, max(map(_column_number, names), default=0)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _grid(sheet: "CalamineSheet") -> list[list[str]]:
    if sheet.end is None:
        return []
    grid = [[*map(_text, row)] for row in sheet.to_python(skip_empty_area=False)]
    # A cell that is merged down over several rows, such as a date, holds for each of them.
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        for row in grid[first + 1 : last + 1] if column < len(grid[0]) else ():
            if any(row):
                row[column] = grid[first][column]
    return grid


def _sheet(file: str, name: str | None, grid: list[list[str]], is_heading: IsHeading | None) -> Sheet | None:
    lines: Iterator[tuple[int, list[str]]] = enumerate(grid, 1)
    top = top_lines(lines)
    if not top:
        return None
    index, _ = find_headings(top, is_heading)
    return build_sheet(file, name, top[index][1], chain(top[index + 1 :], lines), top[:index])


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        # Fifteen digits are what Excel shows: 0.3, not 0.30000000000000004.
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        rounded = value + datetime.timedelta(milliseconds=500) if value.year < 9999 else value
        return rounded.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(value)
