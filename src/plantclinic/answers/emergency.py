"""Notices that someone may be poisoned, by rules alone. A miss is far worse than a false alarm."""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from typing import Any

from plantclinic.answers.lines import Line
from plantclinic.shipped import shipped_toml
from plantclinic.vocabulary import ActiveFinder, Vocabulary, fold
from plantclinic.wording import Wording

_STEPS = ("label", "swallowed", "eyes", "skin", "breathed", "animal")
_BAR = re.compile(r"\s+\|\s+")
_REFERENCE = re.compile(r"<(\w+)>")
_WORD = re.compile(r"[a-z]+")
_OVERLONG = re.compile(r"([a-z\d]{24})[a-z\d]+")
_LAST_ASIDE = re.compile(r"\([^()]*\)$")
# Not \b, which finds no edge beside a digit.
_EDGE = r"(?!(?<=[a-z])[a-z])"
_SHORTEST_MISSPELT, _LETTERS_FOR_TWO_SLIPS = 6, 11
_REACH = 60


class Emergencies:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._finder = ActiveFinder(vocabulary)

    def is_emergency(self, question: str) -> bool:
        text = _plain(question)
        if _says("self_harm", text):
            return True
        text = _pattern("innocent").sub("~", self._unnamed(text))
        return _says("setting", text) and (
            any(any(_told(rule, text)) for rule in ("intent", "befallen", "ill"))
            or any(not _befalls_a_pest(match) for match in _told("taken", text))
            or _has_bystander(text)
        )

    def _unnamed(self, text: str) -> str:
        """With one word for every active and brand."""
        named = {mention.written for mention in self._finder.mentions(text)}
        for written in sorted(named, key=len, reverse=True):
            text = text.replace(written, "pesticide")
        return _WORD.sub(lambda word: "brandname" if word[0] in self._brands else word[0], text)

    @cached_property
    def _brands(self) -> frozenset[str]:
        """Those that the finder reads only beside a dose, or not at all."""
        return frozenset(fold(brand.name) for brand in self._vocabulary.trade_names())


def emergency_lines(question: str, wording: Wording) -> list[Line]:
    """One who may mean to harm themselves is spoken to first."""
    text = _plain(question)
    opening = ("care", "if_taken") if _says("self_harm", text) or _says("intent", text) else ("call",)
    return [
        *(Line(wording.text(f"emergency_{code}")) for code in opening),
        *(Line(wording.text(f"emergency_{code}"), style="item") for code in _STEPS),
        Line(wording.text("emergency_source")),
    ]


def _says(rule: str, text: str) -> bool:
    return _pattern(rule).search(text) is not None


def _told(rule: str, text: str) -> Iterator[re.Match[str]]:
    """Without what is only to be avoided."""
    return (match for match in _pattern(rule).finditer(text) if not _says("averted", _before(match)))


def _has_bystander(text: str) -> bool:
    """The loosest rule. The pesticide of an earlier turn, which comes in closing brackets, is not enough."""
    text = _LAST_ASIDE.sub("", text)
    return _says("setting", text) and _says("bystander", text) and not _says("precaution", text)


def _befalls_a_pest(match: re.Match[str]) -> bool:
    """By the last creature named before it. With none, it is the one who asks."""
    # Rat poison names no rat.
    before = _pattern("target").sub(" ", _pattern("pesticide").sub("~", _before(match)))
    pest, actor = (
        max((each.end() for each in _pattern(name).finditer(before)), default=0) for name in ("pest", "actor")
    )
    return pest > actor


def _before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - _REACH) : match.start()]


def _plain(question: str) -> str:
    """A long run of letters or digits is cut, as the rules would take quadratic time over it."""
    return _WORD.sub(lambda word: _respelt(word[0]), _OVERLONG.sub(r"\1", fold(question)))


@lru_cache(maxsize=1 << 14)
def _respelt(word: str) -> str:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    if len(word) < _SHORTEST_MISSPELT:
        return word
    slips = 1 + (len(word) >= _LETTERS_FOR_TWO_SLIPS)
    alike = [each for each in _data()["spellings"] if each[0] == word[0]]
    nearest = process.extractOne(word, alike, scorer=OSA.distance, score_cutoff=slips)
    return str(nearest[0]) if nearest else word


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(_expanded(name), re.ASCII)


def _expanded(name: str) -> str:
    written = _BAR.sub("|", (_data()["words"] | _data()["rules"])[name].strip())
    return f"{_EDGE}(?:{_REFERENCE.sub(lambda inner: _expanded(inner[1]), written)}){_EDGE}"


@cache
def _data() -> dict[str, Any]:
    return shipped_toml("scope/emergency.toml")
