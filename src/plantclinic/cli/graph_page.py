"""The rows of an entity's page, and the sources that they cite."""

from collections.abc import Iterator

from plantclinic.cli.layout import Row, by_standing, standing_word
from plantclinic.knowledge.graph.grouping import OF_NAMES, grouped, name_in
from plantclinic.results.graph import Edge, Entity, Evidence, Node

_LABELS = {
    "damages_of": "Damaged by",
    "occurs_in_of": "Found here",
    "caused_by_of": "Causes",
    "strikes_at_of": "Struck by",
    "has_enemy_of": "Enemy of",
    "treated_with_of": "Named against",
    "damages": "Damages",
    "occurs_in": "Occurs in",
    "caused_by": "Caused by",
    "strikes_at": "Strikes at",
    "has_enemy": "Natural enemies",
    "has_symptom": "Symptoms",
    "has_morphology": "Looks",
    "has_occurrence": "Occurrence",
    "favoured_by": "Favoured by",
    "cultural": "Cultural control",
    "physical": "Physical control",
    "biological": "Biological control",
    "chemical": "Chemical control",
    "controlled_by": "Control",
    "treated_with": "Pesticides named",
    "has_use": "Quoted, not advice",
}
_MOST_NAMES, _MOST_SENTENCES, _MOST_SOURCES, _LONGEST = 20, 3, 2, 240


class Page:
    def __init__(self, entity: Entity, every: bool) -> None:
        self._entity, self._every = entity, every
        self._nodes = {node.id: node for node in entity.graph.nodes}
        self.sources: dict[str, int] = {}
        self.is_shortened = False

    def name(self, node: Node) -> str:
        return name_in(node, self._entity.language == "zh")

    def rows(self) -> Iterator[Row]:
        centre = self._entity.node
        if aliases := [name for name in (centre.name, *centre.aliases) if name != self.name(centre)]:
            yield "Also called", self._joined(aliases)
        for check in self._entity.standings.get(centre.id, []):
            yield "Standing", f"{standing_word(check)}: {check.reason.message}"
        for part, distinct in grouped(self._entity, self._entity.language == "zh").items():
            label, is_list = _LABELS[part], part in OF_NAMES
            shown = self._first(distinct, _MOST_NAMES if is_list else _MOST_SENTENCES)
            lines = list(dict.fromkeys(map(self._line, shown)))
            lines += [f"and {len(distinct) - len(shown):,} more"] if len(shown) < len(distinct) else []
            yield from [(label, ", ".join(lines))] if is_list else [(label, line) for line in lines]
        if self._entity.others:
            yield "Others of this name", self._joined([node.name for node in self._entity.others])

    def _line(self, edge: Edge) -> str:
        node = self._nodes[edge.subject if edge.object == self._entity.node.id else edge.object]
        text = self._use(edge) if edge.relation == "has_use" else self._clipped(self.name(node))
        return f"{text}{self._standing(edge, node)} {self._cited(edge)}"

    def _use(self, edge: Edge) -> str:
        """Never shortened: a restriction may come last."""
        details, crop = edge.details, edge.details.get("crop")
        against = details.get("against") if edge.subject == self._entity.node.id else None
        parts = (against and f"against {against}", crop and f"on {crop}")
        opening, quote = " ".join(filter(None, parts)), " ".join(edge.evidence[0].quote.split())
        header = f"\n{' '.join(details['header'].split())}\n" if "header" in details else " "
        return f"{opening}{':' * bool(opening)}{header}“{quote}”".lstrip()

    def _standing(self, edge: Edge, node: Node) -> str:
        owners = (edge.subject, node.id) if edge.relation == "has_use" else (node.id,)
        checks = {check.active: check for owner in owners for check in self._entity.standings.get(owner, [])}
        by_status = by_standing(checks[active] for active in sorted(checks))
        if node.type == "pesticide":
            return "".join(f" ({status})" for status in by_status)
        return "".join(f" ({status}: {', '.join(names)})" for status, names in sorted(by_status.items()))

    def _cited(self, edge: Edge) -> str:
        places = dict.fromkeys(map(_source, edge.evidence))
        shown = list(places)[: None if self._every else _MOST_SOURCES]
        numbers = [str(self.sources.setdefault(place, len(self.sources) + 1)) for place in shown]
        self.is_shortened |= len(shown) < len(places)
        return f"[{','.join(numbers)}{',…' * (len(shown) < len(places))}]"

    def _first(self, edges: list[Edge], most: int) -> list[Edge]:
        self.is_shortened |= len(edges) > most and not self._every
        return edges if self._every else edges[:most]

    def _joined(self, names: list[str]) -> str:
        if self._every or len(names) <= _MOST_NAMES:
            return "; ".join(names)
        self.is_shortened = True
        return f"{'; '.join(names[:_MOST_NAMES])}; and {len(names) - _MOST_NAMES:,} more"

    def _clipped(self, text: str) -> str:
        """At a gap, so that no figure is cut."""
        gap = max(text.rfind(mark, 0, _LONGEST) for mark in (" | ", ". ", "; ", "，", "。"))
        if self._every or len(text) <= _LONGEST or gap <= 0:
            return text
        self.is_shortened = True
        return f"{text[:gap]} …"


def _source(cited: Evidence) -> str:
    page = cited.page and f"p. {cited.page}"
    starter = cited.starter and "starter profile, not reviewed"
    parts = cited.title, starter, page, cited.date, cited.url, f"document {cited.document}"
    return ", ".join(str(part) for part in parts if part)
