"""Keeps the merges in step with the store. A change reads its own documents, and merges their kin anew."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from sqlalchemy import Connection

from plantclinic.knowledge.graph.merging import ROLES, Merges
from plantclinic.store import facts as store
from plantclinic.store.changes import START, has_passed, latest
from plantclinic.store.facts import StoredName
from plantclinic.store.tables import document_changes


class Merger:
    """Threads may share it."""

    def __init__(self) -> None:
        self._turn = threading.Lock()
        self._position, self._extraction = START, 0
        self._kin, self._merges = Kin(), Merges([])

    def merges(self, connection: Connection) -> Merges:
        with self._turn:
            now = latest(connection, document_changes), store.last_extraction(connection)
            if now != (self._position, self._extraction):
                is_later = now[1] >= self._extraction > 0
                if is_later and has_passed(connection, document_changes, self._position):
                    self._catch_up(connection)
                else:
                    names = store.names_where(connection, "role", ROLES)
                    self._kin, self._merges = Kin(names), Merges(names)
                self._position, self._extraction = now
            return self._merges

    def _catch_up(self, connection: Connection) -> None:
        changed = store.versions_changed(connection, self._position.sequence, self._extraction)
        added = [name for name in store.names_where(connection, "version", changed) if name.role in ROLES]
        self._merges = self._kin.merged_anew(self._merges, changed, added)


class Kin:
    """Documents are kin where they share an entity or a Latin name. No merge reaches further than that."""

    def __init__(self, names: Iterable[StoredName] = ()) -> None:
        self._names: dict[int, list[StoredName]] = defaultdict(list)
        self._versions: dict[str, set[int]] = defaultdict(set)
        self._replace((), names)

    def merged_anew(self, merges: Merges, versions: Collection[int], names: Sequence[StoredName]) -> Merges:
        """Once the versions have these names in place of their earlier ones."""
        gone = self._replace(versions, names)
        related = self._related([*gone, *names])
        return merges.with_part(Merges(related), in_place_of=[*gone, *related])

    def _replace(self, versions: Collection[int], added: Iterable[StoredName]) -> list[StoredName]:
        """Gives the names that the versions had."""
        gone = [name for version in versions for name in self._names.pop(version, ())]
        for name in gone:
            for tie in _ties(name):
                self._versions[tie].discard(name.version)
        for name in added:
            self._names[name.version].append(name)
            for tie in _ties(name):
                self._versions[tie].add(name.version)
        return gone

    def _related(self, names: Iterable[StoredName]) -> list[StoredName]:
        """All the names of their kin, however distant."""
        waiting = [tie for name in names for tie in _ties(name)]
        followed, reached = set[str](), set[int]()
        while waiting:
            if (tie := waiting.pop()) not in followed:
                followed.add(tie)
                for version in self._versions.get(tie, set()) - reached:
                    reached.add(version)
                    waiting += (tie for name in self._names[version] for tie in _ties(name))
        return [name for version in sorted(reached) for name in self._names[version]]


def _ties(name: StoredName) -> Iterator[str]:
    yield name.entity
    if name.target:
        yield name.target
    if name.role == "scientific":
        yield name.spelling
