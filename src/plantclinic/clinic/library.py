"""Keeps the graph and the search index in step with a clinic's documents."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from filelock import Timeout
from sqlalchemy import Connection

from plantclinic.clinic.parts import Parts
from plantclinic.formulary.shelf import Shelf
from plantclinic.formulary.situation import Situation
from plantclinic.formulary.standing import Standings
from plantclinic.knowledge.documents.adding import Adder
from plantclinic.knowledge.graph import standings as graph_standings
from plantclinic.knowledge.graph.building import Extractor, is_behind, update_graph
from plantclinic.knowledge.graph.model_extractor import ModelExtractor
from plantclinic.knowledge.graph.pesticides import Pesticides
from plantclinic.knowledge.graph.reading import Graph
from plantclinic.knowledge.graph.recipes import recipes_by_language
from plantclinic.knowledge.profile_sheets import profile_sheets
from plantclinic.knowledge.retrieval.indexes import Indexes
from plantclinic.knowledge.retrieval.queries import Query
from plantclinic.knowledge.retrieval.searcher import Searcher
from plantclinic.knowledge.retrieval.standings import with_standings
from plantclinic.knowledge.starter import install_starter
from plantclinic.knowledge.tagging.trained import load_tagger
from plantclinic.models.language_model import language_model
from plantclinic.results.base import Language, Note
from plantclinic.results.documents import DocumentImport
from plantclinic.results.graph import Entity
from plantclinic.results.search import SearchResult
from plantclinic.store import fact_writes, facts
from plantclinic.wording import Wording

_LOCK = "knowledge"


class Library:
    """Threads may share it."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._has_starter = False
        self._settled: object = None
        self.indexes = Indexes(parts.database, parts.settings, parts.progress, parts.milvus)

    def adder(self) -> Adder:
        parts = self._parts
        return Adder(parts.database, parts.settings.chunk_size, parts.today(), parts.progress)

    @cached_property
    def graph(self) -> Graph:
        return Graph(self._parts.database, self._parts.vocabulary)

    @cached_property
    def pesticides(self) -> Pesticides:
        return Pesticides(self._parts.vocabulary)

    @cached_property
    def searcher(self) -> Searcher:
        parts = self._parts
        return Searcher(
            parts.database, parts.vocabulary, self.graph, self.indexes, parts.settings, parts.progress
        )

    def search(self, query: Query, region: str | None, language: Language | None = None) -> SearchResult:
        """Pesticides are checked for `region`, in `language` or else in the query's."""
        wording = Wording(language or query.language)
        warnings = self.catch_up(query.language)
        found = self.searcher.search(query)
        found = found.model_copy(update={"warnings": list(dict.fromkeys([*warnings, *found.warnings]))})
        with self._parts.database.reading() as connection:
            standings = self._standings(connection, region, wording)
            return with_standings(found, connection, self.pesticides, standings, wording)

    def show(self, name: str, region: str | None) -> Entity:
        warnings = self.catch_up()
        entity = self.graph.show(name)
        wording = Wording(entity.language)
        with self._parts.database.reading() as connection:
            standings = self._standings(connection, region, wording)
            entity = graph_standings.with_standings(entity, self.pesticides, standings, wording)
        return entity.model_copy(update={"warnings": [*entity.warnings, *warnings]})

    def add(self, job: Callable[[Adder], DocumentImport]) -> DocumentImport:
        """The upkeep is taken first, so that no search begins to index what the job has stored."""
        with self.indexes.upkeep.taken():
            adder = self.adder()
            adder.tidy()
            report = job(adder)
            if report.failed == len(report.files):
                return report
            warnings = self.complete_by_rules()
        return report.model_copy(update={"warnings": [*warnings, *self.ask_model()]})

    def catch_up(self, language: Language = "en") -> list[Note]:
        """Before reading. It asks no language model, and does not wait for another command."""
        if self._has_starter and not self._is_behind():
            return []
        with self.indexes.upkeep.if_free() as is_free, suppress(Timeout):
            if is_free:
                self.install_starter()
                return self.update_graph(patience=0) if self._is_behind() else []
        return [Wording(language).note("search_still_indexing")]

    def forget(self) -> None:
        """After a removal: names that only the removed sheets gave may have been found in other documents."""
        with self.indexes.upkeep.if_free() as is_free:
            if is_free:
                self.catch_up()
                self.indexes.complete()

    def update_graph(self, model: Extractor | None = None, patience: float = -1) -> list[Note]:
        parts = self._parts
        with parts.database.lock(_LOCK).acquire(timeout=patience):
            self.install_starter()
            tagger = load_tagger(parts.settings.home)
            return update_graph(parts.database, parts.vocabulary, parts.progress, tagger, model)

    def complete_graph(self, *, rebuild: bool) -> list[Note]:
        """Each document's facts serve until they are replaced. Those that a model found are kept."""
        with self.indexes.upkeep.taken():
            if rebuild:
                with self._parts.database.writing() as connection:
                    fact_writes.outdate(connection, "rules")
            return self.update_graph()

    def install_starter(self) -> None:
        if not self._has_starter:
            parts = self._parts
            is_wanted = parts.settings.starter_knowledge
            install_starter(
                self.adder(), profile_sheets(parts.profiles, parts.vocabulary) if is_wanted else []
            )
            self._has_starter = True

    def complete_by_rules(self, *, rebuild: bool = False) -> list[Note]:
        """Keywords come first: they take seconds, and then the documents can be found."""
        with self.indexes.upkeep.taken():
            if rebuild:
                self.indexes.discard()
            self.install_starter()
            self.indexes.complete_catalogue()
            return (self.update_graph() if self._is_behind() else []) + self.indexes.complete()

    def ask_model(self) -> list[Note]:
        if (asked := language_model(self._parts.settings)) is None:
            return []
        warnings = self.update_graph(model := ModelExtractor(asked))
        if skipped := model.tally["skipped"]:
            warnings.append(Wording().note("graph_model_skipped", count=skipped, read=model.tally["read"]))
        return warnings

    def _is_behind(self) -> bool:
        home, database = self._parts.settings.home, self._parts.database
        with database.reading() as connection:
            now = facts.stamp(connection), (recipes := recipes_by_language(home, load_tagger(home)))
        if now != self._settled and not is_behind(database, recipes):
            self._settled = now
        return now != self._settled

    def _standings(self, connection: Connection, region: str | None, wording: Wording) -> Standings:
        parts = self._parts
        shelf, situation = Shelf(connection, parts.dialect), Situation(today=parts.today(), region=region)
        return Standings(shelf, situation, wording, parts.settings.register_max_age_years)
