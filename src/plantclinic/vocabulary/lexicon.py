"""Looks up the wordings of actives and brands, as listed or misspelt."""

from collections.abc import Iterable
from functools import lru_cache

from plantclinic.vocabulary.misspellings import Speller, Spelling
from plantclinic.vocabulary.wordings import Wording

_WORDS_REMEMBERED = 1 << 17


class Lexicon:
    def __init__(self, wordings: Iterable[Wording]) -> None:
        """Of two wordings with the same letters, the later holds."""
        self._wordings = {"".join(wording.tokens): wording for wording in wordings}
        self._openings = {joined[:length] for joined in self._wordings for length in range(1, len(joined))}
        self._words = {token for wording in self._wordings.values() for token in wording.tokens}
        self._speller = Speller(
            {
                joined: Spelling(wording.actives, wording.tolerance)
                for joined, wording in self._wordings.items()
                if joined.isascii() and (wording.actives or wording.is_rival)
            }
        )
        self.guess = lru_cache(_WORDS_REMEMBERED)(self._guess)
        self.may_start = lru_cache(_WORDS_REMEMBERED)(self._may_start)
        self.may_continue_misspelt = lru_cache(_WORDS_REMEMBERED)(self._speller.may_begin)

    def find(self, joined: str) -> Wording | None:
        return self._wordings.get(joined)

    def has_word(self, word: str) -> bool:
        return word in self._words

    def continues(self, joined: str) -> bool:
        return joined in self._openings

    def _guess(self, joined: str) -> tuple[Wording, float] | None:
        """With its distance."""
        guess = None if joined in self._wordings else self._speller.guess(joined)
        return (self._wordings[guess.name], guess.distance) if guess else None

    def _may_start(self, word: str) -> bool:
        if word in self._wordings or word in self._openings:
            return True
        return (
            word.isascii() and word.isalpha() and bool(self.may_continue_misspelt(word) or self.guess(word))
        )
