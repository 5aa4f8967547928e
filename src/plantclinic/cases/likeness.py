"""How alike a case's text is to each record's: what an engine must tell, and the local one that does."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from plantclinic.cases.corpus import Corpus, Story
from plantclinic.search.arrays import Floats
from plantclinic.search.lexical import SMALL_PART, WeightedIndex
from plantclinic.search.postings import Mask
from plantclinic.search.vectors import VectorStore
from plantclinic.store.changes import Position

Signals = dict[str, Floats]
"""By name, a number for each record. A signal that the case gives no means for is left out."""
TermWeights = Mapping[str, Floats]


class Likeness(Protocol):
    """It never changes, so threads may share it."""

    corpus: Corpus
    has_meaning: bool

    def signals(self, story: Story, vector: Floats | None = None, among: Mask | None = None) -> Signals:
        """Cosines by letters, words, notes and meaning. Only those of `among` need be right."""

    def mutual_cosines(self, query: str, stories: NDArray[np.int32]) -> Floats:
        """By letters, between each two of the query, which comes first, and a few stories."""

    def over(self, corpus: Corpus) -> "Likeness":
        """For the same corpus less some records."""


class Engine(Protocol):
    """Where the records' texts are compared. It serves one encoder, and one thread at a time."""

    holds_terms: bool
    """Whether it needs them in the corpus."""

    def lacking(self, corpus: Corpus, position: Position) -> Sequence[str]:
        """The encoder's texts that it has no vector for."""

    def share(self, corpus: Corpus, position: Position, *, vectors: bool, may_write: bool) -> bool:
        """Updates what processes have in common. False if that is behind, and it may not."""

    def likeness(self, corpus: Corpus, weights: TermWeights, *, vectors: bool) -> Likeness: ...

    def sweep(self) -> None:
        """Deletes what processes have in common under any other encoder."""


class HeldLikeness:
    """An exact comparison with every record, in memory."""

    def __init__(
        self,
        corpus: Corpus,
        weights: TermWeights,
        vectors: Sequence[Floats],
        earlier: "HeldLikeness | None" = None,
    ) -> None:
        """The parts of `vectors`, if any, have between them a row for each of the corpus's encoder texts."""
        self.corpus, self.has_meaning = corpus, bool(vectors)
        self._weights, self._vectors = weights, vectors
        self._indexes: dict[str, WeightedIndex] = {
            name: WeightedIndex(index, weights[name], earlier._indexes[name] if earlier else None)
            for name, index in corpus.terms.items()
        }

    def signals(self, story: Story, vector: Floats | None = None, among: Mask | None = None) -> Signals:
        columns = self.corpus.columns
        signals = {
            name: self._indexes[name].cosines(text)[columns["story"]]
            for name, text in story.channels.items()
            if text
        }
        if vector is not None and self._vectors:
            signals["meaning"] = np.concatenate([part @ vector for part in self._vectors])[columns["encoded"]]
        return signals

    def mutual_cosines(self, query: str, stories: NDArray[np.int32]) -> Floats:
        return self._indexes["letters"].mutual_cosines(query, stories)

    def over(self, corpus: Corpus) -> "HeldLikeness":
        return HeldLikeness(corpus, self._weights, self._vectors, self)


class LocalEngine:
    holds_terms = True

    def __init__(self, stored: VectorStore) -> None:
        self._stored = stored
        self._numbering: object = None
        self._vectors: list[Floats] = []
        self._last: HeldLikeness | None = None

    def lacking(self, corpus: Corpus, position: Position) -> Sequence[str]:
        """Those that are all stored are taken at once, which spares reading them twice."""
        if (texts := self._unheld(corpus)) and (stored := self._stored.if_stored(texts)) is not None:
            self._hold(stored)
        return self._unheld(corpus)

    def share(self, corpus: Corpus, position: Position, *, vectors: bool, may_write: bool) -> bool:
        return True

    def likeness(self, corpus: Corpus, weights: TermWeights, *, vectors: bool) -> Likeness:
        if vectors and (texts := self._unheld(corpus)):
            self._hold(self._stored.vectors(texts))
        self._last = HeldLikeness(corpus, weights, self._vectors if vectors else [], self._last)
        return self._last

    def sweep(self) -> None:
        pass

    def _hold(self, vectors: Floats) -> None:
        parts = [*self._vectors, vectors]
        if len(parts) > 2 and len(parts[-2]) < SMALL_PART:
            parts[-2:] = [np.concatenate(parts[-2:])]
        self._vectors = parts

    def _unheld(self, corpus: Corpus) -> Sequence[str]:
        if self._numbering is not corpus.numbering:
            self._numbering, self._vectors = corpus.numbering, []
        return corpus.encoder_texts[sum(map(len, self._vectors)) :]
