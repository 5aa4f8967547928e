"""The keyword channel: BM25 over whole documents and over their chunks."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from plantclinic.knowledge.retrieval.catalogue import Catalogue, Scores
from plantclinic.search.arrays import Floats
from plantclinic.search.keywords import CHINESE, Keywords
from plantclinic.search.postings import Mask

_DOCUMENT_K1, DOCUMENT_B, TITLE_COUNT = 4.0, 0.6, 3
"""A name that comes ten times in a document says more than one that comes twice, so k1 is high."""
CHUNK_K1, CHUNK_B = 1.2, 0.75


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
        self._is_chinese = catalogue.languages == "zh"

    def scores(self, query: Keywords) -> Scores:
        catalogue = self.catalogue
        (documents, chunks), titled = catalogue.no_scores(), catalogue.no_scores().documents
        for keyword, repeats in query.items():
            rows, counts = catalogue.texts.holding(keyword)
            in_documents = np.bincount(catalogue.owners[rows], counts, len(documents)).astype(np.float32)
            title_rows, _ = catalogue.titles.holding(keyword)
            in_documents[title_rows] += TITLE_COUNT
            holders = np.flatnonzero(in_documents)
            weight = math.sqrt(repeats) * self._rarity(keyword, len(holders))
            documents[holders] += weight * _saturated(
                in_documents[holders], _DOCUMENT_K1, self._sizes[0][holders]
            )
            # A title is of every chunk alike, so that the rest of the query chooses among them.
            titled[title_rows] += weight * _saturated(TITLE_COUNT, CHUNK_K1, 1)
            others = ~np.isin(catalogue.owners[rows], title_rows)
            rows, counts = rows[others], counts[others]
            chunks[rows] += weight * _saturated(counts, CHUNK_K1, self._sizes[1][rows])
        return Scores(documents + catalogue.best_of_each(chunks) + titled, chunks)

    def _rarity(self, keyword: int, holders: int) -> float:
        chinese = int(self._is_chinese.sum())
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
