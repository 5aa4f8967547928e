"""An inverted index: for each keyword, the rows that hold it and how often."""

from array import array
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from plantclinic.search.keywords import Keywords

Rows = NDArray[np.int32]
Mask = NDArray[np.bool_]
_MOST = np.iinfo(np.uint8).max


class Postings(NamedTuple):
    keywords: NDArray[np.uint32]
    """Sorted, once for each row that holds it."""
    rows: Rows
    counts: NDArray[np.uint8]
    lengths: NDArray[np.int32]
    """Of each row."""

    @classmethod
    def of(cls, texts: Iterable[Keywords]) -> Self:
        keywords, counts, sizes, lengths = array("I"), array("i"), array("i"), array("i")
        for text in texts:
            keywords.extend(text)
            counts.extend(text.values())
            sizes.append(len(text))
            lengths.append(text.total())
        rows = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        capped = np.minimum(counts, _MOST).astype(np.uint8)
        return cls(np.array(keywords, np.uint32), rows, capped, np.array(lengths, np.int32))._sorted()

    def holding(self, keyword: int) -> tuple[Rows, NDArray[np.uint8]]:
        """The rows in their order, and its count in each."""
        sought = np.uint32(keyword)
        found = slice(self.keywords.searchsorted(sought), self.keywords.searchsorted(sought, "right"))
        return self.rows[found], self.counts[found]

    def holding_all(self, keywords: Keywords) -> Mask:
        """No row holds all of none."""
        held = np.zeros(len(self.lengths), np.int32)
        for keyword in keywords:
            held[self.holding(keyword)[0]] += 1
        return np.asarray(held == max(1, len(keywords)))

    def only(self, kept: Mask) -> Self:
        """The rows that remain are numbered anew."""
        if kept.all():
            return self
        numbers, chosen = np.cumsum(kept, dtype=np.int32) - 1, kept[self.rows]
        return type(self)(
            self.keywords[chosen], numbers[self.rows[chosen]], self.counts[chosen], self.lengths[kept]
        )

    def followed_by(self, added: "Postings") -> Self:
        if not len(self.lengths):
            return type(self)(*added)
        at = self.keywords.searchsorted(added.keywords, "right")
        return type(self)(
            np.insert(self.keywords, at, added.keywords),
            np.insert(self.rows, at, added.rows + len(self.lengths)),
            np.insert(self.counts, at, added.counts),
            np.concatenate([self.lengths, added.lengths]),
        )

    def _sorted(self) -> Self:
        order = np.argsort(self.keywords, kind="stable")
        return type(self)(self.keywords[order], self.rows[order], self.counts[order], self.lengths)
