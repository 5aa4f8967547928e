"""Which passages of a document to show, and which part of each."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import chain

import numpy as np
from sqlalchemy import Connection

from plantclinic.knowledge.retrieval.catalogue import Catalogue, Scores
from plantclinic.knowledge.retrieval.dense import Nearness
from plantclinic.knowledge.retrieval.windows import windows
from plantclinic.results.documents import Span
from plantclinic.results.search import Channel, FoundPassage
from plantclinic.search.keywords import Keywords, keywords
from plantclinic.store import documents as store
from plantclinic.vocabulary.amounts import has_dose

_SHARE_OF_BEST = 0.85
_FOCUS_CHARACTERS = 400
# A name alone matches a query well, and says nothing.
_NAMING = ("aliases", "english_name", "scientific_name", "references")
_INTRODUCTION = 0.1
"""Added for what says what a problem is, so that a query of its name alone is shown that."""
_SPARE = 6


class Passages:
    def __init__(
        self,
        catalogue: Catalogue,
        scores: Mapping[Channel, Scores],
        weights: Mapping[Channel, float],
        asked: Keywords,
        near: Nearness | None,
    ) -> None:
        self._catalogue, self._scores, self._weights = catalogue, scores, weights
        self._asked, self._near = asked, near

    def best(self, connection: Connection, rows: list[int], most: int) -> list[list[store.Passage]]:
        """Of each document. None where it has gone since it was indexed."""
        scores = [self._likeliest(row, most + _SPARE) for row in rows]
        stored = store.passages(connection, [*chain(*scores)])
        return [
            _chosen([stored[each] for each in sorted(score_of) if each in stored], score_of)[:most]
            for score_of in scores
        ]

    def _likeliest(self, row: int, count: int) -> dict[int, float]:
        held = self._catalogue.chunks_of(row)
        fused = np.zeros(held.stop - held.start)
        for channel, (_, chunks) in self._scores.items():
            fused += self._weights[channel] * chunks[held] / chunks[held].max(initial=1e-9)
        order = np.argsort(-fused, kind="stable")[:count]
        return dict(zip(self._catalogue.chunks[held, 0][order].tolist(), fused[order].tolist(), strict=True))

    def shown(self, passage: store.Passage) -> FoundPassage:
        # A part of it could give a dose without its crop, or without a restriction.
        is_whole = may_hold_a_dose(passage.text)
        return FoundPassage(
            quote=passage.text,
            focus=(passage.chunk.start, passage.chunk.end) if is_whole else self.nearest_part(passage),
            headings=passage.headings,
            field=passage.field,
            table_header=passage.headers or None,
            **passage.chunk.model_dump(include={"start", "end", "page", "last_page"}),
        )

    def nearest_part(self, passage: store.Passage) -> Span:
        """By the channel with more weight."""
        text, offset = passage.text, passage.chunk.start
        if len(text) <= _FOCUS_CHARACTERS:
            return offset, passage.chunk.end
        by_meaning = self._weights.get("dense", 0) > self._weights.get("bm25", 0)
        if by_meaning and self._near and (window := self._near.best_window(passage.id)):
            return window
        sought = self._asked.keys() - keywords(passage.document.title).keys()
        spans = windows(text, len, _FOCUS_CHARACTERS)
        start, end = max(spans, key=lambda span: len(sought & keywords(text[slice(*span)]).keys()))
        return offset + start, offset + end


@lru_cache(maxsize=256)
def may_hold_a_dose(text: str) -> bool:
    """A table's units may stand only in its header. A search asks this twice of each passage."""
    return " | " in text or has_dose(text)


def _chosen(passages: list[store.Passage], scores: Mapping[int, float]) -> list[store.Passage]:
    def score(passage: store.Passage) -> float:
        return scores[passage.id] + _INTRODUCTION * (passage.field in ("description", "symptoms"))

    found = sorted(passages, key=lambda each: -score(each))
    found = [each for each in found if _says_something(each)] or found[:1]
    return [*found[:1], *(each for each in found[1:] if score(each) > _SHARE_OF_BEST * score(found[0]))]


def _says_something(passage: store.Passage) -> bool:
    return passage.field not in _NAMING and passage.text not in (passage.document.title, *passage.headings)
