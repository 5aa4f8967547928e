"""An inverted index: for each keyword, the rows that hold it and how often."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from plantclinic.search.keywords import Keywords

Rows = NDArray[np.int32]
Counts = NDArray[np.uint8]
Mask = NDArray[np.bool_]
_MOST = np.iinfo(np.uint8).max


class Lists(NamedTuple):
    """Each keyword's rows, one list after the other. A change copies them all."""

    keywords: NDArray[np.uint32]
    """Sorted and distinct."""
    edges: NDArray[np.int64]
    """Where each keyword's list starts, and where the last ends."""
    rows: Rows
    counts: Counts
    lengths: NDArray[np.int32]
    """Of each row."""

    @classmethod
    def of(cls, texts: Iterable[Keywords]) -> Self:
        keywords, counts, sizes, lengths = array("I"), array("B"), array("i"), array("i")
        for text in texts:
            keywords.extend(text)
            counts.frombytes(np.fromiter(text.values(), int).clip(max=_MOST).astype(np.uint8).tobytes())
            sizes.append(len(text))
            lengths.append(text.total())
        distinct, holders = np.unique(np.asarray(keywords, np.uint32), return_counts=True)
        order, rows = np.argsort(keywords, kind="stable"), np.arange(len(sizes), dtype=np.int32).repeat(sizes)
        lists = rows[order], np.asarray(counts, np.uint8)[order]
        return cls(distinct, _edges(holders), *lists, np.array(lengths, np.int32))

    def holding(self, keyword: int) -> tuple[Rows, Counts]:
        sought = np.uint32(keyword)
        first, last = self.keywords.searchsorted(sought), self.keywords.searchsorted(sought, "right")
        found = slice(self.edges[first], self.edges[last])
        return self.rows[found], self.counts[found]

    def only(self, kept: Mask) -> Self:
        """The rows that remain are numbered anew."""
        if kept.all():
            return self
        chosen = kept[self.rows]
        holders = np.diff(self.edges - np.flatnonzero(~chosen).searchsorted(self.edges))
        lists = _numbers(kept)[self.rows[chosen]], self.counts[chosen]
        return type(self)(
            self.keywords[holders > 0], _edges(holders[holders > 0]), *lists, self.lengths[kept]
        )

    def followed_by(self, added: "Lists") -> "Lists":
        if not (len(self.lengths) and len(added.lengths)):
            return self if len(self.lengths) else added
        keywords = np.union1d(self.keywords, added.keywords)
        before = (each.edges[each.keywords.searchsorted(keywords, "right")] for each in (self, added))
        at = self.edges[self.keywords.searchsorted(added.keywords, "right")].repeat(np.diff(added.edges))
        return Lists(
            keywords,
            np.concatenate([[0], np.add(*before)]),
            np.insert(self.rows, at, added.rows + len(self.lengths)),
            np.insert(self.counts, at, added.counts),
            np.concatenate([self.lengths, added.lengths]),
        )


@dataclass(frozen=True)
class Postings:
    """The bulk is left as it is until `merged`, so that a change costs little however large that is."""

    bulk: Lists
    kept: Mask
    """Of the bulk's rows."""
    recent: Lists

    @classmethod
    def of(cls, bulk: Lists) -> Self:
        return cls(bulk, np.ones(len(bulk.lengths), np.bool_), Lists.of([]))

    @cached_property
    def lengths(self) -> NDArray[np.int32]:
        return np.concatenate([self.bulk.lengths[self.kept], self.recent.lengths])

    def holding(self, keyword: int) -> tuple[Rows, Counts]:
        """The rows in their order, and its count in each."""
        rows, counts = self.bulk.holding(keyword)
        if (remaining := len(self.lengths) - len(self.recent.lengths)) < len(self.kept):
            chosen = self.kept[rows]
            rows, counts = self._numbers[rows[chosen]], counts[chosen]
        if not len(self.recent.lengths):
            return rows, counts
        later_rows, later_counts = self.recent.holding(keyword)
        return np.concatenate([rows, later_rows + remaining]), np.concatenate([counts, later_counts])

    def holding_all(self, keywords: Keywords) -> Mask:
        """No row holds all of none."""
        held = np.zeros(len(self.lengths), np.int32)
        for keyword in keywords:
            held[self.holding(keyword)[0]] += 1
        return np.asarray(held == max(1, len(keywords)))

    def changed(self, kept: Mask, added: Lists) -> Self:
        """The rows that remain are numbered anew, and the added ones follow."""
        of_bulk, remaining = self.kept.copy(), len(self.lengths) - len(self.recent.lengths)
        of_bulk[self.kept] = kept[:remaining]
        return type(self)(self.bulk, of_bulk, self.recent.only(kept[remaining:]).followed_by(added))

    def merged(self) -> Lists:
        return self.bulk.only(self.kept).followed_by(self.recent)

    @cached_property
    def _numbers(self) -> Rows:
        return _numbers(self.kept)


def _numbers(kept: Mask) -> Rows:
    return np.cumsum(kept, dtype=np.int32) - 1


def _edges(holders: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(holders)]).astype(np.int64)
