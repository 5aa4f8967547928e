"""The keyword channel: BM25 over whole documents and over their chunks."""

import math
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plantclinic.knowledge.retrieval.catalogue import Catalogue, Scores
from plantclinic.search.arrays import Floats
from plantclinic.search.keywords import CHINESE, Keywords
from plantclinic.search.postings import Mask, Rows

_DOCUMENT_K1, DOCUMENT_B, TITLE_COUNT = 4.0, 0.6, 3
"""A name that comes ten times in a document says more than one that comes twice, so k1 is high."""
CHUNK_K1, CHUNK_B = 1.2, 0.75
_KEYWORDS_REMEMBERED = 4096
"""The common ones, which are most of a query's work, come again and again."""


class _Found(NamedTuple):
    """One keyword: the documents and chunks that hold it, with its saturated count in each."""

    rarity: float
    holders: NDArray[np.intp]
    in_holders: Floats
    titled: Rows
    chunks: Rows
    in_chunks: Floats


class LocalKeywords:
    """The catalogue has all that it needs."""

    _last: "Bm25 | None" = None

    def is_behind(self, catalogue: Catalogue) -> bool:
        return False

    def catch_up(self, catalogue: Catalogue) -> None:
        pass

    def scores(self, catalogue: Catalogue, query: Keywords, allowed: Mask) -> Scores:
        if (bm25 := self._last) is None or bm25.catalogue is not catalogue:
            bm25 = self._last = Bm25(catalogue)
        return bm25.scores(query)


class Bm25:
    """Chinese and other documents have lengths and rarities of their own, so that neither skews the other."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self._is_chinese = catalogue.written_in("zh")
        self._chinese_documents = int(self._is_chinese.sum())
        self._found = lru_cache(_KEYWORDS_REMEMBERED)(self._find)

    def scores(self, query: Keywords) -> Scores:
        catalogue = self.catalogue
        (documents, chunks), titled = catalogue.no_scores(), catalogue.no_scores().documents
        in_title = _saturated(TITLE_COUNT, CHUNK_K1, 1)
        for keyword, repeats in query.items():
            found = self._found(keyword)
            weight = math.sqrt(repeats) * found.rarity
            np.add.at(documents, found.holders, weight * found.in_holders)
            # A title is of every chunk alike, so that the rest of the query chooses among them.
            titled[found.titled] += weight * in_title
            np.add.at(chunks, found.chunks, weight * found.in_chunks)
        return Scores(documents + catalogue.best_of_each(chunks) + titled, chunks)

    def _find(self, keyword: int) -> _Found:
        catalogue, size = self.catalogue, len(self.catalogue.entries)
        (rows, counts), (titled, _) = catalogue.texts.holding(keyword), catalogue.titles.holding(keyword)
        owners, is_titled = catalogue.owners[rows], np.zeros(size, np.bool_)
        is_titled[titled] = True
        in_documents = (np.bincount(owners, counts, size) + TITLE_COUNT * is_titled).astype(np.float32)
        holders, others = np.flatnonzero(in_documents), ~is_titled[owners]
        in_holders = _saturated(in_documents[holders], _DOCUMENT_K1, self._sizes[0][holders])
        in_chunks = _saturated(counts[others], CHUNK_K1, self._sizes[1][rows[others]])
        return _Found(
            self._rarity(keyword, len(holders)), holders, in_holders, titled, rows[others], in_chunks
        )

    def _rarity(self, keyword: int, holders: int) -> float:
        chinese = self._chinese_documents
        among = max(holders, chinese if keyword & CHINESE else len(self._is_chinese) - chinese)
        return math.log(1 + (among - holders + 0.5) / (holders + 0.5))

    @cached_property
    def _sizes(self) -> tuple[Floats, Floats]:
        catalogue, lengths = self.catalogue, self.catalogue.texts.lengths
        of_documents = np.bincount(catalogue.owners, lengths, len(catalogue.entries))
        return (
            _relative(of_documents, self._is_chinese, DOCUMENT_B),
            _relative(lengths, self._is_chinese[catalogue.owners], CHUNK_B),
        )


def _relative(lengths: NDArray[np.number], groups: NDArray[np.bool_], b: float) -> Floats:
    means = (1 + np.bincount(groups, lengths, 2)) / np.bincount(groups, minlength=2).clip(min=1)
    return np.asarray(1 - b + b * lengths / means[groups.astype(np.intp)], np.float32)


def _saturated(counts: NDArray[np.number] | int, k1: float, sizes: Floats | int) -> Floats:
    return np.asarray(counts * (k1 + 1) / (counts + k1 * sizes), np.float32)
