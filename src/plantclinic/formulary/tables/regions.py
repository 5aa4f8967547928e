"""Which rows of a table hold for the region that it is imported for."""

import re
from functools import cache
from importlib.resources import files

import rtoml

from plantclinic.errors import RegisterError
from plantclinic.formulary.tables.columns import Columns, quoted
from plantclinic.formulary.tables.words import heading_key, is_only
from plantclinic.readers.tables import Row, Sheet

_SEPARATOR = re.compile(r"[,;/|、，；]")


def region_of(row: Row, sheet: Sheet, columns: Columns) -> str:
    """As its column words it, or its sheet's name where that is a country's."""
    if heading := next(iter(columns.headings("region")), None):
        return row.cells.get(heading, "")
    return sheet.name if sheet.name and heading_key(sheet.name) in _countries() else ""


def foreign_regions(texts: set[str], region: str | None) -> set[str]:
    """The texts that do not name the region. A blank is foreign only beside another that is."""
    named = {text for text in texts if text and not is_only(text, "everywhere")}
    if region is None:
        if len(set(map(heading_key, named))) > 1:
            raise RegisterError(f"The rows hold for several regions: {quoted(sorted(named))}. Give --region.")
        return set()
    foreign = {text for text in named if region not in _codes(text)}
    if foreign and not texts - foreign - {""}:
        raise RegisterError(
            f"The rows hold for {quoted(sorted(foreign))}, and none for {region}. "
            "If that column is no region, give it its field in a column map (--columns), or ignore it there."
        )
    return foreign | {""} if foreign else set()


def _codes(text: str) -> set[str]:
    parts = (text, *_SEPARATOR.split(text))
    return {_countries().get(heading_key(part), part.strip().upper()) for part in parts}


@cache
def _countries() -> dict[str, str]:
    """Each country's code, by the keys of its English, Chinese and French names."""
    data = files("plantclinic").joinpath("data")
    english = rtoml.loads(data.joinpath("answers/countries.toml").read_text("utf-8"))
    codes = {name: code for code, name in english.items()}
    world = rtoml.loads(data.joinpath("graph/countries.toml").read_text("utf-8"))["World"]
    listed = [line.split(", ") for line in world.splitlines()] + [[name] for name in codes]
    return {heading_key(name): codes[names[0]] for names in listed if names[0] in codes for name in names}
