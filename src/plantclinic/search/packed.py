"""Unit vectors in 8 bits, and their products with a query."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from plantclinic.models.runtime import cores
from plantclinic.search.arrays import Floats

_LEVELS = 127
_VALUES_AT_ONCE = 1 << 18
"""So many stay in the processor's cache, and are too few for OpenBLAS to wake threads that then spin."""
_VALUES_A_THREAD = 1 << 21


class Packed(NamedTuple):
    levels: NDArray[np.int8]
    steps: Floats

    @classmethod
    def of(cls, vectors: Floats) -> Self:
        """A cosine is then off by about 0.0004."""
        steps = np.abs(vectors).max(axis=1, initial=1e-12) / _LEVELS
        return cls(np.rint(vectors / steps[:, None]).astype(np.int8), steps.astype(np.float32))

    @classmethod
    def of_directions(cls, levels: NDArray[np.int8]) -> Self:
        """The rows as they are, scaled to length one."""
        squares = [np.einsum("ij,ij->i", block, block) for _, block in _widened(levels)]
        return cls(levels, 1 / (np.sqrt(np.concatenate(squares)) + 1e-9))

    @classmethod
    def joined(cls, parts: Sequence["Packed"]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def only(self, kept: NDArray[np.bool_]) -> Self:
        return type(self)(self.levels[kept], self.steps[kept])

    def highest_products(self, queries: Floats) -> Floats:
        """Of each vector, with any row of `queries`."""
        parts = np.array_split(self.levels, max(1, min(cores(), self.levels.size // _VALUES_A_THREAD)))
        with ThreadPoolExecutor(len(parts)) as pool:
            others = [pool.submit(_highest_products, part, queries) for part in parts[1:]]
            products = [_highest_products(parts[0], queries), *(each.result() for each in others)]
        return np.asarray(np.concatenate(products) * self.steps)


def _highest_products(levels: NDArray[np.int8], queries: Floats) -> Floats:
    products = np.empty((len(queries), len(levels), 1), np.float32)
    for rows, block in _widened(levels):
        np.matmul(block, queries[:, :, None], out=products[:, rows])
    return np.asarray(products.max(axis=0)[:, 0])


def _widened(levels: NDArray[np.int8]) -> Iterator[tuple[slice, Floats]]:
    size = max(1, _VALUES_AT_ONCE // levels.shape[1])
    for start in range(0, len(levels), size):
        yield slice(start, start + size), levels[start : start + size].astype(np.float32)
