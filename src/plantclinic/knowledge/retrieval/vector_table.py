"""The vectors of some documents under one encoder, in files and in memory."""

import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plantclinic.knowledge.retrieval.catalogue import Catalogue
from plantclinic.knowledge.retrieval.engines import Nearest
from plantclinic.knowledge.retrieval.vector_source import RECIPE, VectorSource
from plantclinic.progress import Progress
from plantclinic.search.arrays import Floats, load_arrays, save_arrays, stamp_of
from plantclinic.search.packed import Packed
from plantclinic.search.postings import Mask
from plantclinic.store.changes import START, Position, has_passed
from plantclinic.store.database import Database
from plantclinic.store.tables import document_changes

_ABOUT = {"recipe": RECIPE, "layout": 3}
_RECENT_WINDOWS = 4000
"""So many are kept in a file of their own, so that a new sheet does not have the rest written or read."""


class _Part:
    def __init__(self, places: NDArray[np.int64], vectors: Packed) -> None:
        self.places, self.vectors = places, vectors
        self.versions = np.unique(places[:, 0])

    def of(self, versions: NDArray[np.int64]) -> "_Part":
        if np.isin(self.versions, versions).all():
            return self
        kept = np.isin(self.places[:, 0], versions)
        return _Part(self.places[kept], self.vectors.only(kept))


_NONE = _Part(np.empty((0, 4), np.int64), Packed.of(np.empty((0, 0), np.float32)))


class _File:
    def __init__(self, path: Path, database: Database) -> None:
        self._path, self._database = path, database
        self._held: tuple[object, _Part] = None, _NONE
        self._loading = threading.Lock()

    def read(self) -> _Part:
        """Again only where it was replaced."""
        with self._loading:
            if (stamp := stamp_of(self._path)) != self._held[0]:
                self._held = stamp, self._loaded()
            return self._held[1]

    def write(self, parts: Sequence[_Part], position: Position) -> None:
        filled = [part for part in parts if len(part.places)] or [_NONE]
        arrays = {
            "places": np.concatenate([part.places for part in filled]),
            **Packed.joined([part.vectors for part in filled])._asdict(),
            "position": np.array(position, np.int64),
        }
        save_arrays(self._path, _ABOUT, arrays)

    def _loaded(self) -> _Part:
        about, arrays = load_arrays(self._path) or (None, {})
        position = Position(*map(int, arrays.get("position", START)))
        with self._database.reading() as connection:
            is_usable = about == _ABOUT and has_passed(connection, document_changes, position)
        return (
            _Part(arrays["places"], Packed(*(arrays[name] for name in Packed._fields)))
            if is_usable
            else _NONE
        )


class FileTable:
    """An exact scan."""

    def __init__(self, source: VectorSource, folder: Path, database: Database, progress: Progress) -> None:
        self.source, self._database, self._progress = source, database, progress
        name = f"{source.name}-{source.encoder.model.identity}"
        self._bulk, self._recent = (_File(folder / f"{name}{end}.npz", database) for end in ("", "-recent"))
        self._apart = lru_cache(1)(_apart)
        self._whole: object = None

    def nearest(self, catalogue: Catalogue, asked: Callable[[], Floats], allowed: Mask) -> list[Nearest]:
        parts = (part for part in self._parts() if len(part.places))
        return [Nearest(part.places, part.vectors.highest_products(asked())) for part in parts]

    def is_behind(self, catalogue: Catalogue) -> bool:
        parts = self._parts()
        if (now := (catalogue.position, parts)) != self._whole and self._missing(parts, catalogue).any():
            return True
        self._whole = now
        return False

    def catch_up(self, catalogue: Catalogue) -> None:
        known = self._parts()
        made = self.source.vectors(catalogue, self._missing(known, catalogue), self._database, self._progress)
        added = [_Part(places, Packed.of(vectors)) for places, vectors in made]
        bulk, recent = (part.of(catalogue.versions) for part in known)
        if bulk is not known[0] or sum(len(part.places) for part in (recent, *added)) > _RECENT_WINDOWS:
            self._bulk.write([bulk, recent, *added], catalogue.position)
            self._recent.write([], catalogue.position)
        elif added or recent is not known[1]:
            self._recent.write([recent, *added], catalogue.position)

    def _parts(self) -> tuple[_Part, _Part]:
        recent, bulk = self._recent.read(), self._bulk.read()
        return self._apart(bulk, recent)

    def _missing(self, parts: Sequence[_Part], catalogue: Catalogue) -> Mask:
        held = np.concatenate([part.versions for part in parts])
        return self.source.holds(catalogue) & ~np.isin(catalogue.versions, held)


def _apart(bulk: _Part, recent: _Part) -> tuple[_Part, _Part]:
    """While the recent ones move to the bulk, or if that was cut short, they are in both."""
    return bulk, recent.of(np.setdiff1d(recent.versions, bulk.versions, assume_unique=True))
