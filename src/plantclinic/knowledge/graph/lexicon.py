"""Finds listed names in a text, the longest first, in time that is linear in the text."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise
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
        """Most texts hold no name, so where its tokens lie is looked up only once their stems spell one."""
        stems, free = [*map(stem, TOKEN.findall(flat_text))], 0
        spans = cache(lambda: [token.span() for token in TOKEN.finditer(flat_text)])
        for first in [place for place, each in enumerate(stems) if each in self._beginnings]:
            for last, name in reversed(self._spelt(stems, first)) if first >= free else ():
                run = spans()[first : last + 1]
                if all(_is_joined(flat_text, end, start) for (_, end), (start, _) in pairwise(run)):
                    free = last + 1
                    yield run[0][0], run[-1][1], self._values[name]
                    break

    def _spelt(self, stems: list[str], first: int) -> list[tuple[int, str]]:
        """Each name that starts there, with its last token."""
        name, found = "", []
        for last in range(first, len(stems)):
            if (name := name + stems[last]) not in self._beginnings:
                break
            if name in self._values:
                found.append((last, name))
        return found
