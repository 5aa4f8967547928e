"""An entity's edges in the groups, and the order, in which they are shown."""

from collections import defaultdict

from plantclinic.results.graph import Edge, Entity, Node
from plantclinic.vocabulary.spelling import has_chinese

_TO_NAMES = ("damages", "occurs_in", "caused_by", "strikes_at", "has_enemy")
_INWARD = tuple(f"{relation}_of" for relation in (*_TO_NAMES, "treated_with"))
_SIGNS = ("has_symptom", "has_morphology", "has_occurrence", "favoured_by")
_CONTROLS = ("cultural", "physical", "biological", "chemical", "controlled_by")

PARTS = (*_INWARD, *_TO_NAMES, *_SIGNS, *_CONTROLS, "treated_with", "has_use")
"""A relation, with `_of` where the entity is its object, or a kind of control."""
OF_NAMES = (*_INWARD, *_TO_NAMES, "treated_with")
"""The others hold sentences."""


def grouped(entity: Entity, in_chinese: bool) -> dict[str, list[Edge]]:
    """What is in the reader's language comes first, then what more documents say."""

    def rank(edge: Edge) -> tuple[bool, int]:
        is_foreign = has_chinese(edge.evidence[0].quote) != in_chinese
        return is_foreign, -len({each.document for each in edge.evidence})

    groups: dict[str, dict[object, Edge]] = defaultdict(dict)
    for edge in sorted(entity.graph.edges, key=rank):
        groups[_part(edge, entity.node)][_wording(edge)] = edge
    return {part: [*groups[part].values()] for part in PARTS if part in groups}


def name_in(node: Node, in_chinese: bool) -> str:
    """In the reader's language, where it has a name in that."""
    names = (each for each in (node.name, *node.aliases) if has_chinese(each) == in_chinese)
    return next(names, node.name)


def _part(edge: Edge, centre: Node) -> str:
    if edge.object == centre.id:
        return f"{edge.relation}_of"
    kind = edge.details.get("kind", "")
    return kind if edge.relation == "controlled_by" and kind in _CONTROLS else edge.relation


def _wording(edge: Edge) -> object:
    """A sentence that names several pesticides is a use of each, and is shown once."""
    if edge.relation == "has_use":
        return edge.evidence[0].quote, *edge.details.values()
    return edge.subject, edge.object
