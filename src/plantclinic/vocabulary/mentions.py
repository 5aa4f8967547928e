"""Finds the actives that a free text names. A wrong active is worse than none, so doubt reads as none."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from plantclinic.vocabulary.lexicon import Lexicon
from plantclinic.vocabulary.lookup import Vocabulary
from plantclinic.vocabulary.matching import Match, find_matches
from plantclinic.vocabulary.wordings import all_wordings

How = Literal["name", "misspelling", "trade_name"]


@dataclass(frozen=True)
class Mention:
    written: str
    actives: tuple[str, ...]
    how: How
    """A misspelt brand is a `trade_name`."""
    negated: bool = False


class ActiveFinder:
    """Its patterns are slow to compile and most commands never use them, so they are imported late."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        # Advisers paste the same few answers over and over.
        self._mentions = lru_cache(maxsize=1 << 16)(self._read)

    def mentions(self, text: str) -> list[Mention]:
        """In the order of the text, with those that it advises against."""
        return list(self._mentions(text))

    def actives_in(self, text: str) -> tuple[str, ...]:
        """Canonical names, sorted and distinct, without those that the text only advises against."""
        advised = (mention for mention in self._mentions(text) if not mention.negated)
        return tuple(sorted({name for mention in advised for name in mention.actives}))

    def unread(self, prescription: str) -> list[str]:
        """What it names besides known actives, without doses, formulations or instructions."""
        from plantclinic.vocabulary.leftovers import leftover_names

        read = ((match.start, match.end) for match in self._matches(prescription))
        return leftover_names(prescription, read)

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(all_wordings(self._vocabulary.actives(), self._vocabulary.trade_names()))

    def _matches(self, text: str) -> list[Match]:
        from plantclinic.vocabulary.context import plausible

        return plausible(text, find_matches(text, self._lexicon))

    def _read(self, text: str) -> tuple[Mention, ...]:
        from plantclinic.vocabulary.negation import negated

        matches = self._matches(text)
        return tuple(
            Mention(text[match.start : match.end], match.wording.actives, _how(match), is_negated)
            for match, is_negated in zip(matches, negated(text, matches), strict=True)
        )


def _how(match: Match) -> How:
    if match.wording.is_brand:
        return "trade_name"
    return "misspelling" if match.misspelt else "name"
