"""The graph channel: the documents that state facts about what a query names."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from plantclinic.knowledge.graph.facts import PROBLEMS
from plantclinic.knowledge.graph.reading import Graph, Link
from plantclinic.knowledge.retrieval.catalogue import Catalogue, Scores
from plantclinic.search.keywords import keywords
from plantclinic.search.postings import Mask, Rows

_ABOUT = 1.0
"""The document is about the problem that is named."""
_ON_ANOTHER_PLANT = 0.3
"""So it is, but it does not give the plant that is named as a host."""
_A_KIND_OF_IT = 0.9
"""A share of those, for a longer title that holds the name: drywood termites are termites."""
_OF_THE_PLANT = 0.4
"""It is about the plant, or about a problem that has the plant in its name."""
_STATED = 0.2
_MOST_LINKS = 20
_REMEMBERED = 256


class Linked:
    """It remembers what it has looked up, and so serves only while `is_of` holds."""

    def __init__(self, graph: Graph, catalogue: Catalogue) -> None:
        self._graph, self._catalogue, self._stamp = graph, catalogue, graph.stamp()
        self._stating = lru_cache(_REMEMBERED)(self._find_stating)
        self._names = lru_cache(_REMEMBERED)(self._find_names)
        subjects = graph.subjects()
        self._numbers: dict[str, int] = {}
        nodes = (subjects.get(entry.version, "") for entry in catalogue.entries)
        self._subjects = np.array([self._numbers.setdefault(node, len(self._numbers)) for node in nodes], int)

    def is_of(self, catalogue: Catalogue) -> bool:
        return catalogue is self._catalogue and self._graph.stamp() == self._stamp

    def scores(self, query: str, links: Sequence[Link]) -> Scores:
        documents, chunks = self._catalogue.no_scores()
        named = list({link.nodes: link for link in links}.values())[:_MOST_LINKS]
        stating = {link: self._stating(link.nodes) for link in named}
        stated = {link: self._owners(stating[link]) for link in named}
        hosted = [stated[link] for link in named if link.type == "plant"]
        about = np.where(np.any(hosted, axis=0) | (not hosted), _ABOUT, _ON_ANOTHER_PLANT)
        for link in named:
            strength = _STATED * stated[link]
            if link.type in PROBLEMS:
                kinds = self._catalogue.titles.holding_all(keywords(query[link.start : link.end]))
                is_about = np.maximum(self._are_about(link.nodes), _A_KIND_OF_IT * kinds)
                strength = np.maximum(strength, about * is_about)
            elif link.type == "plant":
                strength[self._titled(link.nodes) & (stated[link] | self._are_general)] = _OF_THE_PLANT
            else:
                chunks[stating[link]] = 1
            # Each name closes a part of the gap that the others leave.
            documents += (1 - documents) * strength
        return Scores(documents, chunks)

    def about(self, plants: tuple[str, ...], names: Iterable[str]) -> Mask:
        """Those that give a plant as a host or have it in their title, and guides that so much as name it."""
        catalogue = self._catalogue
        stating = self._owners(self._stating(plants))
        for name in {*names, *self._names(plants)}:
            stating |= self._owners(catalogue.texts.holding_all(keywords(name))) & self._are_general
        # One character is part of too many names: 梨 is in 凤梨.
        return stating | self._titled(plants, shortest=2)

    def _owners(self, chunks: Mask | Rows) -> Mask:
        owning = np.zeros(len(self._subjects), np.bool_)
        owning[self._catalogue.owners[chunks]] = True
        return owning

    @cached_property
    def _are_general(self) -> Mask:
        """They are about no one thing, or about a plant."""
        return self._are_about(node for node in self._numbers if not node or node.startswith("plant:"))

    def _are_about(self, nodes: Iterable[str]) -> Mask:
        chosen = np.zeros(len(self._numbers), np.bool_)
        chosen[[self._numbers[node] for node in nodes if node in self._numbers]] = True
        return np.asarray(chosen[self._subjects])

    def _find_names(self, nodes: tuple[str, ...]) -> set[str]:
        return {name for node in nodes for name in self._graph.names(node)}

    def _titled(self, nodes: tuple[str, ...], shortest: int = 1) -> Mask:
        titles = self._catalogue.titles
        found = [titles.holding_all(keywords(name)) for name in self._names(nodes) if len(name) >= shortest]
        return np.asarray(np.logical_or.reduce(found, initial=False))

    def _find_stating(self, nodes: tuple[str, ...]) -> Rows:
        """The chunks with a fact that has one of the nodes as an end."""
        return self._catalogue.chunks_at(self._graph.places(nodes))
