"""Unit vectors in 8 bits, and their products with a query."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from plantclinic.models.runtime import integer_product
from plantclinic.search.arrays import Floats

_LEVELS = 127
_QUERY_LEVELS = 63
"""More would overflow on processors without VNNI."""


class Packed(NamedTuple):
    """A cosine is off by about 0.001. They take a quarter of the memory, and of the time to scan."""

    levels: NDArray[np.int8]
    """A column for each vector."""
    steps: Floats
    sums: NDArray[np.int32]
    """Of each column."""

    @classmethod
    def of(cls, vectors: Floats) -> Self:
        levels, steps = _rounded(vectors, _LEVELS)
        return cls(np.ascontiguousarray(levels.T), steps, levels.sum(axis=1, dtype=np.int32))

    @classmethod
    def joined(cls, parts: Sequence["Packed"]) -> Self:
        return cls(*(np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)))

    def only(self, kept: NDArray[np.bool_]) -> Self:
        return type(self)(*(array.compress(kept, axis=-1) for array in self))

    def highest_products(self, queries: Floats) -> Floats:
        """Of each vector, with any row of `queries`. The runtime is fastest with one unsigned row."""
        levels, steps = _rounded(queries, _QUERY_LEVELS)
        raised, excess = (levels + _QUERY_LEVELS).astype(np.uint8), _QUERY_LEVELS * self.sums
        products = [
            (integer_product(row, self.levels) - excess).astype(np.float32) * step
            for row, step in zip(raised, steps, strict=True)
        ]
        return np.asarray(np.max(products, axis=0) * self.steps)


def _rounded(rows: Floats, most: int) -> tuple[NDArray[np.int8], Floats]:
    steps = np.abs(rows).max(axis=1, initial=1e-12) / most
    return np.rint(rows / steps[:, None]).astype(np.int8), steps.astype(np.float32)
