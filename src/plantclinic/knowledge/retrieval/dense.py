"""The dense channel: cosines between a query and the windows of each document."""

import re
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plantclinic.knowledge.retrieval.catalogue import Catalogue, Scores
from plantclinic.knowledge.retrieval.engines import Engine, Nearest, VectorTable
from plantclinic.knowledge.retrieval.fusion import spread
from plantclinic.knowledge.retrieval.queries import Query
from plantclinic.knowledge.retrieval.vector_source import VectorSource
from plantclinic.knowledge.retrieval.windows import windows
from plantclinic.models.search_models import SearchEncoder, SearchEncoders
from plantclinic.results.documents import Span
from plantclinic.search.arrays import Floats
from plantclinic.search.postings import Mask

_BEST_WINDOWS = 3
_LEAST_COSINE = 0.2
_ACROSS_LANGUAGES = 0.5
_BEST_SENTENCE, _MOST_SENTENCES = 1 / 3, 12
_OPENING_TOKENS = 24
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|(?<=[。？！])")


class Nearness(NamedTuple):
    scores: Scores
    places: NDArray[np.int64]
    """The chunk id, start and end of each window."""
    cosines: Floats

    def best_window(self, chunk_id: int) -> Span | None:
        [own] = np.nonzero(self.places[:, 0] == chunk_id)
        if not len(own):
            return None
        _, start, end = self.places[own[self.cosines[own].argmax()]].tolist()
        return start, end


class Dense:
    """English has an encoder of its own, which finds far more than the multilingual one does."""

    def __init__(self, encoders: SearchEncoders, engine: Engine, folder: Path, shared: Path) -> None:
        """The starter's vectors are kept in `shared`, so that only a user's first home pays for them."""
        english, multilingual = encoders

        def tables(name: str, encoder: SearchEncoder, in_english: bool, **how: bool) -> list[VectorTable]:
            def holds(catalogue: Catalogue) -> Mask:
                return np.asarray(catalogue.written_in("en") == in_english)

            own = VectorSource(name, encoder, lambda each: holds(each) & ~each.starters, folder, **how)
            starter = VectorSource(
                f"starter-{name}", encoder, lambda each: holds(each) & each.starters, shared
            )
            return [engine.table(own), engine.table(starter)]

        self._english, self._starter_english = tables("english", english, True)
        self._other, self._starter_other = tables("other", multilingual, False)
        self._openings = self._english
        if english is not multilingual:
            self._openings, _ = tables("openings", multilingual, True, openings=True)

    def tables_for(self, in_english: bool, *, across: bool) -> list[VectorTable]:
        """To search `across` languages, an English query needs the second, slower encoder."""
        if in_english:
            return [self._english, self._starter_english, *[self._other] * across]
        return [self._other, self._starter_other, self._openings]

    def tables_to_prepare(self, catalogue: Catalogue) -> list[VectorTable]:
        """A clinic whose documents are all in English loads the multilingual encoder only if asked to."""
        has_others = self._other.source.holds(catalogue).any()
        return [self._english, self._other, *([self._openings] if has_others else [])]


class Asking:
    """One query's dense channel. Each table is searched, and each encoder run, once at most."""

    def __init__(self, query: Query, catalogue: Catalogue, allowed: Mask, *, closely: bool) -> None:
        self._catalogue, self._allowed = catalogue, allowed
        self._is_alike = catalogue.written_in("en") == query.in_english
        # Keywords reach no document in another language, so then the whole query is read.
        has_keywords = (catalogue.written_in(query.language) & allowed & ~catalogue.starters).any()
        read = _by_sentence if closely else _opening if has_keywords else _whole
        self._asked = cache(partial(read, query.query))
        self._found: dict[VectorTable, list[Nearest]] = {}

    def nearness(self, tables: list[VectorTable]) -> Nearness:
        catalogue = self._catalogue
        places, cosines = self._windows(tables)
        rows = catalogue.rows_of_chunks(places[:, 0])
        chunks = catalogue.no_scores().chunks
        np.maximum.at(chunks, rows, cosines)
        documents = _mean_of_best(catalogue.owners[rows], cosines, len(catalogue.entries))
        documents[documents < _LEAST_COSINE] = 0
        # Cosines across languages, or under another encoder, are on another scale.
        alike, others = spread(documents * self._is_alike), spread(documents * ~self._is_alike)
        return Nearness(Scores(alike + _share_of_others(alike) * others, chunks), places, cosines)

    def at_best(self, near: Nearness) -> Floats:
        """The most that the documents in other languages could score. The rest get nothing."""
        return np.asarray(_share_of_others(near.scores.documents) * ~self._is_alike, np.float32)

    def _windows(self, tables: list[VectorTable]) -> tuple[NDArray[np.int64], Floats]:
        catalogue, found = self._catalogue, [Nearest(np.empty((0, 4), np.int64), np.empty(0, np.float32))]
        for table in tables:
            if table not in self._found:
                asked = partial(self._asked, table.source.encoder)
                self._found[table] = table.nearest(catalogue, asked, self._allowed)
            found += self._found[table]
        places, cosines = map(np.concatenate, zip(*(_padded(each, catalogue) for each in found), strict=True))
        kept = np.isin(places[:, 0], catalogue.versions[self._allowed])
        return (places[:, 1:], cosines) if kept.all() else (places[kept, 1:], cosines[kept])


def _share_of_others(alike: Floats) -> float:
    return _ACROSS_LANGUAGES if alike.any() else 1


def _padded(nearest: Nearest, catalogue: Catalogue) -> tuple[NDArray[np.int64], Floats]:
    """A document with one window among the nearest would otherwise be judged by that one alone."""
    places, cosines, floor = nearest
    if floor is None:
        return places, cosines
    versions, firsts, found = np.unique(places[:, 0], return_index=True, return_counts=True)
    of_chunks = catalogue.chunks[:, 1]
    # It has a window for each chunk, at least.
    held = of_chunks.searchsorted(versions, "right") - of_chunks.searchsorted(versions)
    again = np.repeat(places[firsts], (held.clip(max=_BEST_WINDOWS) - found).clip(min=0), axis=0)
    return np.concatenate([places, again]), np.concatenate([cosines, np.full(len(again), floor, np.float32)])


def _opening(query: str, encoder: SearchEncoder) -> Floats:
    model, prefix = encoder.model, encoder.query_prefix
    start, end = next(windows(query, model.count, _OPENING_TOKENS, prefix))
    return model.encode([prefix + query[start:end]])


def _by_sentence(query: str, encoder: SearchEncoder) -> Floats:
    """In a story, one sentence often holds the question."""
    sentences = sorted(filter(None, _SENTENCE_END.split(query)), key=len, reverse=True)
    return _whole(query, encoder, sentences[:_MOST_SENTENCES])


def _whole(query: str, encoder: SearchEncoder, sentences: Sequence[str] = ()) -> Floats:
    """However long it is. With sentences, it is blended with each."""
    model, prefix = encoder.model, encoder.query_prefix
    parts = [query[start:end] for start, end in windows(query, model.count, model.max_tokens, prefix)]
    vectors = model.encode([prefix + text for text in (*parts, *sentences)])
    whole = np.array([[*map(len, parts)]], np.float32) @ vectors[: len(parts)]
    blends = whole / np.linalg.norm(whole)
    if sentences:
        blends = (1 - _BEST_SENTENCE) * blends + _BEST_SENTENCE * vectors[len(parts) :]
    return np.asarray(blends, np.float32)


def _mean_of_best(owners: NDArray[np.intp], cosines: Floats, size: int) -> Floats:
    """Each document's best window is taken out, and then its next: that is faster than sorting them."""
    left, sums = cosines.copy(), np.zeros(size)
    for _ in range(_BEST_WINDOWS):
        best, taken = np.full(size, -np.inf, np.float32), np.full(size, -1)
        np.maximum.at(best, owners, left)
        [tops] = np.nonzero(left == best[owners])
        taken[owners[tops]] = tops
        left[taken[taken >= 0]] = -np.inf
        sums += np.where(best > -np.inf, best, 0)
    return np.asarray(sums / np.bincount(owners, minlength=size).clip(1, _BEST_WINDOWS), np.float32)
