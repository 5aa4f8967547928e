"""Reads rows from TOML files that users edit, and says where a fault is."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import rtoml

from plantclinic.errors import InputError

Schema = Mapping[str, Mapping[str, type]]
"""For each table, its fields and their types. A `list` holds text."""

# One file can name a crop and map it to a register. Each reader takes its own tables and skips the rest.
_TABLES = ("crop", "group", "problem", "active", "trade_name", "crop_label", "target_label")
_EXPECTED = {str: "text in quotes", list: "a list of texts in quotes", bool: "true or false"}


@dataclass(frozen=True)
class Row:
    file: str
    table: str
    number: int
    fields: Mapping[str, Any]
    is_users: bool = False

    def fault(self, cause: str) -> InputError:
        return InputError(f"{self.file}, [[{self.table}]] number {self.number}: {cause}")

    def required(self, field: str) -> Any:
        if not self.fields.get(field):
            raise self.fault(f'"{field}" is missing.')
        return self.fields[field]


def user_rows(folder: Path | None, schema: Schema) -> list[Row]:
    """From the `*.toml` files in the folder, which need not exist."""
    if folder is None or not folder.is_dir():
        return []
    # Hidden files are editors' locks and macOS resource forks.
    files = sorted(f for f in folder.iterdir() if f.suffix.lower() == ".toml" and not f.name.startswith("."))
    return [replace(row, is_users=True) for file in files for row in read_rows(file, schema)]


def read_rows(file: Traversable, schema: Schema) -> Iterator[Row]:
    for table, entries in _parse(file).items():
        if table not in _TABLES or not isinstance(entries, list) or not _all(entries, dict):
            known = ", ".join(f"[[{name}]]" for name in _TABLES)
            raise InputError(f'{file}: "{table}" is not one of the tables {known}.')
        if table not in schema:
            continue
        for number, fields in enumerate(entries, 1):
            row = Row(str(file), table, number, fields)
            _check(row, schema[table])
            yield row


def _parse(file: Traversable) -> dict[str, Any]:
    try:
        return rtoml.loads(file.read_bytes().decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{file} is not UTF-8 text. Save it as UTF-8.") from error
    except rtoml.TomlParsingError as error:
        raise InputError(f"{file} is not valid TOML: {error}.") from error


def _check(row: Row, types: Mapping[str, type]) -> None:
    for field, value in row.fields.items():
        if field not in types:
            raise row.fault(f'"{field}" is not one of the fields {", ".join(types)}.')
        if not isinstance(value, types[field]) or (isinstance(value, list) and not _all(value, str)):
            raise row.fault(f'"{field}" must be {_EXPECTED[types[field]]}.')


def _all(values: list[Any], kind: type) -> bool:
    return all(isinstance(value, kind) for value in values)
