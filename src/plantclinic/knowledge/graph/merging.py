"""Which entities are one. It is worked out from the documents that are there, so a removal undoes a merge."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from plantclinic.knowledge.graph.text import is_plural
from plantclinic.store.facts import StoredName
from plantclinic.vocabulary.spelling import has_chinese

ROLES = ("title", "alias", "translation", "scientific")
"""Those that merging needs."""


class Merges:
    def __init__(self, names: Sequence[StoredName]) -> None:
        self._node: dict[str, str] = {}
        self._members: dict[str, list[str]] = {}
        self._titles: dict[str, set[bool]] = defaultdict(set)
        titles = [name for name in names if name.role == "title"]
        for title in titles:
            self._titles[title.entity].add(has_chinese(title.name))
        self._groups = {title.entity for title in titles if is_plural(title.name)}
        self._species = _species(names)
        by_species = defaultdict(list)
        for entity, species in self._species.items():
            by_species[species].append(entity)
        for entities in by_species.values():
            self._join(entities)
        self._by_aliases([name for name in names if name.target])
        self.subjects = {title.version: self.node(title.entity) for title in titles}
        self._sheets = Counter(self.subjects.values())

    def with_part(self, part: "Merges", in_place_of: Sequence[StoredName]) -> "Merges":
        """No merge may reach from those names to the rest."""
        whole = Merges([])
        whole._node, whole._members, whole.subjects = {**self._node}, {**self._members}, {**self.subjects}
        for name in in_place_of:
            whole.subjects.pop(name.version, None)
            for entity in filter(None, (name.entity, name.target)):
                whole._node.pop(entity, None)
                whole._members.pop(entity, None)
        whole._node |= part._node
        whole._members |= part._members
        whole.subjects |= part.subjects
        whole._sheets = Counter(whole.subjects.values())
        return whole

    def sheets(self, node: str) -> int:
        return self._sheets[node]

    def node(self, entity: str) -> str:
        return self._node.get(entity, entity)

    def members(self, node: str) -> list[str]:
        return self._members.get(node, [node])

    def _by_aliases(self, aliases: Sequence[StoredName]) -> None:
        """An alias joins what it names only if nothing else claims it, and never passes on to a third."""
        claims: dict[str, dict[str, bool]] = defaultdict(dict)
        for alias in aliases:
            claimants, claimant = claims[self.node(alias.target or "")], self.node(alias.entity)
            claimants[claimant] = claimants.get(claimant, False) or alias.role == "alias"
        pairs = []
        for target, claimants in sorted(claims.items()):
            others = [each for each in claimants if each != target]
            if len(others) == 1 and self._may_join(others[0], target, claimants[others[0]]):
                pairs.append((others[0], target))
        taken: set[str] = set()
        groups: dict[str, list[str]] = defaultdict(list)
        for claimant, target in sorted(pairs, key=lambda pair: not self._scripts(pair[1])):
            # A name with no sheet of its own leads nowhere further.
            if not self._scripts(target) or (claimant not in taken and target not in groups):
                groups[claimant].append(target)
                taken.add(target)
        for claimant, targets in groups.items():
            self._join([claimant, *targets])

    def _may_join(self, claimant: str, target: str, is_stated: bool) -> bool:
        """A species is not its group, and two sheets in one language are not made one by a translation."""
        kinds = {self._species.get(each) for node in (claimant, target) for each in self.members(node)} - {
            None
        }
        if kinds and target in self._groups and not self._species.get(target):
            return False
        return len(kinds) < 2 and (is_stated or not self._scripts(claimant) & self._scripts(target))

    def _scripts(self, node: str) -> set[bool]:
        return {script for member in self.members(node) for script in self._titles.get(member, ())}

    def _join(self, entities: Iterable[str]) -> None:
        members = sorted({each for entity in entities for each in self.members(self.node(entity))})
        if len(members) > 1:
            node = min(members, key=lambda member: (member not in self._titles, member))
            self._members[node] = members
            self._node.update(dict.fromkeys(members, node))


def _species(names: Sequence[StoredName]) -> dict[str, str]:
    """The one Latin name that most of a pest's sheets give it, so that a slip in one joins no other pest."""
    stated = (name for name in names if name.role == "scientific" and not name.name.endswith(("sp.", "spp.")))
    votes = Counter((name.entity, name.spelling) for name in stated if name.entity.startswith("pest:"))
    return dict(sorted(votes, key=lambda pair: (votes[pair], pair)))
