"""The documents and the graph at one moment, as answers look things up in them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np
from sqlalchemy.exc import NoResultFound

from plantclinic.answers.instructions import addresses_a_model
from plantclinic.answers.sheets import Sheet
from plantclinic.errors import StoreError
from plantclinic.knowledge.graph.reading import Graph
from plantclinic.knowledge.retrieval.catalogue import Catalogue
from plantclinic.results.answers import Quote
from plantclinic.results.documents import FullDocument
from plantclinic.search.keywords import CHINESE
from plantclinic.store import documents as store
from plantclinic.store.database import Database
from plantclinic.store.facts import StoredFact, cited

_SHEETS_KEPT = 256


class Holdings:
    def __init__(self, database: Database, graph: Graph, catalogue: Catalogue) -> None:
        self._database, self.graph, self.catalogue = database, graph, catalogue
        with database.reading() as connection:
            self.documents = store.described(connection)
        self.versions = {document.id: version for version, document in self.documents.items()}
        self.subjects = {key: node for key, node in graph.subjects().items() if key in self.documents}
        self._about = defaultdict(list)
        for version, node in sorted(self.subjects.items()):
            self._about[node].append(version)
        self.sheet = lru_cache(_SHEETS_KEPT)(self._sheet)

    def about(self, nodes: Iterable[str]) -> list[int]:
        """The versions of the sheets on these."""
        return [version for node in nodes for version in self._about.get(node, ())]

    def is_weed(self, nodes: Sequence[str]) -> bool:
        """A plant with a sheet of its own, which is no crop."""
        is_crop = any(self.graph.known.vocabulary.find_crop(node.partition(":")[2]) for node in nodes)
        return bool(self.about(nodes)) and not is_crop

    def quotes(self, facts: Sequence[StoredFact]) -> list[Quote | None]:
        """None where the words give orders to a model, or the document has gone."""
        with self._database.reading() as connection:
            texts = cited(connection, {fact.version for fact in facts})
        return [self._quote(fact, texts[fact.version]) if fact.version in texts else None for fact in facts]

    def has(self, version: int, keyword: int) -> bool:
        rows, _ = self.catalogue.texts.holding(keyword)
        return version in self.catalogue.chunks[rows, 1]

    def holders(self, keyword: int) -> int:
        """How many documents have it."""
        rows, _ = self.catalogue.texts.holding(keyword)
        return len(np.unique(self.catalogue.owners[rows]))

    def rarity(self, keyword: int) -> float:
        """From near 0 for what every document has, to 1 for what none has."""
        among = self._chinese if keyword & CHINESE else len(self.documents) - self._chinese
        return max(0.05, 1 - math.log(1 + self.holders(keyword)) / math.log(2 + among))

    @cached_property
    def _chinese(self) -> int:
        return int(self.catalogue.written_in("zh").sum())

    @staticmethod
    def _quote(fact: StoredFact, document: dict[str, object]) -> Quote | None:
        words = str(document["text"])[fact.start : fact.end]
        if _is_planted(words) or _is_planted(str(document["title"])):
            return None
        place = {"document": document["id"], "page": fact.page, "start": fact.start, "end": fact.end}
        return Quote.model_validate({**document, **place, "quote": words})

    def _sheet(self, version: int) -> Sheet:
        return Sheet(version, self.documents[version], self._load, self.graph.known)

    def _load(self, version: int) -> FullDocument:
        try:
            with self._database.reading() as connection:
                return store.load(connection, version)
        except NoResultFound:
            raise StoreError("A document was removed while the question was answered. Ask again.") from None


_is_planted = lru_cache(4096)(addresses_a_model)
