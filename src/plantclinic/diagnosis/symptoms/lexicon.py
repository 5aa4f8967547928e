"""The signs of data/symptoms, and the words for them.

A sign's id is in no user's language. Beside those that are listed, a colour and what bears it make one
("white powder"), and so do a mark and its place ("spots on fruit").
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Any, Literal, get_args

from plantclinic.diagnosis.symptoms.phrases import Phrase, first_phrase, phrases_in
from plantclinic.results.base import Language
from plantclinic.shipped import shipped_toml

Kind = Literal["part", "colour", "mark", "trait", "event"]
CUE = "cue:"
_SIGN_FILES = ("parts", "marks", "states", "pests")
_COLOUR_WEIGHT = 0.15
_COMPOUND_WEIGHT = 0.45
_COLOURED = {"en": "{colour} {bearer}", "zh": "{colour}{bearer}", "fr": "{bearer} ({colour})"}
_PLACED = {"en": "{mark} on the {part}", "zh": "{part}有{mark}", "fr": "{mark} ({part})"}


@dataclass(frozen=True)
class Sign:
    id: str
    kind: Kind
    weight: float
    """How much it tells: from near 0 for what most problems show, to 3 and more for a hallmark."""
    names: dict[Language, str]
    implies: tuple[str, ...] = ()
    questions: dict[Language, str] = field(default_factory=dict)
    is_listed: bool = True
    is_of_a_mark: bool = False
    """Its question takes for granted that there are marks."""


@dataclass(frozen=True)
class Words:
    meanings: dict[Phrase, tuple[str, ...]]
    """Signs, and cues with CUE before their names."""
    openings: frozenset[Phrase]


def read_data(name: str) -> dict[str, Any]:
    return shipped_toml(f"symptoms/{name}.toml")


@lru_cache(maxsize=8192)
def sign_of(id_: str) -> Sign | None:
    compound = _compound(id_)
    if id_ not in _entries():
        return compound
    kind, entry = _entries()[id_]
    names = {each: first_phrase(entry[each]) for each in get_args(Language) if each in entry}
    listed = Sign(id_, kind, entry.get("weight", _COLOUR_WEIGHT), names, tuple(entry.get("implies", ())))
    if compound:
        listed = replace(listed, names=compound.names | names, implies=compound.implies + listed.implies)
    questions = dict(zip(get_args(Language), entry.get("ask", ()), strict=False))
    return replace(listed, questions=questions, is_of_a_mark=entry.get("of_a_mark", False))


def sign(id_: str) -> Sign:
    if found := sign_of(id_):
        return found
    raise KeyError(id_)


def of_kind(kind: str, signs: Iterable[str]) -> frozenset[str]:
    return frozenset(each for each in signs if sign(each).kind == kind)


def listed_signs() -> list[Sign]:
    return [*map(sign, _entries())]


@lru_cache(maxsize=8192)
def implied(id_: str) -> frozenset[str]:
    """The sign itself, and all that follows from it."""
    return frozenset({id_}).union(*map(implied, (*sign(id_).implies, *_synonyms().get(id_, ()))))


def same_as(id_: str) -> tuple[str, ...]:
    """The listed signs that this one is a way of saying."""
    return tuple(_synonyms().get(id_, ()))


@cache
def combinations() -> list[tuple[frozenset[str], str]]:
    """Signs that make another when they meet in one sentence."""
    return [
        (frozenset(each), id_) for id_, (_, entry) in _entries().items() for each in entry.get("together", ())
    ]


@cache
def words(languages: tuple[Language, ...]) -> Words:
    cues = {CUE + name: entry for name, entry in read_data("cues").items()}
    meanings: dict[Phrase, dict[str, None]] = defaultdict(dict)
    for id_, entry in (cues | {id_: entry for id_, (_, entry) in _entries().items()}).items():
        for language in languages:
            for phrase in phrases_in(entry.get(language, ""), language):
                meanings[phrase][id_] = None
    plurals = {(*each[:-1], f"{each[-1]}s"): ids for each, ids in meanings.items() if each[-1].isascii()}
    known = {phrase: tuple(ids) for phrase, ids in (plurals | meanings).items()}
    return Words(known, frozenset(phrase[:end] for phrase in known for end in range(1, len(phrase))))


@cache
def _entries() -> dict[str, tuple[Kind, dict[str, Any]]]:
    tables = (table for name in _SIGN_FILES for table in read_data(name).items())
    return {id_: (kind, entry) for kind, entries in tables for id_, entry in entries.items()}  # type: ignore[misc]


@cache
def _synonyms() -> dict[str, list[str]]:
    synonyms = defaultdict(list)
    for id_, (_, entry) in _entries().items():
        for other in entry.get("from", ()):
            synonyms[other].append(id_)
    return dict(synonyms)


def _compound(id_: str) -> Sign | None:
    first, _, rest = id_.partition(" ")
    if _kind(first) == "colour" and _kind(rest) in ("part", "mark"):
        return _joined(id_, _COLOURED, colour=sign(first), bearer=sign(rest))
    mark, _, part = id_.partition(" on ")
    if (_kind(mark), _kind(part)) == ("mark", "part"):
        return _joined(id_, _PLACED, mark=sign(mark), part=sign(part))
    return None


def _joined(id_: str, patterns: dict[str, str], **halves: Sign) -> Sign:
    names = {
        language: patterns[language].format(**{role: half.names[language] for role, half in halves.items()})
        for language in get_args(Language)
    }
    implies = tuple(half.id for half in halves.values() if half.kind != "colour")
    return Sign(id_, "trait", _COMPOUND_WEIGHT, names, implies, is_listed=False)


def _kind(id_: str) -> Kind | None:
    return _entries()[id_][0] if id_ in _entries() else None
