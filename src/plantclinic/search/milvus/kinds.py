"""The two kinds of collection: how each is laid out, filled and asked."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from plantclinic.batches import batched
from plantclinic.search.arrays import Floats

MOST_TOKENS = 7000
"""A text field holds 65,535 bytes."""
_LONGEST_TEXT = 65_535


@dataclass(frozen=True)
class Dense:
    searched: ClassVar[str] = "content"

    def lay_out(self, schema: Any, indexes: Any, example: Floats) -> None:
        from pymilvus import DataType

        schema.add_field("content", DataType.FLOAT_VECTOR, dim=len(example))
        params = {"M": 16, "efConstruction": 200}
        indexes.add_index("content", index_type="HNSW", metric_type="COSINE", params=params)

    def filler(self, described: Mapping[str, Any]) -> Floats:
        """Content for a row that is never searched."""
        [width] = (field["params"]["dim"] for field in described["fields"] if field["name"] == "content")
        return np.ones(int(width), np.float32)

    def search_params(self, limit: int) -> dict[str, Any]:
        return {"metric_type": "COSINE", "params": {"ef": max(64, limit)}}

    def score(self, distance: float) -> float:
        return distance


@dataclass(frozen=True)
class Bm25:
    k1: float = 1.2
    b: float = 0.75
    searched: ClassVar[str] = "sparse"

    def lay_out(self, schema: Any, indexes: Any, example: str) -> None:
        from pymilvus import DataType, Function, FunctionType

        schema.add_field("content", DataType.VARCHAR, max_length=_LONGEST_TEXT, enable_analyzer=True)
        schema.add_field("sparse", DataType.SPARSE_FLOAT_VECTOR)
        schema.add_function(Function("bm25", FunctionType.BM25, ["content"], ["sparse"]))
        params = {"bm25_k1": self.k1, "bm25_b": self.b}
        indexes.add_index("sparse", index_type="SPARSE_INVERTED_INDEX", metric_type="BM25", params=params)

    def filler(self, described: Mapping[str, Any]) -> str:
        return "none"

    def search_params(self, limit: int) -> dict[str, Any]:
        return {"metric_type": "BM25", "params": {}}

    def score(self, distance: float) -> float:
        """Milvus Lite gives it with a minus sign."""
        return abs(distance)


def as_texts(tokens: Iterable[int]) -> Iterator[str]:
    """Our own tokens, as words that any analyser leaves whole. Very many make several texts."""
    return (" ".join(f"{token:x}" for token in some) for some in batched(tokens, MOST_TOKENS))
