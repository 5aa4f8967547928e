"""What a name means, and the word lists that say so."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from plantclinic.shipped import shipped_toml
from plantclinic.vocabulary.spelling import has_chinese, key, words

_AND = re.compile("[&＆/]")


class Sense(NamedTuple):
    name: str
    """Canonical where it is known, and otherwise its spelling."""
    within: frozenset[str] = frozenset()
    """All that hold it: a kind's crop and that crop's groups, or a species' classes."""
    known: bool = True
    partly: bool = False
    """A qualifier leaves only a part of it, as "transplanted" or "larvae" does."""
    whole_class: bool = True
    """False where a class's word may stand for one species, as in "cabbage caterpillar"."""
    spelt: str = ""
    """The spelling of a crop's name, without its qualifiers."""

    def is_related(self, other: "Sense") -> bool:
        return self.name == other.name or self.name in other.within or other.name in self.within


@lru_cache(maxsize=1 << 15)
def spelling(name: str) -> str:
    return key(_AND.sub(" and ", name))


@cache
def word_lists(name: str) -> dict[str, Any]:
    return shipped_toml(f"vocabulary/{name}.toml")


def by_spelling(names: Mapping[str, Iterable[str]]) -> dict[str, str]:
    return {spelling(name): canonical for canonical, others in names.items() for name in (canonical, *others)}


def ends(name: str) -> Iterator[tuple[str, str, bool]]:
    """Each start and end of a name, longest first, with the rest and whether it is the start. English is cut
    between words, and Chinese between characters."""
    units = [unit for word in words(_AND.sub(" and ", name)) for unit in _units(word)]
    for length in range(len(units) - 1, 0, -1):
        yield "".join(units[:length]), " ".join(units[length:]), True
        yield "".join(units[-length:]), " ".join(units[:-length]), False


def _units(word: str) -> Iterable[str]:
    return word if has_chinese(word) else (word,)


class Qualifiers:
    """Words that may stand before or after a name. Some leave it whole, and some only a part of it."""

    def __init__(self, lists: Mapping[str, list[str]]) -> None:
        self._narrows = {
            (spelling(word), place == "before"): narrows
            for effect, narrows in (("neutral", False), ("narrowing", True))
            for place in ("before", "after")
            for word in lists[f"{effect}_{place}"]
        }

    def narrows(self, end: str, is_start: bool) -> bool | None:
        """None where it is no qualifier."""
        return self._narrows.get((end, is_start))

    def alone(self, word: str) -> bool | None:
        before = self.narrows(spelling(word), True)
        return self.narrows(spelling(word), False) if before is None else before
