"""The patterns in data/guides."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from plantclinic.shipped import shipped_toml


@cache
def listed(file: str) -> dict[str, Any]:
    return shipped_toml(f"guides/{file}.toml")


@cache
def phrase(*names: str) -> re.Pattern[str]:
    """For flat text. Several lists make one."""
    return compiled(_with_any_space(entry) for name in names for entry in listed("phrases")[name])


def compiled(entries: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{entry})" for entry in entries))


def _with_any_space(entry: str) -> str:
    """A cell's lines wrap at any word. Character classes stay as they are."""
    return re.sub(r"\\.|\[(?:\\.|[^]])*\]| ", lambda found: r"\s" if found[0] == " " else found[0], entry)
