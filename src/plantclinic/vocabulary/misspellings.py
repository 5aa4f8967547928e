"""Which name a misspelt word can only be. Names are mostly misspelt by ear, so they are compared by sound."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_SAME_SOUNDS = tuple(
    (re.compile(spelling), sound)
    for spelling, sound in (
        ("ph", "f"),
        ("(?<=[^aeiou])h", ""),
        ("c(?=[eiy])|[zj]", "s"),
        ("qu|[cq]", "k"),
        ("x", "ks"),
        ("w", "v"),
        ("y|ee", "i"),
        (r"(.)(?=\1)", ""),
        ("(?<=[^aeiou])e$", ""),
    )
)
_VOWELS = str.maketrans("", "", "aeiou")
_SAME_OPENINGS = str.maketrans("eiouvf", "aaaabp")
_SHORTEST_SOUND = 5
_MOST_EDITS = 4
_MOST_EDITS_TO_A_RIVAL = 6
_CLEAR_LEAD = 1.0
_CONSONANTS_TO_BEGIN = 3


class Spelling(NamedTuple, Generic[T]):
    meaning: T
    tolerance: float
    """The greatest distance at which it is still read; negative where it is never guessed."""


class Guess(NamedTuple, Generic[T]):
    name: str
    meaning: T
    distance: float


@lru_cache(maxsize=1 << 16)
def sound(word: str) -> str:
    for spelling, same in _SAME_SOUNDS:
        word = spelling.sub(same, word)
    return word


def distance(first: str, second: str) -> float:
    """Between two sounds. A wrong vowel counts a half and a wrong consonant one."""
    from rapidfuzz.distance import OSA

    consonants = OSA.distance(_consonants(first), _consonants(second))
    return (OSA.distance(first, second) + consonants) / 2


class Speller(Generic[T]):
    def __init__(self, spellings: Mapping[str, Spelling[T]]) -> None:
        self._spellings = spellings
        self._names = list(spellings)
        self._sounds = [sound(name) for name in spellings]
        self._by_opening: defaultdict[str, dict[str, float]] = defaultdict(dict)
        for name, heard in zip(self._names, self._sounds, strict=True):
            if (tolerance := spellings[name].tolerance) >= 0:
                tolerances = self._by_opening[_opening(heard)]
                tolerances[heard] = max(tolerance, tolerances.get(heard, 0))
        self._within_reach = lru_cache(1 << 11)(self._sounds_within_reach)
        self._beginnings = {
            start for sounds in self._by_opening.values() for heard in sounds for start in _beginnings(heard)
        }

    def may_begin(self, word: str) -> bool:
        """Whether a name that is split into words could start with this one."""
        return _consonants(sound(word))[:_CONSONANTS_TO_BEGIN] in self._beginnings

    def guess(self, word: str) -> Guess[T] | None:
        """The nearest name, unless one with another meaning is less than twice as far."""
        heard = sound(word)
        if len(heard) < _SHORTEST_SOUND or not self._has_candidate(heard):
            return None
        best, *others = self._nearest(heard)
        if best.distance > self._spellings[best.name].tolerance:
            return None
        if _opening(sound(best.name)) != _opening(heard):
            return None
        return None if any(self._contests(other, best) for other in others) else best

    def _contests(self, other: Guess[T], best: Guess[T]) -> bool:
        if other.meaning == best.meaning:
            return False
        if self._spellings[other.name].tolerance < 0:
            return other.distance <= best.distance
        return other.distance < best.distance + max(_CLEAR_LEAD, best.distance)

    def _has_candidate(self, heard: str) -> bool:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        edits = min(_MOST_EDITS, len(heard) // 3)
        sounds = self._within_reach(_opening(heard), len(heard), edits)
        if process.extractOne(heard, sounds, scorer=OSA.distance, score_cutoff=edits) is None:
            return False
        # Most of these are too far all the same, and need not then be compared with every rival.
        tolerances = self._by_opening[_opening(heard)]
        close = process.extract(
            heard,
            [*tolerances],
            scorer=OSA.distance,
            score_cutoff=min(_MOST_EDITS_TO_A_RIVAL, len(heard) // 2),
            limit=None,
        )
        return any(
            edits <= 2 * tolerances[other] and distance(heard, other) <= tolerances[other]
            for other, edits, _ in close
        )

    def _sounds_within_reach(self, opening: str, length: int, edits: int) -> list[str]:
        return [heard for heard in self._by_opening.get(opening, ()) if abs(len(heard) - length) <= edits]

    def _nearest(self, heard: str) -> list[Guess[T]]:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        edits = min(_MOST_EDITS_TO_A_RIVAL, len(heard) // 2)
        close = process.extract(heard, self._sounds, scorer=OSA.distance, score_cutoff=edits, limit=None)
        ranked = sorted((distance(heard, other), self._names[place]) for other, _, place in close)
        return [Guess(name, self._spellings[name].meaning, away) for away, name in ranked]


@lru_cache(maxsize=1 << 12)
def _consonants(heard: str) -> str:
    return heard.translate(_VOWELS)


def _beginnings(heard: str) -> set[str]:
    """The first consonants, also with the third dropped, as in "lamda"."""
    consonants = _consonants(heard)
    whole = {consonants[:length] for length in range(1, _CONSONANTS_TO_BEGIN + 1)}
    return whole | {consonants[:2] + consonants[3:4]}


def _opening(heard: str) -> str:
    return heard[:1].translate(_SAME_OPENINGS)
