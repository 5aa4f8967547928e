"""What the three channels make of one query, and the documents that come first when they are fused."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
from sqlalchemy import Connection

from plantclinic.batches import batched
from plantclinic.errors import InputError, ModelError
from plantclinic.knowledge.graph.reading import Graph, Link
from plantclinic.knowledge.retrieval.catalogue import Catalogue, Scores
from plantclinic.knowledge.retrieval.dense import Asking, Nearness
from plantclinic.knowledge.retrieval.fusion import Fusion
from plantclinic.knowledge.retrieval.indexes import Indexes
from plantclinic.knowledge.retrieval.linked import Linked
from plantclinic.knowledge.retrieval.passages import Passages
from plantclinic.knowledge.retrieval.queries import Query
from plantclinic.knowledge.retrieval.reranking import DEPTH, Candidate
from plantclinic.results.base import Note
from plantclinic.results.documents import Document
from plantclinic.results.search import Channel
from plantclinic.search.arrays import Floats
from plantclinic.search.keywords import query_keywords
from plantclinic.search.postings import Mask
from plantclinic.store.database import Database
from plantclinic.wording import Wording

_STARTER = 0.6
"""The starter is model-written and unreviewed, so a clinic's own documents come first where they fit."""
_OTHER_LANGUAGE = 0.7
_CLOSE_READING = 0.2
"""Encoding is most of a search's work. Under this weight of dense, only a query's opening is worth it."""


class Channels:
    def __init__(
        self, database: Database, indexes: Indexes, query: Query, catalogue: Catalogue, allowed: Mask
    ) -> None:
        self._database, self._indexes = database, indexes
        self._query, self._catalogue, self._allowed = query, catalogue, allowed
        self._fusion, self._asked = Fusion.parse(query.weights, query.in_english), query_keywords(query.query)
        is_close = self._fusion.weights.get("dense", 0) >= _CLOSE_READING
        self._asking = Asking(query, catalogue, allowed, closely=is_close)
        self._is_across = not query.in_english or self._fusion.by == "ranks"
        self._scores: dict[Channel, Scores] = {}
        self._near: Nearness | None = None
        self.warnings: list[Note] = []

    def score(self, graph: Graph, linked: Linked) -> list[Link]:
        """Names and keywords are looked up on another core, while the query is encoded."""
        keywords, text = self._indexes.engine.keywords, self._query.query

        def look_up() -> list[Link]:
            links = graph.find(text)
            self._scores["graph"] = linked.scores(text, links)
            if "bm25" in self._fusion.weights:
                self._scores["bm25"] = keywords.scores(self._catalogue, self._asked, self._allowed)
            return links

        if "bm25" in self._fusion.weights and not self._indexes.prepare([keywords], self._catalogue):
            self._warn("search_still_indexing")
        with ThreadPoolExecutor(1) as pool:
            links = pool.submit(look_up)
            self._score_meaning()
            return links.result()

    def candidates(self) -> list[Candidate]:
        """An English query is put to the vectors of other languages only where that could change its hits."""
        if not self._weighted():
            reason = self.warnings[0].message if self.warnings else "PLANTCLINIC_SEARCH_ENCODER is off."
            raise InputError(f"weights: only the dense channel has one, and it cannot run. {reason}")
        wanted = max(self._query.limit, DEPTH * self._query.rerank)
        with self._database.reading() as connection:
            fused, most = self._fused(self.documents()), self._query.passages
            found = [*islice(_candidates(connection, fused, self.passages(), most, wanted), wanted)]
        if self._is_across or self._most_across() <= (found[-1].score if len(found) == wanted else 0):
            return found
        self._is_across = True
        self._score_meaning()
        return self.candidates()

    def documents(self) -> dict[Channel, Floats]:
        return {channel: each.documents * self._allowed for channel, each in self._weighted().items()}

    def passages(self) -> Passages:
        return Passages(self._catalogue, self._weighted(), self._fusion.weights, self._asked, self._near)

    def _weighted(self) -> dict[Channel, Scores]:
        return {channel: self._scores[channel] for channel in self._fusion.weights if channel in self._scores}

    def _fused(self, documents: dict[Channel, Floats]) -> Floats:
        return self._fusion.fused(documents) * _standing(self._catalogue, self._query)

    def _most_across(self) -> float:
        if self._near is None:
            return 0
        at_best = self._asking.at_best(self._near) * self._allowed
        return float(self._fused(self.documents() | {"dense": at_best})[at_best > 0].max(initial=0))

    def _score_meaning(self) -> None:
        try:
            if "dense" in self._fusion.weights and (dense := self._indexes.dense):
                tables = dense.tables_for(self._query.in_english, across=self._is_across)
                if not self._indexes.prepare(tables, self._catalogue):
                    self._warn("search_still_indexing")
                self._near = self._asking.nearness(tables)
                self._scores["dense"] = self._near.scores
        except ModelError as error:
            self._warn("search_no_dense", reason=error)

    def _warn(self, code: str, **values: object) -> None:
        self.warnings.append(Wording(self._query.language).note(code, **values))


def _standing(catalogue: Catalogue, query: Query) -> Floats:
    is_native = catalogue.written_in(query.language) | catalogue.written_in(None)
    shares = np.where(catalogue.starters, _STARTER, 1) * np.where(is_native, 1, _OTHER_LANGUAGE)
    return shares.astype(np.float32)


def _candidates(
    connection: Connection, fused: Floats, passages: Passages, most: int, at_once: int
) -> Iterator[Candidate]:
    """The best first. A copy of a sheet that is already among them is left out."""
    seen: set[object] = set()
    [found] = np.nonzero(fused)
    for rows in batched(found[np.argsort(-fused[found], kind="stable")].tolist(), at_once):
        for row, best in zip(rows, passages.best(connection, [*rows], most), strict=True):
            if best and (mark := _mark(best[0].document)) not in seen:
                seen.add(mark)
                yield Candidate(row, float(fused[row]), best)


def _mark(document: Document) -> object:
    return document.sha256, document.region, document.kind, document.date
