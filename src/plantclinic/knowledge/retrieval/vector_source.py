"""Which documents one encoder reads, and the vectors of their windows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plantclinic.knowledge.retrieval.catalogue import Catalogue
from plantclinic.knowledge.retrieval.windows import Window, passage_windows
from plantclinic.models.search_models import SearchEncoder
from plantclinic.progress import Progress
from plantclinic.search.arrays import Floats
from plantclinic.search.postings import Mask
from plantclinic.search.vectors import VectorStore
from plantclinic.store import documents as store
from plantclinic.store.database import Database

RECIPE = 1
"""Raise it whenever a chunk's windows change."""
_CHUNKS_AT_ONCE = 400
_OPENING_CHUNKS = 3
_STEP = "Encoding passages"


@dataclass(frozen=True)
class VectorSource:
    name: str
    encoder: SearchEncoder
    holds: Callable[[Catalogue], Mask]
    kept_in: Path
    """Keeps each vector as it is made."""
    openings: bool = False
    """Only a document's start is read."""

    def vectors(
        self, catalogue: Catalogue, chosen: Mask, database: Database, progress: Progress
    ) -> Iterator[tuple[NDArray[np.int64], Floats]]:
        """Of the chosen documents, a few at a time. A place is a version, chunk id, start and end."""
        for passages in passages_of(catalogue, chosen, database, progress, _STEP):
            if found := list(self._windows(passages)):
                places = np.array([(each.version, each.id, w.start, w.end) for each, w in found])
                yield places, self._encoded([window.text for _, window in found])

    def _windows(self, passages: Sequence[store.Passage]) -> Iterator[tuple[store.Passage, Window]]:
        if self.openings:
            for _, group in groupby(passages, lambda passage: passage.version):
                first = list(group)[:_OPENING_CHUNKS]
                last = first[-1]
                yield last, Window(last.chunk.start, last.chunk.end, "\n".join(each.text for each in first))
            return
        model, prefix = self.encoder.model, self.encoder.passage_prefix
        for passage in passages:
            found = passage_windows(passage, lambda text: model.count(prefix + text), model.max_tokens)
            yield from ((passage, window) for window in found)

    def _encoded(self, texts: Sequence[str]) -> Floats:
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        made = VectorStore(self.encoder.model, self.kept_in)
        return made.vectors([self.encoder.passage_prefix + text for text in rows])[
            [rows[text] for text in texts]
        ]


def passages_of(
    catalogue: Catalogue, chosen: Mask, database: Database, progress: Progress, step: str
) -> Iterator[list[store.Passage]]:
    """With no document's split between two batches."""
    chunks, done = catalogue.chunks[chosen[catalogue.owners]], 0
    for ids in _batches(chunks):
        progress(step, done, len(chunks))
        with database.reading() as connection:
            passages = list(store.passages(connection, ids).values())
        yield passages
        progress(step, done := done + len(ids), len(chunks))


def _batches(chunks: NDArray[np.int64]) -> Iterator[list[int]]:
    batch: list[int] = []
    for _, group in groupby(chunks.tolist(), lambda chunk: chunk[1]):
        batch += (chunk[0] for chunk in group)
        if len(batch) >= _CHUNKS_AT_ONCE:
            yield batch
            batch = []
    if batch:
        yield batch
