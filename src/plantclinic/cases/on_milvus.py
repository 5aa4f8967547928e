"""Records' texts on Milvus. It finds the nearest by meaning and by BM25, and only those are compared."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from plantclinic.cases.corpus import CHANNELS, Corpus, Story
from plantclinic.cases.index_files import RECIPE
from plantclinic.cases.likeness import Likeness, Signals, TermWeights
from plantclinic.progress import Progress
from plantclinic.search.arrays import Floats
from plantclinic.search.lexical import mutual_cosines, term_rows, unit_rows
from plantclinic.search.milvus.kinds import Bm25, Dense, as_texts
from plantclinic.search.milvus.mirror import Among, Changes, Hits, Mirror, Row
from plantclinic.search.milvus.server import Milvus
from plantclinic.search.postings import Mask
from plantclinic.search.terms import letter_terms
from plantclinic.search.vectors import VectorStore
from plantclinic.store import records as store
from plantclinic.store.changes import Position
from plantclinic.store.tables import record_changes

FAMILY = "cases_"
SHORTLIST = 1000
"""So many texts are asked for by meaning, and as many by BM25."""
_AT_ONCE = 2000
_STEP = "Sending records to Milvus"


class MilvusEngine:
    """A row is a text of a batch, with its crop as written. The numbers are the corpus's own columns."""

    holds_terms = False

    def __init__(self, milvus: Milvus, stored: VectorStore, inputs: str, progress: Progress) -> None:
        self._milvus, self._stored, self._progress = milvus, stored, progress
        name = f"{FAMILY}{RECIPE}-{inputs}"
        self._letters = Mirror(milvus, f"{name}-letters", Bm25(), record_changes)
        self._vectors = Mirror(milvus, f"{name}-{stored.encoder.identity}", Dense(), record_changes)

    def lacking(self, corpus: Corpus, position: Position) -> Sequence[str]:
        if (since := self._vectors.position(position).sequence) >= position.sequence:
            return []
        with self._milvus.database.reading() as connection:
            rows = np.isin(corpus.columns["batch"], [*store.batches_changed(connection, since)])
        return [corpus.encoder_texts[code] for code in np.unique(corpus.columns["encoded"][rows])]

    def share(self, corpus: Corpus, position: Position, *, vectors: bool, may_write: bool) -> bool:
        mirrors = [self._letters, *([self._vectors] if vectors or not corpus else [])]
        if not may_write:
            return not corpus or not sum(mirror.is_behind(position) for mirror in mirrors)
        for mirror in mirrors:
            mirror.follow(position, partial(self._changes, corpus, mirror is self._vectors))
        return True

    def likeness(self, corpus: Corpus, weights: TermWeights, *, vectors: bool) -> Likeness:
        return _Shortlisted(corpus, vectors, weights, self._letters, self._vectors)

    def sweep(self) -> None:
        self._milvus.drop(FAMILY, but=(self._letters.name, self._vectors.name))

    def _changes(self, corpus: Corpus, vectors: bool, connection: Connection, since: int) -> Changes:
        changed = store.batches_changed(connection, since)
        return Changes(changed, self._rows(corpus, changed, vectors))

    def _rows(self, corpus: Corpus, batches: set[int], vectors: bool) -> Iterator[Row]:
        columns = corpus.columns
        [chosen] = np.nonzero(np.isin(columns["batch"], [*batches]))
        numbers = np.column_stack([columns[name][chosen] for name in ("batch", "text", "written_crop")])
        numbers, firsts = np.unique(numbers, axis=0, return_index=True)
        for done in range(0, len(firsts), _AT_ONCE):
            self._progress(_STEP, done, len(firsts))
            rows = chosen[firsts[done : done + _AT_ONCE]]
            contents = self._vectors_of(corpus, rows) if vectors else self._letters_of(corpus, rows)
            for (batch, text, crop), content in zip(
                numbers[done : done + _AT_ONCE].tolist(), contents, strict=True
            ):
                yield Row(batch, text, crop, content)
            self._progress(_STEP, done + len(rows), len(firsts))

    def _vectors_of(self, corpus: Corpus, rows: NDArray[np.intp]) -> list[Floats]:
        codes, places = np.unique(corpus.columns["encoded"][rows], return_inverse=True)
        return [*self._stored.vectors([corpus.encoder_texts[code] for code in codes])[places]]

    def _letters_of(self, corpus: Corpus, rows: NDArray[np.intp]) -> list[str]:
        return [_tokens(corpus.stories[code]) for code in corpus.columns["story"][rows]]


@dataclass
class _Shortlisted:
    """A record that is on neither list has cosines of zero, and so is not similar."""

    corpus: Corpus
    has_meaning: bool
    _weights: TermWeights
    _letters: Mirror
    _vectors: Mirror

    def signals(self, story: Story, vector: Floats | None = None, among: Mask | None = None) -> Signals:
        if not story.whole:
            return {}
        columns = self.corpus.columns
        crops = None if among is None else Among("tag", np.unique(columns["written_crop"][among]))
        [found] = self._letters.search([_tokens(story)], SHORTLIST, crops)
        meant = self._meant(vector, found.keys, crops) if vector is not None and self.has_meaning else None
        [rows] = np.nonzero(np.isin(columns["text"], [*found.keys, *(meant or ())]))
        cosines = {name: self._cosines(name, text, rows) for name, text in story.channels.items() if text}
        if meant is not None:
            least = min(meant.values(), default=0)
            cosines["meaning"] = np.array([meant.get(key, least) for key in columns["text"][rows].tolist()])
        signals = {name: np.zeros(len(self.corpus), np.float32) for name in cosines}
        for name, values in cosines.items():
            signals[name][rows] = values
        return signals

    def mutual_cosines(self, query: str, stories: NDArray[np.int32]) -> Floats:
        texts = [query, *(self.corpus.stories[code].whole for code in stories)]
        return mutual_cosines(term_rows(letter_terms, texts), self._weights["letters"])

    def over(self, corpus: Corpus) -> Likeness:
        return replace(self, corpus=corpus)

    def _meant(self, vector: Floats, also: NDArray[np.int64], crops: Among | None) -> dict[int, float]:
        """The cosines of the nearest texts, and of those that BM25 found."""
        found: list[Hits] = self._vectors.search([vector], SHORTLIST, crops)
        if len(others := np.setdiff1d(also, found[0].keys)):
            found += self._vectors.search([vector], 2 * len(others), Among("key", others))
        return {
            key: score for hits in found for key, score in zip(hits.keys.tolist(), hits.scores, strict=True)
        }

    def _cosines(self, channel: str, text: str, rows: NDArray[np.intp]) -> Floats:
        codes, places = np.unique(self.corpus.columns["story"][rows], return_inverse=True)
        texts = [text, *(self.corpus.stories[code].channels[channel] for code in codes)]
        units = unit_rows(term_rows(CHANNELS[channel], texts), self._weights[channel])
        return np.asarray((units[1:] @ units[[0]].toarray()[0])[places])


def _tokens(story: Story) -> str:
    """Pieces of words, as the records are full of misspellings. A field may not be empty."""
    return next(as_texts(sorted(letter_terms(story.whole))), "empty")
