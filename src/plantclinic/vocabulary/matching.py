"""Finds the lexicon's wordings in a text, and chooses among those that overlap."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from plantclinic.vocabulary.lexicon import Lexicon
from plantclinic.vocabulary.tokens import Token, run_on, tokenize
from plantclinic.vocabulary.wordings import Wording

# A shorter name must be spaced as it is listed: "car tap" is not cartap.
_SHORTEST_RESPACED = 8
_MOST_MISSPELT_WORDS = 3
_SHORTEST_PIECE = 2
_LONGEST_MISSPELLING = 40
_LETTERS_LOST_FOR_EACH_SLIP = 3
_LEAST_SLIP = 0.1
_FAR_FOR_EACH_LETTER = 0.15


class Match(NamedTuple):
    start: int
    end: int
    wording: Wording
    distance: float
    """Zero where it is written as listed."""

    @property
    def misspelt(self) -> bool:
        return self.distance > 0

    @property
    def needs_context(self) -> bool:
        is_far = self.distance > _FAR_FOR_EACH_LETTER * self.wording.length
        return self.wording.needs_context or is_far or (self.misspelt and self.wording.easily_imitated)


class _Candidate(NamedTuple):
    last: int
    """The place of its last token."""
    wording: Wording
    distance: float

    @property
    def weight(self) -> float:
        """Less a half, so that one long name outweighs two short ones on the same letters."""
        return self.wording.length - _LETTERS_LOST_FOR_EACH_SLIP * self.distance - 0.5


def find_matches(text: str, lexicon: Lexicon) -> list[Match]:
    """The reading that explains most letters: "chlorpyrifos methyl demeton" has no chlorpyrifos-methyl."""
    tokens = tokenize(text)
    explained = [0.0] * (len(tokens) + 1)
    chosen: dict[int, _Candidate] = {}
    for first in reversed(range(len(tokens))):
        explained[first] = explained[first + 1]
        if not lexicon.may_start(tokens[first].folded):
            continue
        for candidate in chain(
            _as_listed(text, tokens, first, lexicon), _misspelt(text, tokens, first, lexicon)
        ):
            if (weight := candidate.weight + explained[candidate.last + 1]) > explained[first]:
                explained[first], chosen[first] = weight, candidate
    matches = []
    free = 0
    for first, (last, wording, distance) in reversed(chosen.items()):
        if first >= free:
            matches.append(Match(tokens[first].start, tokens[last].end, wording, distance))
            free = last + 1
    return matches


def _as_listed(text: str, tokens: list[Token], first: int, lexicon: Lexicon) -> Iterator[_Candidate]:
    joined = ""
    for last in range(first, len(tokens)):
        joined += tokens[last].folded
        wording = lexicon.find(joined)
        if wording and _is_spaced_like(wording, text, tokens[first : last + 1]):
            yield _Candidate(last, wording, 0)
        if not lexicon.continues(joined):
            return


def _is_spaced_like(wording: Wording, text: str, tokens: list[Token]) -> bool:
    unbroken = all(run_on(text, *pair) for pair in pairwise(tokens))
    if wording.tokens == tuple(token.folded for token in tokens):
        return unbroken or wording.punctuated
    return unbroken and (len(tokens) == 1 or wording.length >= _SHORTEST_RESPACED)


def _misspelt(text: str, tokens: list[Token], first: int, lexicon: Lexicon) -> Iterator[_Candidate]:
    if len(tokens[first].folded) <= _SHORTEST_PIECE:
        return
    joined = ""
    for last in range(first, min(first + _MOST_MISSPELT_WORDS, len(tokens))):
        piece = tokens[last].folded
        joined += piece
        if not _may_be_misspelt(piece) or len(joined) > _LONGEST_MISSPELLING:
            return
        if last > first and not run_on(text, tokens[last - 1], tokens[last]):
            return
        if len(piece) == _SHORTEST_PIECE and not lexicon.has_word(piece):
            return
        if guess := lexicon.guess(joined):
            wording, distance = guess
            if last == first or _may_be_split(wording, distance, tokens[first : last + 1]):
                yield _Candidate(last, wording, distance + _LEAST_SLIP)
        if not lexicon.may_continue_misspelt(joined):
            return


def _may_be_misspelt(piece: str) -> bool:
    return len(piece) >= _SHORTEST_PIECE and piece.isascii() and piece.isalpha()


def _may_be_split(wording: Wording, distance: float, pieces: list[Token]) -> bool:
    """Two ordinary words soon sound like some name, so a name that is one word must be long, and close."""
    if any(len(piece.folded) == _SHORTEST_PIECE and piece.folded not in wording.tokens for piece in pieces):
        return False
    if len(wording.tokens) > 1:
        return True
    return len(wording.tokens[0]) >= _SHORTEST_RESPACED and distance <= wording.tolerance / 2
