"""Entities and documents, a page at a time. What is worked out is kept until its grounds change."""

import re
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

from filelock import Timeout

from plantclinic.clinic.parts import Parts
from plantclinic.formulary.situation import Situation
from plantclinic.formulary.stamp import stamp
from plantclinic.formulary.standing import Standings
from plantclinic.knowledge.documents.stretches import Stretch
from plantclinic.knowledge.graph.digests import Digest, Selection, digest_of
from plantclinic.knowledge.graph.headings import LABEL_OPENING, constituents
from plantclinic.knowledge.graph.reading import Graph
from plantclinic.knowledge.graph.standings import with_standings
from plantclinic.knowledge.retrieval.passages import may_hold_a_dose
from plantclinic.results.base import Language, Note
from plantclinic.results.graph import Entity
from plantclinic.results.similar import ActiveCheck
from plantclinic.store import documents, facts
from plantclinic.wording import Wording

_ENTITIES, _PAGES, _LINES = 32, 256, 20_000
# Text that names a pesticide is read word by word, which is slow, so it is cut as small as it can be.
_BREAK = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|(?<=。)|\n\n|(?<=\|)\n")


class Checked(NamedTuple):
    pesticides: list[ActiveCheck]
    warnings: list[Note]


class ReadingRoom:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._entities = lru_cache(_ENTITIES)(self._entity)
        self._digests = lru_cache(_PAGES)(self._digest)
        self._checks = lru_cache(_PAGES)(self._check)
        self.pesticides_in = lru_cache(_LINES)(self._pesticides_in)

    def entity(self, name: str, selection: Selection, region: str | None, language: Language) -> Digest:
        """Each pesticide in it has its standing in `region`."""
        with self._parts.database.reading() as connection:
            graph = facts.stamp(connection)
        return self._digests(name, selection, region, language, graph, self._grounds())

    def check(self, stretch: Stretch, region: str | None, language: Language) -> Checked:
        texts = [stretch.document.title, *stretch.wording()]
        # A label names its active once, far from its doses.
        if stretch.document.row is None:
            with self._parts.database.reading() as connection:
                texts.append(constituents(documents.opening(connection, stretch.document.id, LABEL_OPENING)))
        return self._checks("\n".join(texts), region, language, self._grounds())

    @cached_property
    def _graph(self) -> Graph:
        """Whoever adds a document reads it into the graph. Only the starter, or a run cut short, can wait."""
        with suppress(Timeout):
            self._parts.library.update_graph(patience=0)
        return self._parts.library.graph

    def _grounds(self) -> Hashable:
        with self._parts.database.reading() as connection:
            return stamp(connection), self._parts.today()

    def _entity(self, name: str, _: Hashable) -> Entity:
        return self._graph.show(name)

    def _digest(
        self,
        name: str,
        selection: Selection,
        region: str | None,
        language: Language,
        graph: Hashable,
        _: Hashable,
    ) -> Digest:
        digest = digest_of(self._entities(name, graph), selection, language == "zh")
        with self._standings(region, language) as standings:
            entity = with_standings(
                digest.entity, self._parts.library.pesticides, standings, Wording(language)
            )
        return digest._replace(entity=entity)

    def _check(self, text: str, region: str | None, language: Language, _: Hashable) -> Checked:
        named = [name for sentence in _BREAK.split(text) for name in self.pesticides_in(sentence)]
        with self._standings(region, language) as standings:
            checks = {
                check.active: check for check in map(standings.of, {*named, *standings.blocked_in(text)})
            }
            warnings = [Wording(language).note("graph_quotation"), *standings.warnings()]
        return Checked(
            [checks[name] for name in sorted(checks)], warnings if checks or may_hold_a_dose(text) else []
        )

    def _pesticides_in(self, text: str) -> list[str]:
        return self._parts.library.pesticides.all_named_in(text)

    @contextmanager
    def _standings(self, region: str | None, language: Language) -> Iterator[Standings]:
        parts = self._parts
        with parts.shelf() as shelf:
            situation = Situation(today=parts.today(), region=region)
            yield Standings(shelf, situation, Wording(language), parts.settings.register_max_age_years)
