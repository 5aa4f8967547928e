"""Finds listed names in a text, the longest first, in time that is linear in the text."""

import re
from collections.abc import Iterator, Mapping
from typing import Generic, TypeVar

from plantclinic.knowledge.graph.text import TOKEN, stem

T = TypeVar("T")
_GAP = " -\n'’·"
_LONGEST_GAP = 2


def runs(flat_text: str) -> list[tuple[int, int, str, bool]]:
    """Each token's place and stem, and whether a name may run on to it from the last."""
    found, last = [], -_LONGEST_GAP - 1
    for token in TOKEN.finditer(flat_text):
        start, end = token.span()
        found.append((start, end, stem(token[0]), _is_joined(flat_text, last, start)))
        last = end
    return found


def _is_joined(flat_text: str, last: int, start: int) -> bool:
    return start == last or (start - last <= _LONGEST_GAP and not flat_text[last:start].strip(_GAP))


class Lexicon(Generic[T]):
    def __init__(self, by_spelling: Mapping[str, T]) -> None:
        self._values = by_spelling
        self._beginnings = {name[:end] for name in by_spelling for end in range(1, len(name) + 1)}

    def find(self, flat_text: str) -> Iterator[tuple[int, int, T]]:
        tokens, free = [*TOKEN.finditer(flat_text)], 0
        for first, token in enumerate(tokens):
            may_begin = stem(token[0]) in self._beginnings and token.start() >= free
            if may_begin and (longest := self._longest(flat_text, tokens, first)):
                free, value = longest
                yield token.start(), free, value

    def _longest(self, flat_text: str, tokens: list[re.Match[str]], first: int) -> tuple[int, T] | None:
        name, longest, end = "", None, tokens[first].start()
        for place in range(first, len(tokens)):
            token = tokens[place]
            name += stem(token[0])
            if name not in self._beginnings or not _is_joined(flat_text, end, token.start()):
                break
            end = token.end()
            if name in self._values:
                longest = end, self._values[name]
        return longest
