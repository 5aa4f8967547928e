"""The layouts that need no column map, and what a heading means in them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple, get_args

import rtoml

from plantclinic.formulary.tables.words import heading_key, is_unit_of, mentions, pieces
from plantclinic.formulary.written.cells import FieldName

FIELDS: tuple[FieldName, ...] = get_args(FieldName)
UNIT_COLUMNS: dict[FieldName, str] = {"strength": "strength_unit", "water": "water_unit", "phi": "phi_unit"}
ROLES = (*FIELDS, *UNIT_COLUMNS.values(), "basis", "notes", "region", "as_of")
"""What a column can be for."""
FIGURES = {"strength", "dose", "dose_max", "active_dose", "dilution", "water"}
FIGURES |= {"phi", "last_stage", "grazing", "max_applications", "interval", "reentry"}
UNREAD = "ignore"

_NAMES = ("template", "icama", "taiwan")
_MARKS_NEEDED = 2


class Meaning(NamedTuple):
    role: str
    second_choice: bool = False


@dataclass(frozen=True, eq=False)
class Layout:
    source: str
    region: str | None
    marks: frozenset[str]
    meanings: dict[str, list[Meaning]]
    """By the key of a heading."""
    statuses: dict[str, frozenset[str]]
    """The notes that are a status too, by the key of their heading."""


def recognise(headings: Iterable[str]) -> Layout:
    """The regulator's layout that the headings show, or else the template."""
    keys = set(map(heading_key, headings))
    best = max(_layouts(), key=lambda layout: len(layout.marks & keys))
    return best if len(best.marks & keys) >= _MARKS_NEEDED else template()


def template() -> Layout:
    return _layouts()[0]


def meanings_of(heading: str, layout: Layout) -> list[Meaning]:
    """By the longest known start of the heading that only a unit follows. Other layouts fill the gaps."""
    parts = pieces(heading)
    for count in range(len(parts), 0, -1):
        start, remark = "".join(parts[:count]), parts[count:]
        known = next((each.meanings[start] for each in (layout, *_layouts()) if start in each.meanings), [])
        if fitting := [meaning for meaning in known if is_unit_of(meaning.role, remark)]:
            return [_by_basis(meaning, remark) for meaning in fitting]
    return []


def _by_basis(meaning: Meaning, remark: tuple[str, ...]) -> Meaning:
    of_active = meaning.role in ("dose", "dose_max") and mentions(" ".join(remark), "active")
    return meaning._replace(role="active_dose") if of_active else meaning


@cache
def _layouts() -> tuple[Layout, ...]:
    folder = files("plantclinic").joinpath("data/registers/layouts")
    data = {name: rtoml.loads(folder.joinpath(f"{name}.toml").read_text("utf-8")) for name in _NAMES}
    for role in ROLES:
        data["template"]["columns"][role].append(role)
    return tuple(map(_layout, data.values()))


def _layout(data: dict[str, Any]) -> Layout:
    meanings: dict[str, list[Meaning]] = {}
    groups = (
        (data["columns"], False),
        (data.get("second_choice", {}), True),
        ({UNREAD: data.get("unread", [])}, False),
    )
    for group, second_choice in groups:
        for role, headings in group.items():
            for key in dict.fromkeys(map(heading_key, headings)):
                meanings.setdefault(key, []).append(Meaning(role, second_choice))
    return Layout(
        source=data["source"],
        region=data.get("region"),
        marks=frozenset(map(heading_key, data.get("marks", []))),
        meanings=meanings,
        statuses={heading_key(name): frozenset(texts) for name, texts in data.get("statuses", {}).items()},
    )
