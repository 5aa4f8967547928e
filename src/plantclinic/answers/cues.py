"""The word lists in data/answers, as patterns for flat text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from plantclinic.knowledge.graph.text import flat
from plantclinic.knowledge.graph.wordlists import entries_of, inflected
from plantclinic.results.documents import Span
from plantclinic.results.graph import Relation
from plantclinic.shipped import shipped_toml
from plantclinic.vocabulary.spelling import has_chinese

BLANK = "\x00"
"""Stands for each character of what has been read already."""
_LATER = r"[^.?!。]{0,70}?"


class Cue:
    def __init__(self, listed: str = "") -> None:
        self.entries = sorted(map(flat, entries_of(listed)), key=len, reverse=True)

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        return (found for pattern in self._patterns(text) for found in pattern.finditer(text))

    def spans(self, text: str) -> Iterator[Span]:
        """Of each part of each entry that is found."""
        return (span for found in self.matches(text) for span in found.regs if span[0] >= 0)

    def is_in(self, text: str) -> bool:
        return any(pattern.search(text) for pattern in self._patterns(text))

    def count(self, text: str) -> int:
        return len({found[0] for found in self.matches(text)})

    def opens(self, text: str) -> bool:
        return any(pattern.match(text) for pattern in self._patterns(text))

    def blanked(self, text: str) -> str:
        return blanked(text, list(self.spans(text)))

    def _patterns(self, text: str) -> list[re.Pattern[str]]:
        return [self._latin] if text.isascii() else [self._chinese, self._latin]

    @cached_property
    def _latin(self) -> re.Pattern[str]:
        entries = (_pattern(entry) for entry in self.entries if not has_chinese(entry))
        return re.compile(rf"(?<![a-z])(?:{'|'.join(entries) or '(?!)'})")

    @cached_property
    def _chinese(self) -> re.Pattern[str]:
        return re.compile("|".join(_pattern(entry) for entry in self.entries if has_chinese(entry)) or "(?!)")


@dataclass(frozen=True, eq=False)
class Aspect:
    name: str
    asked: Cue
    weak: Cue
    said: Cue
    fields: tuple[str, ...]
    near: tuple[str, ...]
    relation: Relation | None


@cache
def aspects() -> dict[str, Aspect]:
    return {
        name: Aspect(
            name,
            Cue(row["asked"]),
            Cue(row.get("weak", "")),
            Cue(row.get("said", "")),
            tuple(row.get("fields", ())),
            tuple(row.get("near", ())),
            row.get("relation"),
        )
        for name, row in data("aspects").items()
    }


@cache
def cue(name: str) -> Cue:
    return Cue(data("cues")[name])


@cache
def data(name: str) -> dict[str, Any]:
    return shipped_toml(f"answers/{name}.toml")


def blanked(text: str, spans: list[Span]) -> str:
    letters = list(text)
    for start, end in spans:
        letters[start:end] = BLANK * (end - start)
    return "".join(letters)


def _pattern(entry: str) -> str:
    first, *later = (
        re.escape(part) if has_chinese(part) else rf"{inflected(part)}(?![a-z])"
        for part in entry.split(" … ")
    )
    ahead = "".join(rf"(?={_LATER}(?<![a-z])({part}))" for part in later)
    return (first + ahead).replace(r"\#", r"\d+\s?")
