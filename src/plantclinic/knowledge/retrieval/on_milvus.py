"""The documents' keywords and vectors on Milvus. It gives only the best, so the rest count as not found."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

import numpy as np
from sqlalchemy import Connection

from plantclinic.knowledge.retrieval import catalogue as catalogues
from plantclinic.knowledge.retrieval import vector_source
from plantclinic.knowledge.retrieval.bm25 import CHUNK_B, CHUNK_K1, DOCUMENT_B, TITLE_COUNT
from plantclinic.knowledge.retrieval.catalogue import Catalogue, Scores, searched_text
from plantclinic.knowledge.retrieval.engines import KeywordIndex, Nearest, VectorTable
from plantclinic.knowledge.retrieval.vector_source import VectorSource, passages_of
from plantclinic.progress import Progress
from plantclinic.search.arrays import Floats
from plantclinic.search.keywords import Keywords, keywords
from plantclinic.search.milvus.kinds import Bm25, Dense, as_texts
from plantclinic.search.milvus.mirror import Among, Changes, Hits, Mirror, Row
from plantclinic.search.milvus.server import Milvus
from plantclinic.search.postings import Mask
from plantclinic.store import documents as store
from plantclinic.store.tables import document_changes

FAMILY = "documents_"
_DOCUMENTS, _CHUNKS, _WINDOWS = 300, 1000, 500
"""How many are asked for."""
_DOCUMENT_K1 = 2.0
"""The highest that Milvus documents."""
_TITLE = 0
"""In place of a chunk's id."""
_STEP = "Sending keywords to Milvus"


class MilvusEngine:
    def __init__(self, milvus: Milvus, progress: Progress) -> None:
        self._milvus, self._progress = milvus, progress
        self.keywords: KeywordIndex = _Keywords(milvus, progress)

    def table(self, source: VectorSource) -> VectorTable:
        return _Vectors(source, self._milvus, self._progress)

    def discard(self) -> None:
        self._milvus.drop(FAMILY)


class _Copy:
    """A collection with the rows of some of the documents."""

    def __init__(
        self,
        milvus: Milvus,
        name: str,
        kind: Dense | Bm25,
        holds: Callable[[Catalogue], Mask],
        rows: Callable[[Catalogue, Mask], Iterable[Row]],
    ) -> None:
        self._mirror = Mirror(milvus, FAMILY + name, kind, document_changes)
        self._holds, self._rows = holds, rows

    def is_behind(self, catalogue: Catalogue) -> bool:
        return bool(self._holds(catalogue).any()) and self._mirror.is_behind(catalogue.position)

    def catch_up(self, catalogue: Catalogue) -> None:
        def changes(connection: Connection, since: int) -> Changes:
            changed = [*store.versions_changed(connection, since)]
            chosen = self._holds(catalogue) & np.isin(catalogue.versions, changed)
            return Changes(changed, self._rows(catalogue, chosen))

        self._mirror.follow(catalogue.position, changes)

    def has_any(self, catalogue: Catalogue, allowed: Mask) -> bool:
        return bool((self._holds(catalogue) & allowed).any())

    def search(
        self, catalogue: Catalogue, queries: Sequence[object], limit: int, allowed: Mask, *also: Among
    ) -> list[Hits]:
        """The filter is the shorter list: the documents that may be found, or those that may not."""
        inside, outside = (catalogue.versions[self._holds(catalogue) & each] for each in (allowed, ~allowed))
        among = Among("owner", inside) if len(inside) < len(outside) else Among("owner", outside, False)
        return self._mirror.search(queries, limit, among if len(outside) else None, *also)


class _Vectors(_Copy):
    def __init__(self, source: VectorSource, milvus: Milvus, progress: Progress) -> None:
        def rows(catalogue: Catalogue, chosen: Mask) -> Iterator[Row]:
            for places, vectors in source.vectors(catalogue, chosen, milvus.database, progress):
                for (version, chunk, start, end), vector in zip(places.tolist(), vectors, strict=True):
                    yield Row(version, chunk, start << 32 | end, vector)

        self.source = source
        name = f"vectors{vector_source.RECIPE}-{source.name}-{source.encoder.model.identity}"
        super().__init__(milvus, name, Dense(), source.holds, rows)

    def nearest(self, catalogue: Catalogue, asked: Callable[[], Floats], allowed: Mask) -> list[Nearest]:
        if not self.has_any(catalogue, allowed):
            return []
        found = self.search(catalogue, [*(vectors := asked())], _WINDOWS, allowed)
        # Milvus gives cosines, and the rows that are asked for are shorter than one.
        products = [
            hits.scores * length for hits, length in zip(found, np.linalg.norm(vectors, axis=1), strict=True)
        ]
        floor = max((float(each[-1]) for each in products if len(each) == _WINDOWS), default=None)
        owners, keys, tags, _ = map(np.concatenate, zip(*found, strict=True))
        places, cosines = (
            np.column_stack([owners, keys, tags >> 32, tags & 0xFFFFFFFF]),
            np.concatenate(products),
        )
        order = np.argsort(-cosines, kind="stable")
        best = order[np.unique(places[order], axis=0, return_index=True)[1]]
        best = best if floor is None else best[cosines[best] >= floor]
        return [Nearest(places[best], cosines[best], None if self.source.openings else floor)]


class _Keywords:
    """Chinese and other documents have collections of their own, so that neither skews the other."""

    def __init__(self, milvus: Milvus, progress: Progress) -> None:
        self._milvus, self._progress = milvus, progress
        self._documents = self._copies("whole", Bm25(_DOCUMENT_K1, DOCUMENT_B), _document_rows)
        self._chunks = self._copies("chunks", Bm25(CHUNK_K1, CHUNK_B), _chunk_rows)

    def is_behind(self, catalogue: Catalogue) -> bool:
        """Each is asked, as that is how it learns whether it has a collection to search."""
        return sum(copy.is_behind(catalogue) for copy in (*self._documents, *self._chunks)) > 0

    def catch_up(self, catalogue: Catalogue) -> None:
        for copy in (*self._documents, *self._chunks):
            copy.catch_up(catalogue)

    def scores(self, catalogue: Catalogue, query: Keywords, allowed: Mask) -> Scores:
        (documents, chunks), titles = catalogue.no_scores(), catalogue.no_scores().documents
        tokens = Keywords({keyword: round(math.sqrt(repeats)) for keyword, repeats in query.items()})
        texts = [*as_texts(tokens.elements())][:1]
        for hits in _found(self._documents, catalogue, texts, _DOCUMENTS, allowed):
            np.maximum.at(documents, catalogue.versions.searchsorted(hits.owners), hits.scores)
        # Titles are asked for apart: they match few of a long query's words, so chunks would crowd them out.
        for hits in _found(self._chunks, catalogue, texts, _DOCUMENTS, allowed, Among("key", [_TITLE])):
            np.maximum.at(titles, catalogue.versions.searchsorted(hits.owners), hits.scores)
        for hits in _found(self._chunks, catalogue, texts, _CHUNKS, allowed, Among("key", [_TITLE], False)):
            np.maximum.at(chunks, catalogue.rows_of_chunks(hits.keys), hits.scores)
        return Scores(documents + catalogue.best_of_each(chunks) + titles, chunks)

    def _copies(
        self, name: str, kind: Bm25, rows_of: Callable[[list[store.Passage]], Iterator[Row]]
    ) -> list[_Copy]:
        def rows(catalogue: Catalogue, chosen: Mask) -> Iterator[Row]:
            for passages in passages_of(catalogue, chosen, self._milvus.database, self._progress, _STEP):
                for _, group in groupby(passages, lambda passage: passage.version):
                    yield from rows_of([*group])

        return [
            _Copy(
                self._milvus, f"{name}{catalogues.RECIPE}-{language}", kind, partial(_are, is_chinese), rows
            )
            for language, is_chinese in (("chinese", True), ("other", False))
        ]


def _are(chinese: bool, catalogue: Catalogue) -> Mask:
    return np.asarray(catalogue.written_in("zh") == chinese)


def _found(
    copies: Sequence[_Copy],
    catalogue: Catalogue,
    texts: Sequence[str],
    limit: int,
    allowed: Mask,
    *also: Among,
) -> Iterator[Hits]:
    """Without the documents that the catalogue lacks, as another process may be ahead."""
    for copy in copies:
        if texts and copy.has_any(catalogue, allowed):
            [hits] = copy.search(catalogue, texts, limit, allowed, *also)
            known = np.isin(hits.owners, catalogue.versions)
            yield Hits(hits.owners[known], hits.keys[known], hits.tags[known], hits.scores[known])


def _document_rows(passages: list[store.Passage]) -> Iterator[Row]:
    """A long document has a row for each part that fits in a field, and is as good as its best."""
    title = [*keywords(passages[0].document.title)] * TITLE_COUNT
    body = [token for passage in passages for token in keywords(searched_text(passage)).elements()]
    return (Row(passages[0].version, 0, part, text) for part, text in enumerate(as_texts(title + body)))


def _chunk_rows(passages: list[store.Passage]) -> Iterator[Row]:
    """A title is of every chunk alike, so that the rest of the query chooses among them."""
    title = keywords(passages[0].document.title)
    tokens = {_TITLE: [*title]}
    for passage in passages:
        tokens[passage.id] = [
            each for each in keywords(searched_text(passage)).elements() if each not in title
        ]
    for key, held in tokens.items():
        yield from (Row(passages[0].version, key, part, text) for part, text in enumerate(as_texts(held)))
