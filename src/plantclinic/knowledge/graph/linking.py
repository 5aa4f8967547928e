"""Finds the graph's entities in a question."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import Connection

from plantclinic.knowledge.graph.gazetteer import places
from plantclinic.knowledge.graph.identities import key_of
from plantclinic.knowledge.graph.known import Known
from plantclinic.knowledge.graph.lexicon import runs
from plantclinic.knowledge.graph.merging import Merges
from plantclinic.knowledge.graph.rows import type_in
from plantclinic.knowledge.graph.text import flat
from plantclinic.results.graph import EntityType
from plantclinic.store import facts as store

_MOST_TOKENS = 16
_TYPES: tuple[EntityType, ...] = (
    "disease", "pest", "plant", "pesticide", "natural_enemy", "pathogen", "region", "stage",
)  # fmt: skip
_STRENGTH = {"title": 0, "listed": 0, "mention": 1, "scientific": 2, "alias": 2, "translation": 2, "short": 3}
_REGION_ENDINGS = ("省", "市", "州", "地区", "province", "state")


class Link(NamedTuple):
    start: int
    end: int
    nodes: tuple[str, ...]
    """All that the name may mean, the likeliest first."""
    type: EntityType


class Linker:
    def __init__(self, connection: Connection, merges: Merges, known: Known, absent: bool = False) -> None:
        self._connection, self._merges, self._known, self._absent = connection, merges, known, absent

    def find(self, text: str) -> list[Link]:
        candidates = list(_phrases(text))
        meanings = self.meanings({name for _, _, name in candidates})
        links: list[Link] = []
        for start, end, name in sorted(candidates, key=lambda each: (each[0], -each[1])):
            if name in meanings and not (links and start < links[-1].end):
                type_ = type_in(meanings[name][0])
                links.append(
                    Link(start, end, tuple(each for each in meanings[name] if type_in(each) == type_), type_)
                )
        plants = {node for link in links if link.type == "plant" for node in link.nodes}
        return [
            link._replace(nodes=tuple(self.hosted(link, plants)) or link.nodes)
            if link.type == "disease"
            else link
            for link in links
        ]

    def hosted(self, link: Link, plants: set[str]) -> list[str]:
        """With tomato in the question, "early blight" is the tomato's."""
        members = [member for node in link.nodes for member in self._merges.members(node) if plants]
        hosted = {self._merges.node(each) for each in store.subjects_of(self._connection, members, plants)}
        return sorted(
            (node for node in link.nodes if node in hosted), key=lambda node: not _is_on(node, plants)
        )

    def meanings(self, spellings: set[str]) -> dict[str, list[str]]:
        """The nodes of each name that has any."""
        rows = store.entities_where(self._connection, "spelling", spellings)
        listed = {(name, entity) for name in spellings for entity in self._listed(name)}
        # A name that only an alias points to is there too.
        members = {each for _, entity in listed for each in self._merges.members(self._merges.node(entity))}
        present = {
            self._merges.node(row[0]) for row in store.entities_where(self._connection, "entity", members)
        }
        rows |= {(name, entity, "listed") for name, entity in listed if self._merges.node(entity) in present}
        stated = {name for name, *_ in rows}
        rows |= {(name, entity, "listed") for name, entity in listed if self._absent and name not in stated}
        ranked: dict[str, list[tuple[int, int, int, str]]] = defaultdict(list)
        for name, entity, role in rows:
            node = self._merges.node(entity)
            ranked[name].append(
                (_STRENGTH[role], _TYPES.index(type_in(node)), -self._merges.sheets(node), node)
            )
        return {
            name: list(dict.fromkeys(each[-1] for each in sorted(found))) for name, found in ranked.items()
        }

    def _listed(self, name: str) -> Iterator[str]:
        known = self._known
        for type_, table in (("plant", known.plants), ("pest", known.pests), ("pesticide", known.actives)):
            if name in table:
                yield f"{type_}:{key_of(table[name][0])}"
        for ending in ("", *_REGION_ENDINGS) if name.endswith(_REGION_ENDINGS) else ("",):
            if name.endswith(ending) and (place := places().get(name.removesuffix(ending))):
                yield f"region:{key_of(place.names[0])}"


def _is_on(node: str, plants: set[str]) -> bool:
    return f"plant:{node.partition(':')[2].partition('/')[0]}" in plants


def _phrases(text: str) -> Iterator[tuple[int, int, str]]:
    tokens = runs(flat(text))
    for first, (start, *_) in enumerate(tokens):
        name = ""
        for place, (_, end, token, joined) in enumerate(tokens[first : first + _MOST_TOKENS]):
            if place and not joined:
                break
            name += token
            yield start, end, name
