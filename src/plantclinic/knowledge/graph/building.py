"""Keeps the graph in step with the documents."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from plantclinic.errors import ModelError
from plantclinic.knowledge.graph.facts import Fact
from plantclinic.knowledge.graph.recipes import recipes_by_language
from plantclinic.knowledge.tagging.tags import Tagger
from plantclinic.progress import Progress
from plantclinic.results.base import Note
from plantclinic.results.documents import FullDocument
from plantclinic.store import documents
from plantclinic.store import fact_writes as store
from plantclinic.store.database import Database
from plantclinic.store.fact_writes import Extracted, Run
from plantclinic.vocabulary import Vocabulary
from plantclinic.wording import Wording

if TYPE_CHECKING:
    from plantclinic.knowledge.graph.reader import Reader

_BATCH = 50
_SHEET = "fact sheet"


class Extractor(Protocol):
    @property
    def identity(self) -> str: ...

    def extract(self, document: FullDocument) -> list[Fact]: ...


def update_graph(
    database: Database,
    vocabulary: Vocabulary,
    progress: Progress,
    tagger: Tagger | None = None,
    model: Extractor | None = None,
) -> list[Note]:
    """Reads the documents that are new, or were read by other rules. Call it after a removal too."""
    with database.lock("graph"):
        update, warnings = _Update(database, vocabulary, progress, tagger), []
        try:
            update.by_rules()
        except ModelError as error:
            warnings.append(Wording().note("graph_tagger_failed", reason=error))
            update = _Update(database, vocabulary, progress, None)
            update.by_rules()
        return warnings + (update.by_model(model) if model else [])


def is_behind(database: Database, recipes: Mapping[str | None, str]) -> bool:
    """Whether the rules have anything to read. It takes no lock."""
    with database.reading() as connection:
        waiting = store.waiting(connection, "rules", recipes)
        return bool(waiting or store.outdated_borrowers(connection, store.lenders(connection)))


@dataclass
class _Update:
    _database: Database
    _vocabulary: Vocabulary
    _progress: Progress
    _tagger: Tagger | None

    def by_rules(self) -> None:
        """Fact sheets come first, as other documents are read with their names."""
        recipes = recipes_by_language(self._database.home, self._tagger)
        with self._database.reading() as connection:
            waiting = store.waiting(connection, "rules", recipes)
        self._sheets({version: recipe for version, format_, recipe in waiting if format_ == _SHEET})
        self._others({version: recipe for version, format_, recipe in waiting if format_ != _SHEET})

    def _sheets(self, recipes: dict[int, str]) -> None:
        def read(version: int, full: FullDocument) -> list[Extracted]:
            return self._reader.sheet(version, full, recipes[version])

        self._read(list(recipes), read, _BATCH)

    def _others(self, recipes: dict[int, str]) -> None:
        """Also those that were read when there were other fact sheets."""
        with self._database.reading() as connection:
            lenders = store.lenders(connection)
            outdated = store.outdated_borrowers(connection, lenders)
        doubtful = {version: run for version, run in outdated.items() if version not in recipes}

        def read(version: int, full: FullDocument) -> list[Extracted]:
            earlier = doubtful.get(version)
            recipe = earlier.recipe if earlier else recipes[version]
            return self._reader.other(version, full, recipe, lenders, earlier)

        self._read(sorted({*recipes, *doubtful}), read, batch=1)
        if doubtful:
            with self._database.writing() as connection:
                store.mark_checked(connection, doubtful, lenders)

    def by_model(self, model: Extractor) -> list[Note]:
        with self._database.reading() as connection:
            unread = store.waiting(connection, "model", {None: model.identity})
            starters = documents.starter_versions(connection)
        waiting = [version for version, *_ in unread if version not in starters]

        def ask(version: int, full: FullDocument) -> list[Extracted]:
            facts = model.extract(full)
            waiting.remove(version)
            return [self._reader.given(Run(version, "model", model.identity), full, facts)]

        try:
            self._read(list(waiting), ask, batch=1, step="Asking the model for facts")
        except ModelError as error:
            return [Wording().note("graph_model_failed", reason=error, count=len(waiting))]
        return []

    def _read(
        self,
        versions: Sequence[int],
        read: Callable[[int, FullDocument], list[Extracted]],
        batch: int,
        step: str = "Extracting facts",
    ) -> None:
        for first in range(0, len(versions), batch):
            self._progress(step, first, len(versions))
            with self._database.reading() as connection:
                present = sorted(store.active_among(connection, versions[first : first + batch]))
                loaded = {version: documents.load(connection, version) for version in present}
            if extracted := [each for version, full in loaded.items() for each in read(version, full)]:
                with self._database.writing() as connection:
                    store.replace(connection, extracted)
        if versions:
            self._progress(step, len(versions), len(versions))

    @cached_property
    def _reader(self) -> "Reader":
        from plantclinic.knowledge.graph.reader import Reader

        return Reader(self._database, self._vocabulary, self._tagger)
