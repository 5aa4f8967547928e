"""As much of an entity as one page shows."""

from typing import NamedTuple

from plantclinic.knowledge.graph.grouping import OF_NAMES, grouped, name_in
from plantclinic.results.graph import Edge, Entity, Node, Subgraph

_NAMES, _SENTENCES = 14, 3
_BY_TYPE = ("damages_of", "occurs_in_of")


class Selection(NamedTuple):
    """A stretch of one group, or with no `part` the start of each."""

    part: str | None = None
    start: int = 0
    limit: int = 0


class Neighbour(NamedTuple):
    edge: Edge
    node: Node
    name: str


class Group(NamedTuple):
    part: str
    """One of `grouping.PARTS`. What strikes a plant or a region is parted into `disease` and `pest`."""
    has_names: bool
    shown: list[Neighbour]
    total: int


class Digest(NamedTuple):
    entity: Entity
    """With only the edges that are shown."""
    name: str
    groups: list[Group]


def digest_of(entity: Entity, selection: Selection, in_chinese: bool) -> Digest:
    nodes, centre = {node.id: node for node in entity.graph.nodes}, entity.node

    def neighbour(edge: Edge) -> Neighbour:
        node = nodes[edge.subject if edge.object == centre.id else edge.object]
        name = name_in(node, in_chinese)
        # Sheets that passed through an older encoding have a question mark for the dot in a mixture's name.
        return Neighbour(edge, node, name.replace("?", "·") if node.type == "pesticide" else name)

    groups = []
    for part, has_names, edges in _parted(grouped(entity, in_chinese), nodes):
        if selection.part in (None, part):
            limit = selection.limit if selection.part else _NAMES if has_names else _SENTENCES
            shown = edges[selection.start : selection.start + limit]
            groups.append(Group(part, has_names, [*map(neighbour, shown)], len(edges)))
    kept = [each.edge for group in groups for each in group.shown]
    ends = dict.fromkeys([centre.id, *(end for edge in kept for end in (edge.subject, edge.object))])
    graph = Subgraph(nodes=[nodes[end] for end in ends], edges=kept)
    return Digest(entity.model_copy(update={"graph": graph}), name_in(centre, in_chinese), groups)


def _parted(groups: dict[str, list[Edge]], nodes: dict[str, Node]) -> list[tuple[str, bool, list[Edge]]]:
    parted = []
    for part, edges in groups.items():
        if part in _BY_TYPE:
            diseases = [edge for edge in edges if nodes[edge.subject].type == "disease"]
            pests = [edge for edge in edges if nodes[edge.subject].type != "disease"]
            parted += [("disease", True, diseases), ("pest", True, pests)]
        else:
            parted.append((part, part in OF_NAMES, edges))
    return [each for each in parted if each[2]]
