"""Searches one region's documents, and reads each that is found."""

from collections.abc import Callable, Sequence
from functools import cached_property

from plantclinic.completion.claims import Claim
from plantclinic.completion.evidence import Evidence, Question
from plantclinic.completion.identity import Identity
from plantclinic.completion.model_claims import ModelReader
from plantclinic.completion.prose.claims import claims_in_prose
from plantclinic.completion.prose.marks import MarkKind
from plantclinic.completion.prose.tokens import lexicon_for
from plantclinic.completion.sources import Sources
from plantclinic.completion.tables.claims import claims_in_tables
from plantclinic.knowledge.graph.lexicon import Lexicon
from plantclinic.knowledge.graph.text import flat
from plantclinic.knowledge.retrieval.queries import Query
from plantclinic.results.base import Note
from plantclinic.results.documents import Document, FullDocument
from plantclinic.results.formulary import BuildSearch
from plantclinic.results.search import Hit
from plantclinic.store import documents as store

TOP = 8
"""As in the paper."""
WIDTHS = (24, 100)
"""Of a sub-query. Near misses share its words, and would fill the best 8."""
_PASSAGES_FOR_A_MODEL = 4
_BY_KEYWORDS = "1/0/0"


class Research:
    def __init__(self, sources: Sources, region: str, question: Question) -> None:
        self._sources, self._region, self._question = sources, region, question
        with sources.database.reading() as connection:
            described = store.described(connection).values()
        self.documents = [each for each in described if each.region in (region, None) and not each.is_starter]
        self._loaded: dict[int, FullDocument | None] = {}
        self._flat: dict[int, str] = {}
        self._evidence: dict[int, list[Evidence]] = {}
        self._identities: dict[str | None, set[Identity]] = {region: set(), None: set()}
        self._model = ModelReader(sources.model, self._lexicon) if sources.model else None
        self.searches: list[BuildSearch] = []
        self._warnings: list[Note] = []
        self.is_cut_short = False

    def evidence(self, region: str | None) -> list[Evidence]:
        found = (each for _, evidence in sorted(self._evidence.items()) for each in evidence)
        return [each for each in found if each.claim.document.region == region]

    def warnings(self) -> list[Note]:
        of_model = self._model.warnings(self._sources.wording) if self._model else []
        return list(dict.fromkeys([*self._warnings, *of_model]))

    def first_search(self, query: str) -> None:
        settings = self._sources.searcher.settings
        rerank = bool(settings.reranker) or settings.search_encoder != "off"
        hits = [hit for region in self._regions for hit in self._hits(query, region, TOP, rerank)]
        for hit in hits:
            self._read(hit)
        self.searches.append(BuildSearch(round=0, query=query, documents=len(hits)))

    def follow_up(
        self,
        round_: int,
        query: str,
        words: Sequence[str],
        is_useful: Callable[[Evidence], bool],
        may_widen: bool,
    ) -> None:
        """Reads the hits that have one of the words, and asks for more while the later hits still do."""
        read = 0
        for region in self._regions:
            for width in WIDTHS:
                hits = self._hits(query, region, width, rerank=False)
                fitting = [hit for hit in hits if self._has_any(hit.document, words)]
                useful = [hit for hit in fitting if any(map(is_useful, self._read(hit)))]
                later = hits[width // 2 :] if len(hits) == width and may_widen else []
                may_go_on = any(hit in (fitting if width < WIDTHS[-1] else useful) for hit in later)
                if not may_go_on:
                    break
            self.is_cut_short |= may_go_on
            read += len(fitting)
        self.searches.append(BuildSearch(round=round_, query=query, documents=read))

    def look_up(self, round_: int, query: str, *needed: Sequence[str]) -> bool:
        """By keywords alone, since a list of many products means little like a question about one of them.
        Reads each hit that has a word of each kind that is needed, and says whether there may be more."""
        hits = [
            hit
            for region in self._regions
            for hit in self._hits(query, region, WIDTHS[-1], rerank=False, weights=_BY_KEYWORDS)
        ]
        fitting = [hit for hit in hits if all(self._has_any(hit.document, words) for words in needed)]
        for hit in fitting:
            self._read(hit)
        self.searches.append(BuildSearch(round=round_, query=query, documents=len(fitting)))
        return not hits or len(hits) >= WIDTHS[-1]

    def identities(self, region: str | None) -> set[Identity]:
        """Of the products in what was read, on any crop."""
        return self._identities[region]

    @cached_property
    def _regions(self) -> list[str | None]:
        return [
            region for region in (self._region, None) if any(each.region == region for each in self.documents)
        ]

    @cached_property
    def _lexicon(self) -> Lexicon[MarkKind]:
        return lexicon_for(self._sources.vocabulary, self._question.crop, self._question.problem)

    def _hits(self, text: str, region: str | None, limit: int, rerank: bool, weights: str = "") -> list[Hit]:
        searcher = self._sources.searcher
        query = Query(
            query=text,
            region=region,
            # No filter asks for the lack of a region.
            limit=limit if region else WIDTHS[-1],
            passages=_PASSAGES_FOR_A_MODEL if self._model else 1,
            weights=weights or searcher.settings.search_weights,
            rerank=rerank,
        )
        found = searcher.search(query)
        self._warnings += found.warnings
        return [hit for hit in found.hits if hit.document.region == region and not hit.document.is_starter][
            :limit
        ]

    def _load(self, document: Document) -> FullDocument | None:
        """None where it was removed or replaced since the search."""
        if document.id not in self._loaded:
            with self._sources.database.reading() as connection:
                version = store.version_of(connection, document.id)
                loaded = store.load(connection, version) if version else None
            self._loaded[document.id] = loaded if loaded and loaded.document == document else None
        return self._loaded[document.id]

    def _has_any(self, document: Document, words: Sequence[str]) -> bool:
        if document.id not in self._flat:
            loaded = self._load(document)
            self._flat[document.id] = flat(loaded.text) if loaded else ""
        return any(word in self._flat[document.id] for word in words)

    def _read(self, hit: Hit) -> list[Evidence]:
        """Rules read the whole document, and a model only the passages that were found."""
        document = self._load(hit.document)
        if document is None:
            return []
        if hit.document.id not in self._evidence:
            claims = self._claims(document)
            self._identities[hit.document.region] |= {
                self._question.identities.of(each.written) for each in claims
            }
            self._evidence[hit.document.id] = [*self._weighed(claims), *self._unplaced(hit.document, claims)]
        known = self._evidence[hit.document.id]
        if self._model:
            found = self._weighed(
                self._model.claims(document, [(each.start, each.end) for each in hit.passages])
            )
            known += [each for each in found if not any(_repeats(each, other) for other in known)]
        return known

    def _claims(self, document: FullDocument) -> list[Claim]:
        """A PDF's tables come with the statements around them. Its headings are too loose for products."""
        tabled = claims_in_tables(document, self._sources.vocabulary)
        prose = claims_in_prose(document, self._lexicon)
        if tabled and document.page_starts:
            prose = [
                claim
                for claim in prose
                if claim.written.text("product") in " ".join(document.text[slice(*claim.span)].split())
            ]
        return [*tabled, *prose]

    def _unplaced(self, document: Document, claims: list[Claim]) -> list[Evidence]:
        if not self._has_any(document, [flat(name) for name in self._question.crop.all_names]):
            return []
        return [evidence for claim in claims if (evidence := self._question.unplaced_wait(claim))]

    def _weighed(self, claims: list[Claim]) -> list[Evidence]:
        return [evidence for claim in claims if (evidence := self._question.evidence(claim))]


def _repeats(new: Evidence, old: Evidence) -> bool:
    is_same = (new.identity.name, new.target_fit) == (old.identity.name, old.target_fit)
    return is_same and new.rate in (None, old.rate) and new.wait in (None, old.wait)
