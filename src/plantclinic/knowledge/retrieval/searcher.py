"""One search: the channels, their fusion, and the reranker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from sqlalchemy import Connection

from plantclinic.errors import InputError, ModelError
from plantclinic.knowledge.graph.reading import Graph
from plantclinic.knowledge.retrieval.catalogue import Catalogue, Scores
from plantclinic.knowledge.retrieval.dense import Nearness, nearness
from plantclinic.knowledge.retrieval.filters import allowed_by
from plantclinic.knowledge.retrieval.fusion import Fusion, ranks
from plantclinic.knowledge.retrieval.indexes import Indexes
from plantclinic.knowledge.retrieval.linked import Linked
from plantclinic.knowledge.retrieval.passages import Passages
from plantclinic.knowledge.retrieval.queries import Query
from plantclinic.knowledge.retrieval.reranking import DEPTH, Candidate, reranked
from plantclinic.models.search_models import Reranker, reranker
from plantclinic.progress import Progress
from plantclinic.results.base import Note
from plantclinic.results.search import Channel, Hit, NamedEntity, SearchResult
from plantclinic.search.arrays import Floats
from plantclinic.search.keywords import query_keywords
from plantclinic.search.postings import Mask
from plantclinic.settings import Settings
from plantclinic.store.database import Database
from plantclinic.vocabulary import Vocabulary
from plantclinic.wording import Wording

_STARTER = 0.6
"""The starter is model-written and unreviewed, so a clinic's own documents come first where they fit."""
_OTHER_LANGUAGE = 0.7


@dataclass
class Searcher:
    database: Database
    vocabulary: Vocabulary
    graph: Graph
    indexes: Indexes
    settings: Settings
    progress: Progress

    def search(self, query: Query) -> SearchResult:
        fusion, catalogue = Fusion.parse(query.weights, query.in_english), self.indexes.catalogue()
        linked, links = Linked(self.graph, catalogue), self.graph.find(query.query)
        allowed = allowed_by(query, catalogue, linked, self.graph, self.vocabulary)
        asked, warnings = query_keywords(query.query), list[Note]()
        scores: dict[Channel, Scores] = {"graph": linked.scores(query.query, links)}
        if "bm25" in fusion.weights:
            if not self.indexes.prepare([keywords := self.indexes.engine.keywords], catalogue):
                warnings.append(Wording(query.language).note("search_still_indexing"))
            scores["bm25"] = keywords.scores(catalogue, asked, allowed)
        near = self._nearness(query, catalogue, allowed, warnings) if "dense" in fusion.weights else None
        scores |= {"dense": near.scores} if near else {}
        scores = {channel: scores[channel] for channel in fusion.weights if channel in scores}
        if not scores:
            reason = warnings[0].message if warnings else "PLANTCLINIC_SEARCH_ENCODER is off."
            raise InputError(f"weights: only the dense channel has one, and it cannot run. {reason}")
        documents = {channel: each.documents * allowed for channel, each in scores.items()}
        fused = fusion.fused(documents) * _standing(catalogue, query)
        passages = Passages(catalogue, scores, fusion.weights, asked, near)
        with self.database.reading() as connection:
            found = _candidates(connection, fused, passages, query.passages)
            candidates = list(islice(found, max(query.limit, DEPTH * query.rerank)))
        if query.rerank:
            candidates = self._reranked(query, candidates, passages, warnings)
        if len(allowed) and not allowed.any():
            warnings.append(Wording(query.language).note("search_filtered_out"))
        named = [NamedEntity(written=query.query[a:b], nodes=[*ids], type=kind) for a, b, ids, kind in links]
        hits = _hits(candidates[: query.limit], documents, passages)
        return SearchResult(query=query.query, hits=hits, entities=named, warnings=warnings)

    def _nearness(
        self, query: Query, catalogue: Catalogue, allowed: Mask, warnings: list[Note]
    ) -> Nearness | None:
        wording = Wording(query.language)
        try:
            if self.indexes.dense is None:
                return None
            tables = self.indexes.dense.tables_for(query.in_english)
            if not self.indexes.prepare(tables, catalogue):
                warnings.append(wording.note("search_still_indexing"))
            return nearness(query, tables, catalogue, allowed)
        except ModelError as error:
            warnings.append(wording.note("search_no_dense", reason=error))
            return None

    def _reranked(
        self, query: Query, candidates: list[Candidate], passages: Passages, warnings: list[Note]
    ) -> list[Candidate]:
        try:
            return reranked(self._reranker, query, candidates, passages)
        except ModelError as error:
            warnings.append(Wording(query.language).note("search_no_reranker", reason=error))
            return candidates

    @cached_property
    def _reranker(self) -> Reranker:
        return reranker(self.settings, self.progress)


def _standing(catalogue: Catalogue, query: Query) -> Floats:
    is_foreign = ~np.isin(catalogue.languages, (query.language, ""))
    shares = np.where(catalogue.starters, _STARTER, 1) * np.where(is_foreign, _OTHER_LANGUAGE, 1)
    return shares.astype(np.float32)


def _candidates(connection: Connection, fused: Floats, passages: Passages, most: int) -> Iterator[Candidate]:
    """The best first. A copy of a sheet that is already among them is left out."""
    seen: set[object] = set()
    for row in np.argsort(-fused, kind="stable")[: np.count_nonzero(fused)].tolist():
        if best := passages.best(connection, row, most):
            document = best[0].document
            if (mark := (document.sha256, document.region, document.kind, document.date)) not in seen:
                seen.add(mark)
                yield Candidate(row, float(fused[row]), best)


def _hits(candidates: Sequence[Candidate], scores: dict[Channel, Floats], passages: Passages) -> list[Hit]:
    ranked = {channel: ranks(each) for channel, each in scores.items()}
    return [
        Hit(
            document=each.passages[0].document,
            score=round(each.score, 4),
            channels={channel: int(rank[each.row]) for channel, rank in ranked.items() if rank[each.row]},
            reranked=each.reranked,
            passages=[*map(passages.shown, each.passages)],
        )
        for each in candidates
    ]
