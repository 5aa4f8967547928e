"""Keeps the catalogue in step with the store, through a saved copy that spares other processes the work."""

import threading
from pathlib import Path

from plantclinic.knowledge.retrieval.catalogue import Catalogue
from plantclinic.progress import Progress
from plantclinic.search.arrays import stamp_of
from plantclinic.search.upkeep import Upkeep
from plantclinic.store import documents as store
from plantclinic.store.changes import has_passed, latest
from plantclinic.store.database import Database
from plantclinic.store.tables import document_changes

FEW_CHUNKS = 300
"""Each process indexes so many by itself, in a fraction of a second. More are indexed once, and saved."""


class Cataloguer:
    """Threads may share it."""

    def __init__(self, path: Path, database: Database, upkeep: Upkeep, progress: Progress) -> None:
        self._path, self._database, self._upkeep, self._progress = path, database, upkeep, progress
        self._catalogue = Catalogue.empty()
        self._stamp: object = None
        self._glancing = threading.Lock()

    def current(self) -> Catalogue:
        """Or as it last stood, while another command indexes many documents."""
        if (catalogue := self._glanced()) is None:
            with self._upkeep.if_free() as is_free:
                return self.completed() if is_free else self._catalogue
        return catalogue

    def completed(self) -> Catalogue:
        """For whoever has the upkeep."""
        known = self._glanced() or self._catalogue
        with self._database.reading() as connection:
            catalogue = known.caught_up(connection, self._progress)
        if catalogue.unsaved > FEW_CHUNKS:
            catalogue = catalogue.save(self._path)
        with self._glancing:
            self._catalogue, self._stamp = catalogue, stamp_of(self._path)
        return catalogue

    def discard(self) -> None:
        with self._glancing:
            self._path.unlink(missing_ok=True)
            self._catalogue = Catalogue.empty()

    def _glanced(self) -> Catalogue | None:
        with self._glancing:
            # The file comes first, so that it cannot be newer than the connection's view.
            if (stamp := stamp_of(self._path)) != self._stamp:
                self._catalogue, self._stamp = Catalogue.load(self._path) or self._catalogue, stamp
            with self._database.reading() as connection:
                if latest(connection, document_changes) == (position := self._catalogue.position):
                    return self._catalogue
                if not has_passed(connection, document_changes, position):
                    self._catalogue = Catalogue.empty()
                if (
                    store.count_changed(connection, self._catalogue.position.sequence, FEW_CHUNKS + 1)
                    > FEW_CHUNKS
                ):
                    return None
                self._catalogue = self._catalogue.caught_up(connection)
            return self._catalogue
