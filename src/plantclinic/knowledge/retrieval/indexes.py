"""Keeps the keyword and vector indexes in step with the store."""

from collections.abc import Sequence
from functools import cached_property

from plantclinic.drafts import sweep_drafts
from plantclinic.errors import ModelError
from plantclinic.knowledge.retrieval.catalogue import Catalogue
from plantclinic.knowledge.retrieval.cataloguer import Cataloguer
from plantclinic.knowledge.retrieval.dense import Dense
from plantclinic.knowledge.retrieval.engines import Derived, Engine
from plantclinic.knowledge.retrieval.local import LocalEngine
from plantclinic.knowledge.retrieval.on_milvus import MilvusEngine
from plantclinic.models.search_models import search_encoders
from plantclinic.progress import Progress
from plantclinic.results.base import Note
from plantclinic.search.milvus.server import Milvus
from plantclinic.search.upkeep import Upkeep, kept_without_server
from plantclinic.settings import Settings
from plantclinic.store.database import Database
from plantclinic.wording import Wording


class Indexes:
    """Threads may share them. A search neither waits for a command that is indexing, nor does its work."""

    def __init__(
        self, database: Database, settings: Settings, progress: Progress, milvus: Milvus | None
    ) -> None:
        self._settings, self._progress = settings, progress
        self._folder = database.home / "knowledge-index"
        self.engine: Engine = (
            MilvusEngine(milvus, progress) if milvus else LocalEngine(self._folder, database, progress)
        )
        self.upkeep = Upkeep(database, "knowledge-index")
        self._cataloguer = Cataloguer(self._folder / "keywords.npz", database, self.upkeep, progress)

    def catalogue(self) -> Catalogue:
        return self._cataloguer.current()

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
        """Without its model, the dense channel waits. Without its server, all of it does."""
        warnings: list[Note] = []
        with self.upkeep.taken(), kept_without_server(warnings):
            sweep_drafts(self._folder)
            catalogue = self._cataloguer.completed()
            try:
                self.engine.keywords.catch_up(catalogue)
                for table in self.dense.tables_to_prepare(catalogue) if self.dense else ():
                    table.catch_up(catalogue)
            except ModelError as error:
                warnings.append(Wording().note("search_no_dense", reason=error))
        return warnings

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
            self.engine.discard()
            self._cataloguer.discard()
