"""The graph as it stands. One `Graph` can be kept: it notices when documents come or go."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from sqlalchemy import Connection

from plantclinic.knowledge.graph.gazetteer import holders
from plantclinic.knowledge.graph.identities import key_of
from plantclinic.knowledge.graph.known import Known
from plantclinic.knowledge.graph.linking import Link, Linker
from plantclinic.knowledge.graph.merger import Merger
from plantclinic.knowledge.graph.merging import Merges
from plantclinic.knowledge.graph.nodes import Assembler
from plantclinic.knowledge.graph.suggesting import not_found
from plantclinic.knowledge.graph.text import TOKEN, spelling
from plantclinic.results.graph import Entity, Relation, Subgraph
from plantclinic.store import facts as store
from plantclinic.store.database import Database
from plantclinic.vocabulary import Vocabulary
from plantclinic.vocabulary.spelling import has_chinese

__all__ = ["Graph", "Link"]
_JOINERS = ("", "on", "of", "in", "的", "上的", "dela", "du", "des", "sur")


class _View(NamedTuple):
    connection: Connection
    merges: Merges
    known: Known


class Graph:
    def __init__(self, database: Database, vocabulary: Vocabulary) -> None:
        self._database = database
        self.known = Known(vocabulary)
        self._merger = Merger()

    def show(self, name: str) -> Entity:
        """`name` may also be a node's id."""
        with self._view() as view:
            assembler = Assembler(*view)
            ids = list(assembler.nodes([view.merges.node(name)])) or _meanings(Linker(*view), name)
            if not ids:
                raise not_found(view.connection, name)
            nodes = assembler.nodes(ids)
            graph = assembler.subgraph(_around(view, ids[0]), also=ids[:1])
        others = [nodes[each] for each in ids[1:]]
        return Entity(
            node=nodes[ids[0]], graph=graph, others=others, language="zh" if has_chinese(name) else "en"
        )

    def whole(self) -> Subgraph:
        with self._view() as view:
            return Assembler(*view).subgraph(
                store.all_facts(view.connection), set(view.merges.subjects.values())
            )

    def find(self, text: str, *, absent: bool = False) -> list[Link]:
        """The entities that a question names, in order and without overlaps.

        With `absent`, also the known plants, pests, pesticides and places that no document has.
        """
        with self._view() as view:
            return Linker(*view, absent).find(text)

    def stamp(self) -> object:
        """Changes whenever the graph does."""
        with self._database.reading() as connection:
            return store.stamp(connection)

    def subjects(self) -> dict[int, str]:
        """By version, the node that a document is about. A guide to many things has none."""
        with self._view() as view:
            return dict(view.merges.subjects)

    def names(self, node: str) -> list[str]:
        with self._view() as view:
            found = Assembler(*view).nodes([node]).get(node)
        return [found.name, *found.aliases] if found else []

    def places(self, nodes: Collection[str]) -> list[tuple[int, int]]:
        """The version and start of each fact that has one of the nodes as an end."""
        with self._view() as view:
            members = {member for node in nodes for member in view.merges.members(node)}
            return [*store.places(view.connection, members)]

    def facts(
        self, end: Literal["subject", "object"], nodes: Collection[str], *relations: Relation
    ) -> list[store.StoredFact]:
        """Those that have one of the nodes at that end, in the documents' order. Both ends are nodes."""
        with self._view() as view:
            members = {member for node in nodes for member in view.merges.members(node)}
            found, node = store.facts_of_kind(view.connection, end, members, relations), view.merges.node
        merged = (fact._replace(subject=node(fact.subject), object=node(fact.object)) for fact in found)
        return sorted(merged, key=lambda fact: (fact.version, fact.start))

    def wider(self, region: str) -> list[str]:
        """The ids of the regions that hold this one, the nearest first, whether or not the graph has them."""
        return [
            f"region:{key_of(name)}" for name in holders(region.removeprefix("region:").replace("_", " "))
        ]

    @contextmanager
    def _view(self) -> Iterator[_View]:
        with self._database.reading() as connection:
            yield _View(connection, self._merger.merges(connection), self.known)


def _meanings(linker: Linker, name: str) -> list[str]:
    """Of the whole name, or of a disease with its host: "tomato early blight"."""
    if exact := linker.meanings({spelling(name)}):
        return exact[spelling(name)]
    links = sorted(linker.find(name), key=lambda link: link.type)
    if [link.type for link in links] not in (["disease", "plant"], ["pest", "plant"]):
        return []
    rest = "".join(letter for at, letter in enumerate(name) if not any(a <= at < b for a, b, *_ in links))
    return (
        linker.hosted(links[0], set(links[1].nodes))
        if "".join(TOKEN.findall(rest.lower())) in _JOINERS
        else []
    )


def _around(view: _View, node: str) -> list[store.StoredFact]:
    members = view.merges.members(node)
    facts = store.facts_where(view.connection, "subject", members)
    facts += [
        each for each in store.facts_where(view.connection, "object", members) if each.relation != "same_as"
    ]
    treated = [fact for fact in facts if fact.relation == "treated_with" and fact.subject in members]
    against = {(fact.version, fact.start, fact.object): fact.subject_name for fact in treated}
    nearby = store.facts_where(view.connection, "version", {fact.version for fact in treated})
    uses = (fact for fact in nearby if fact.relation == "has_use")
    # One row of a table may hold a use against each of several pests.
    named = ((use, against.get((use.version, use.start, use.subject))) for use in uses)
    return facts + [use for use, name in named if name and use.details.get("against", name) == name]
