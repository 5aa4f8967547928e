"""The word lists in data/completion/prose.toml."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from plantclinic.knowledge.graph.text import spelling
from plantclinic.knowledge.graph.wordlists import Words, entries_of
from plantclinic.shipped import shipped_toml

_NO_DENIAL = re.compile(r"notes\b|no\. ?\d|no \d{3}|no-till")
"""They only look like "not" and "no"."""


@cache
def _lists() -> dict[str, Any]:
    return shipped_toml("completion/prose.toml")


def listed(*names: str) -> list[str]:
    return [entry for name in names for entry in entries_of(_lists()[name])]


class _Words(Words):
    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return (found for found in super().finditer(text) if not _NO_DENIAL.match(text, found.start()))


@cache
def words(*names: str) -> Words:
    return _Words(listed(*names))


@cache
def formulation_names() -> dict[str, str]:
    """The code for each way to write a formulation."""
    return {
        name: code for code, names in _lists()["formulations"].items() for name in (code, *entries_of(names))
    }


def nationalities(part: str) -> dict[str, str]:
    """The code of the country, for each of its adjectives or its short names."""
    return {name: code for code, names in _lists()[part].items() for name in entries_of(names)}


@cache
def field_labels() -> dict[str, str]:
    """The field for the spelling of each label of a record."""
    fields = {**_lists()["fields"], "phi": _lists()["phi"]}
    return {
        spelling(f"{prefix} {label}"): field
        for field, labels in fields.items()
        for prefix in (*listed("neutral"), "minimum" if field == "phi" else "", "")
        for label in entries_of(labels)
    }
