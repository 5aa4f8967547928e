"""The word lists in data/graph, as patterns for flat text."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from plantclinic.knowledge.graph.text import HAN, flat
from plantclinic.shipped import shipped_toml
from plantclinic.vocabulary.spelling import has_chinese

_LISTS = ("titles", "cues", "management")
_LATIN = re.compile("[a-z]{2}")
_HAN = re.compile(f"[{HAN}]")
_NOTHING = "(?!)"


@cache
def data(name: str) -> dict[str, Any]:
    return shipped_toml(f"graph/{name}.toml")


class Words:
    """A Latin-script entry matches whole words, also in the plural. A `*` stands for any letters."""

    def __init__(self, entries: Sequence[str]) -> None:
        longest_first = sorted(map(flat, entries), key=len, reverse=True)
        self.chinese = "|".join(re.escape(each) for each in longest_first if has_chinese(each)) or _NOTHING
        self.latin = "|".join(inflected(each) for each in longest_first if not has_chinese(each)) or _NOTHING
        self._chinese = re.compile(self.chinese)
        self._latin = re.compile(rf"\b(?:{self.latin})\b")

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        if not text.isascii() and _HAN.search(text):
            yield from self._chinese.finditer(text)
        if _LATIN.search(text):
            yield from self._latin.finditer(text)

    def search(self, text: str) -> re.Match[str] | None:
        return next(self.finditer(text), None)

    def match(self, text: str, position: int = 0) -> re.Match[str] | None:
        return self._chinese.match(text, position) or self._latin.match(text, position)

    def ending(self, text: str) -> str:
        """The longest entry that a short text ends with."""
        found = (self.match(text, start) for start in range(max(0, len(text) - 40), len(text)))
        return next((each[0] for each in found if each and each.end() == len(text)), "")

    def count(self, text: str) -> int:
        return sum(1 for _ in self.finditer(text))

    def __contains__(self, text: str) -> bool:
        return bool(self._chinese.fullmatch(text) or self._latin.fullmatch(text))


@cache
def words(*names: str) -> Words:
    """Several lists make one."""
    lists = {name: entries for file in _LISTS for name, entries in data(file).items()}
    return Words([entry for name in names for entry in entries_of(lists[name])])


def entries_of(listed: str) -> list[str]:
    return [entry.strip() for entry in re.split("[,\n]", listed) if entry.strip()]


def inflected(entry: str) -> str:
    if entry.startswith("*"):
        return rf"\w*{inflected(entry[1:])}"
    pattern = re.escape(entry.removesuffix("*")).replace(r"\ ", r"[\s-]+")
    if entry.endswith("*"):
        return rf"{pattern}\w*"
    if len(entry) < 3:
        return pattern
    return rf"{pattern[:-1]}(?:ys?|ies)" if entry.endswith("y") else rf"{pattern}(?:e?s)?"
