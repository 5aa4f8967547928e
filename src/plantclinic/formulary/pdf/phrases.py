"""The words that the lists use, from data/registers/cibrc.toml."""

import re
from functools import cache
from typing import Any, Literal

from plantclinic.formulary.written.cells import FieldName
from plantclinic.shipped import shipped_toml

Role = FieldName | Literal["serial", "note"]


@cache
def _file() -> dict[str, Any]:
    return shipped_toml("registers/cibrc.toml")


@cache
def phrase(name: str) -> re.Pattern[str]:
    return re.compile(_file()["phrases"][name], re.IGNORECASE)


@cache
def column_roles() -> list[tuple[Role, re.Pattern[str]]]:
    return [(each["role"], re.compile(each["heading"], re.IGNORECASE)) for each in _file()["columns"]]


@cache
def list_kinds() -> dict[str, re.Pattern[str]]:
    return {kind: re.compile(pattern, re.IGNORECASE) for kind, pattern in _file()["kinds"].items()}


def is_unfinished(text: str) -> bool:
    """Whether more must follow, as after "500 –" or within brackets."""
    return text.count("(") > text.count(")") or phrase("open_end").search(text[-12:]) is not None


def carries_on(text: str) -> bool:
    """Whether something must have gone before."""
    starts_open = len(text) > 2 and text[0] in "+&–-" and text.strip("–- ") != ""
    return text[:1].islower() or starts_open or text.count(")") > text.count("(")


def is_dash(text: str) -> bool:
    return bool(text) and not text.strip("-–—_ ")
