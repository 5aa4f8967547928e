"""Unit vectors in 8 bits, and their products with a query."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from plantclinic.search.arrays import Floats
from plantclinic.search.postings import Mask

_LEVELS = 127
_VALUES_AT_ONCE = 1 << 18
"""So many stay in the processor's cache, and are too few for OpenBLAS to wake threads that then spin."""


class Packed(NamedTuple):
    """A cosine is off by about 0.0004, and the vectors take a quarter of the memory."""

    levels: NDArray[np.int8]
    steps: Floats

    @classmethod
    def of(cls, vectors: Floats) -> Self:
        steps = np.abs(vectors).max(axis=1, initial=1e-12) / _LEVELS
        return cls(np.rint(vectors / steps[:, None]).astype(np.int8), steps.astype(np.float32))

    @classmethod
    def joined(cls, parts: Sequence["Packed"]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def only(self, kept: Mask) -> Self:
        return type(self)(self.levels[kept], self.steps[kept])

    def highest_products(self, queries: Floats) -> Floats:
        """Of each vector, with any row of `queries`."""
        count, width = self.levels.shape
        products, rows = np.empty((len(queries), count, 1), np.float32), max(1, _VALUES_AT_ONCE // width)
        for start in range(0, count, rows):
            block = slice(start, start + rows)
            np.matmul(self.levels[block].astype(np.float32), queries[:, :, None], out=products[:, block])
        return np.asarray(products.max(axis=0)[:, 0] * self.steps)
