"""What an engine must do for the search of documents: the local files, or Milvus."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from plantclinic.knowledge.retrieval.catalogue import Catalogue, Scores
from plantclinic.knowledge.retrieval.vector_source import VectorSource
from plantclinic.search.arrays import Floats
from plantclinic.search.keywords import Keywords
from plantclinic.search.postings import Mask


class Nearest(NamedTuple):
    places: NDArray[np.int64]
    """Each window's version, chunk id, start and end."""
    cosines: Floats
    floor: float | None = None
    """Where only the nearest are given, what the others do not exceed."""


class Derived(Protocol):
    def is_behind(self, catalogue: Catalogue) -> bool: ...

    def catch_up(self, catalogue: Catalogue) -> None:
        """One caller at a time. After an interruption it can be called again."""


class KeywordIndex(Derived, Protocol):
    def scores(self, catalogue: Catalogue, query: Keywords, allowed: Mask) -> Scores:
        """Only those of the allowed documents need be right."""


class VectorTable(Derived, Protocol):
    source: VectorSource

    def nearest(self, catalogue: Catalogue, asked: Callable[[], Floats], allowed: Mask) -> list[Nearest]:
        """By a window's highest product with a row of `asked`, which is not called if there is none."""


class Engine(Protocol):
    keywords: KeywordIndex

    def table(self, source: VectorSource) -> VectorTable: ...

    def discard(self) -> None: ...
