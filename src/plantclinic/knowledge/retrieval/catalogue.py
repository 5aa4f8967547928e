"""The documents and their chunks as rows of arrays, with their keywords. It is derived from the store."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from plantclinic.progress import Progress, silent
from plantclinic.search.arrays import Floats, load_arrays, save_arrays
from plantclinic.search.keywords import Keywords, keywords
from plantclinic.search.postings import Lists, Mask, Postings, Rows
from plantclinic.store import documents as store
from plantclinic.store.changes import START, Position, has_passed, latest
from plantclinic.store.tables import document_changes

RECIPE = 1
"""Raise it whenever a text's keywords change."""
_LAYOUT = 2
_STEP = "Indexing keywords"


class Entry(NamedTuple):
    version: int
    language: str | None
    kind: str
    region: str | None
    starter: bool


class Scores(NamedTuple):
    """What one channel makes of a query. Zero is not found."""

    documents: Floats
    chunks: Floats


@dataclass(frozen=True)
class Catalogue:
    position: Position
    entries: list[Entry]
    titles: Postings
    """A row for each entry."""
    chunks: NDArray[np.int64]
    """Each chunk's id, version, start and end, in the order of the entries."""
    texts: Postings
    """A row for each chunk."""
    unsaved: int = 0
    """How many chunks have come or gone since it was last saved."""

    @classmethod
    def empty(cls) -> Self:
        none = Postings.of(Lists.of([]))
        return cls(START, [], none, np.empty((0, 4), np.int64), none)

    @classmethod
    def load(cls, path: Path) -> Self | None:
        about, arrays = load_arrays(path) or ({}, {})
        if (about.get("recipe"), about.get("layout")) != (RECIPE, _LAYOUT):
            return None
        titles, texts = (
            Postings.of(Lists(*(arrays[f"{part}_{name}"] for name in Lists._fields)))
            for part in ("titles", "texts")
        )
        position, entries = Position(about["change"], about["mark"]), about["entries"]
        return cls(position, [Entry(*each) for each in entries], titles, arrays["chunks"], texts)

    def save(self, path: Path) -> Self:
        parts = {"titles": self.titles.merged(), "texts": self.texts.merged()}
        arrays = {
            f"{part}_{name}": values for part in parts for name, values in parts[part]._asdict().items()
        }
        change, mark = self.position
        about = {"recipe": RECIPE, "layout": _LAYOUT, "change": change, "mark": mark, "entries": self.entries}
        save_arrays(path, about, {"chunks": self.chunks, **arrays})
        return replace(
            self, titles=Postings.of(parts["titles"]), texts=Postings.of(parts["texts"]), unsaved=0
        )

    def caught_up(self, connection: Connection, progress: Progress = silent) -> "Catalogue":
        """Itself, where nothing changed. Only the documents that did are read."""
        if (position := latest(connection, document_changes)) == self.position:
            return self
        known = self if has_passed(connection, document_changes, self.position) else self.empty()
        since = known.position.sequence
        kept = ~np.isin(known.versions, [*store.versions_changed(connection, since)])
        added, chunks = Catalogue._of(store.passages_changed(connection, since), progress), kept[known.owners]
        return Catalogue(
            position,
            [*compress(known.entries, kept.tolist()), *added.entries],
            known.titles.changed(kept, added.titles.bulk),
            np.concatenate([known.chunks[chunks], added.chunks]),
            known.texts.changed(chunks, added.texts.bulk),
            known.unsaved + len(added.chunks) + int((~chunks).sum()),
        )

    @classmethod
    def _of(cls, passages: Iterable[store.Passage], progress: Progress) -> Self:
        entries: dict[int, Entry] = {}
        titles, chunks = [], []

        def texts() -> Iterator[Keywords]:
            """One at a time, as all the passages would not fit in memory."""
            for each in passages:
                if not entries:
                    progress(_STEP, 0, 1)
                if (version := each.version) not in entries:
                    about = each.document
                    entries[version] = Entry(
                        version, about.language, about.kind, about.region, about.is_starter
                    )
                    titles.append(keywords(about.title))
                chunks.append((each.id, version, each.chunk.start, each.chunk.end))
                yield keywords(searched_text(each))

        postings = Postings.of(Lists.of(texts()))
        if entries:
            progress(_STEP, 1, 1)
        places = np.array(chunks, np.int64).reshape(-1, 4)
        return cls(START, [*entries.values()], Postings.of(Lists.of(titles)), places, postings)

    @cached_property
    def versions(self) -> NDArray[np.int64]:
        return np.array([entry.version for entry in self.entries], np.int64)

    @cached_property
    def owners(self) -> NDArray[np.intp]:
        """The row of each chunk's entry."""
        return self.versions.searchsorted(self.chunks[:, 1])

    def written_in(self, language: str | None) -> Mask:
        return self._by_language.get(language, np.zeros(len(self.entries), np.bool_))

    @cached_property
    def _by_language(self) -> dict[str | None, Mask]:
        languages = np.array([entry.language for entry in self.entries], object)
        return {language: languages == language for language in set(languages)}

    @cached_property
    def starters(self) -> Mask:
        return np.array([entry.starter for entry in self.entries], np.bool_)

    def chunks_of(self, row: int) -> slice:
        return slice(*self.owners.searchsorted([row, row + 1]))

    def rows_of_chunks(self, ids: NDArray[np.int64]) -> NDArray[np.intp]:
        """Documents are stored one at a time, so the ids of their chunks only grow."""
        return self._ids.searchsorted(ids)

    @cached_property
    def _ids(self) -> NDArray[np.int64]:
        """A column would be copied for each search."""
        return self.chunks[:, 0].copy()

    def chunks_at(self, places: Sequence[tuple[int, int]]) -> Rows:
        """Those in which one of the places lies. A place is a version and an offset."""
        if not (places and len(self.chunks)):
            return np.empty(0, np.int32)
        versions, offsets = np.array(places, np.int64).T
        rows = self._starts.searchsorted(versions << 32 | offsets, "right") - 1
        return np.unique(rows[self.chunks[rows, 1] == versions]).astype(np.int32)

    @cached_property
    def _starts(self) -> NDArray[np.int64]:
        return self.chunks[:, 1] << 32 | self.chunks[:, 2]

    def best_of_each(self, chunk_scores: Floats) -> Floats:
        best = np.zeros(len(self.entries), np.float32)
        np.maximum.at(best, self.owners, chunk_scores)
        return best

    def no_scores(self) -> Scores:
        return Scores(np.zeros(len(self.entries), np.float32), np.zeros(len(self.chunks), np.float32))


def searched_text(passage: store.Passage) -> str:
    """A chunk that opens a section already holds the heading."""
    context = (each for each in (*passage.headings, passage.headers) if each not in passage.text)
    return "\n".join([*context, passage.text])
