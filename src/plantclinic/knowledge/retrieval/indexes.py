"""Keeps the keyword and vector indexes in step with the store."""

from collections.abc import Sequence
from functools import cached_property

from plantclinic.errors import ModelError
from plantclinic.knowledge.retrieval.catalogue import Catalogue
from plantclinic.knowledge.retrieval.cataloguer import Cataloguer
from plantclinic.knowledge.retrieval.dense import Dense
from plantclinic.knowledge.retrieval.engines import Derived, Engine
from plantclinic.knowledge.retrieval.local import LocalEngine
from plantclinic.models.search_models import search_encoders
from plantclinic.progress import Progress
from plantclinic.results.base import Note
from plantclinic.search.upkeep import Upkeep
from plantclinic.settings import Settings
from plantclinic.store.database import Database
from plantclinic.wording import Wording


class Indexes:
    """Threads may share them. A search neither waits for a command that is indexing, nor does its work."""

    def __init__(self, database: Database, settings: Settings, progress: Progress) -> None:
        self._database, self._settings, self._progress = database, settings, progress
        self._folder = database.home / "knowledge-index"
        self.upkeep = Upkeep(database, "knowledge-index")
        self._cataloguer = Cataloguer(self._folder / "keywords.npz", database, self.upkeep, progress)

    def catalogue(self) -> Catalogue:
        return self._cataloguer.current()

    @cached_property
    def engine(self) -> Engine:
        return LocalEngine(self._folder, self._database, self._progress)

    @cached_property
    def dense(self) -> Dense | None:
        encoders = search_encoders(self._settings, self._progress)
        return encoders and Dense(
            encoders, self.engine, self._folder, self._settings.cache / "starter-vectors"
        )

    def complete_catalogue(self) -> Catalogue:
        with self.upkeep.taken():
            return self._cataloguer.completed()

    def complete(self) -> list[Note]:
        """Without its model, the dense channel waits until there is one."""
        with self.upkeep.taken():
            catalogue = self._cataloguer.completed()
            try:
                self.engine.keywords.catch_up(catalogue)
                for table in self.dense.tables_to_prepare(catalogue) if self.dense else ():
                    table.catch_up(catalogue)
            except ModelError as error:
                return [Wording().note("search_no_dense", reason=error)]
        return []

    def prepare(self, tables: Sequence[Derived], catalogue: Catalogue) -> bool:
        """False where another command is still at them."""
        if not (behind := [table for table in tables if table.is_behind(catalogue)]):
            return True
        with self.upkeep.if_free() as is_free:
            for table in behind if is_free else ():
                table.catch_up(self._cataloguer.completed())
        return is_free

    def discard(self) -> None:
        """All but the stored vectors of texts, which are checked whenever they are read."""
        with self.upkeep.taken():
            for file in self._folder.glob("*.npz"):
                file.unlink(missing_ok=True)
            self._cataloguer.discard()
