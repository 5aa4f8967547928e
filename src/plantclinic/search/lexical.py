"""Cosines between a query and many texts, over weighted terms."""

from array import array
from collections.abc import Callable, Collection, Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from plantclinic.search.arrays import Floats
from plantclinic.search.terms import SPACE

TermsOf = Callable[[str], Collection[int]]
SMALL_PART = 2000
"""New texts are kept apart from the rest until there are this many, so that adding one copies little."""


class TermIndex:
    """Which terms each text has. Texts are numbered in the order in which they were added.

    A part never changes, so a shallow copy can be added to while the original serves.
    """

    def __init__(self, terms_of: TermsOf) -> None:
        self.terms_of = terms_of
        self.parts: tuple[sparse.csc_array, ...] = (sparse.csc_array((0, SPACE), dtype=np.float32),)

    @property
    def matrix(self) -> sparse.csc_array:
        return self.parts[0] if len(self.parts) == 1 else sparse.vstack(self.parts, format="csc")

    def add(self, texts: Iterable[str]) -> None:
        if (added := term_rows(self.terms_of, texts)).shape[0]:
            bulk, *recent = self.parts
            self.parts = bulk, sparse.vstack([*recent, added.tocsc()], format="csc")
            if self.parts[1].shape[0] > min(SMALL_PART, bulk.shape[0]):
                self.parts = (self.matrix,)

    def restore(self, texts: int, rows: NDArray[np.int32], ends: NDArray[np.int32]) -> None:
        self.parts = (sparse.csc_array((np.ones(len(rows), np.float32), rows, ends), (texts, SPACE)),)

    def rarity(self) -> Floats:
        """Each term's inverse document frequency."""
        matrix = self.matrix
        return np.asarray(1 + np.log((1 + matrix.shape[0]) / (1 + np.diff(matrix.indptr))), np.float32)


class _Part:
    def __init__(self, matrix: sparse.csc_array, squares: Floats) -> None:
        self.matrix = matrix
        self.lengths = np.sqrt(matrix @ squares).clip(min=1e-9)

    @cached_property
    def by_text(self) -> sparse.csr_array:
        return self.matrix.astype(bool).tocsr()


class WeightedIndex:
    """The index as it stands now, under one weight for each term."""

    def __init__(self, index: TermIndex, weights: Floats, earlier: "WeightedIndex | None" = None) -> None:
        """What `earlier` worked out for the same parts and weights is used again."""
        self._terms_of, self._weights = index.terms_of, weights
        self._squares = np.square(weights)
        known = earlier._parts if earlier and earlier._weights is weights else []
        reused = {id(part.matrix): part for part in known}
        self._parts: list[_Part] = [
            reused.get(id(each)) or _Part(each, self._squares) for each in index.parts
        ]

    def cosines(self, query: str) -> Floats:
        terms = sorted(self._terms_of(query))
        squares = self._squares[terms]
        length = max(float(np.sqrt(squares.sum())), 1e-9)
        return np.concatenate(
            [part.matrix[:, terms] @ squares / (part.lengths * length) for part in self._parts]
        )

    def mutual_cosines(self, query: str, texts: NDArray[np.int32]) -> Floats:
        """Between each two of the query, which comes first, and a few of the texts."""
        chosen, order, first = [term_rows(self._terms_of, [query])], [np.array([-1])], 0
        for part in self._parts:
            [held] = np.nonzero((first <= texts) & (texts < first + len(part.lengths)))
            chosen.append(part.by_text[texts[held] - first])
            order.append(held)
            first += len(part.lengths)
        rows = sparse.vstack(chosen, format="csr")[np.argsort(np.concatenate(order))]
        return mutual_cosines(rows, self._weights)


def term_rows(terms_of: TermsOf, texts: Iterable[str]) -> sparse.csr_array:
    terms, ends = array("i"), array("i", [0])
    for text in texts:
        terms.extend(terms_of(text))
        ends.append(len(terms))
    return sparse.csr_array((np.ones(len(terms), np.float32), terms, ends), (len(ends) - 1, SPACE))


def unit_rows(rows: sparse.csr_array, weights: Floats) -> sparse.csr_array:
    """Weighted, of length one, and with only the columns that they use."""
    terms, columns = np.unique(rows.indices, return_inverse=True)
    values, owners = weights[rows.indices], np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
    lengths = np.sqrt(np.bincount(owners, np.square(values))).clip(min=1e-9).astype(np.float32)
    return sparse.csr_array((values / lengths[owners], columns, rows.indptr), (rows.shape[0], len(terms)))


def mutual_cosines(rows: sparse.csr_array, weights: Floats) -> Floats:
    units = unit_rows(rows, weights)
    return np.asarray((units @ units.T).toarray())
