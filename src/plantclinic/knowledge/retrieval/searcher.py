"""One search: its filters, the channels, and the reranker."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from plantclinic.errors import ModelError
from plantclinic.knowledge.graph.reading import Graph
from plantclinic.knowledge.retrieval.channels import Channels
from plantclinic.knowledge.retrieval.filters import allowed_by
from plantclinic.knowledge.retrieval.fusion import ranks
from plantclinic.knowledge.retrieval.indexes import Indexes
from plantclinic.knowledge.retrieval.linked import Linked
from plantclinic.knowledge.retrieval.passages import Passages
from plantclinic.knowledge.retrieval.queries import Query
from plantclinic.knowledge.retrieval.reranking import Candidate, reranked
from plantclinic.models.search_models import Reranker, reranker
from plantclinic.progress import Progress
from plantclinic.results.base import Note
from plantclinic.results.search import Channel, Hit, NamedEntity, SearchResult
from plantclinic.search.arrays import Floats
from plantclinic.settings import Settings
from plantclinic.store.database import Database
from plantclinic.vocabulary import Vocabulary
from plantclinic.wording import Wording


@dataclass
class Searcher:
    """Threads may share it."""

    database: Database
    vocabulary: Vocabulary
    graph: Graph
    indexes: Indexes
    settings: Settings
    progress: Progress
    _linked: Linked | None = None

    def search(self, query: Query) -> SearchResult:
        catalogue = self.indexes.catalogue()
        if (linked := self._linked) is None or not linked.is_of(catalogue):
            linked = self._linked = Linked(self.graph, catalogue)
        allowed = allowed_by(query, catalogue, linked, self.graph, self.vocabulary)
        channels = Channels(self.database, self.indexes, query, catalogue, allowed)
        links = channels.score(self.graph, linked)
        candidates, warnings = channels.candidates(), channels.warnings
        if query.rerank:
            candidates = self._reranked(query, candidates, channels.passages(), warnings)
        if len(allowed) and not allowed.any():
            warnings.append(Wording(query.language).note("search_filtered_out"))
        named = [NamedEntity(written=query.query[a:b], nodes=[*ids], type=kind) for a, b, ids, kind in links]
        hits = _hits(candidates[: query.limit], channels.documents(), channels.passages())
        return SearchResult(query=query.query, hits=hits, entities=named, warnings=warnings)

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


def _hits(candidates: Sequence[Candidate], scores: dict[Channel, Floats], passages: Passages) -> list[Hit]:
    rows = [each.row for each in candidates]
    ranked = {channel: ranks(each, rows) for channel, each in scores.items()}
    return [
        Hit(
            document=each.passages[0].document,
            score=round(each.score, 4),
            channels={channel: int(rank[place]) for channel, rank in ranked.items() if rank[place]},
            reranked=each.reranked,
            passages=[*map(passages.shown, each.passages)],
        )
        for place, each in enumerate(candidates)
    ]
