"""Keeps the listings whole. Whoever stores a case lists it; a reader makes up for an upgrade or a crash."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cached_property
from importlib.resources import files

from sqlalchemy import Connection

from plantclinic.batches import batched
from plantclinic.cases.labels import Labels
from plantclinic.cases.standards import Standards
from plantclinic.results.consultation import Consultation
from plantclinic.store import listings as store
from plantclinic.store.changes import Position, latest
from plantclinic.store.consultations import SNAPSHOT_VERSION
from plantclinic.store.database import Database
from plantclinic.store.tables import record_changes
from plantclinic.vocabulary.amounts import without_doses

RECIPE = 1
"""Raise it after changing how a case is labelled, so that every case is listed again."""
_RECORDS_AT_ONCE = 2_000
_CONSULTATIONS_AT_ONCE = 50
_EXCERPT = 160


class Lister:
    def __init__(self, database: Database, standards: Standards) -> None:
        self.standards, self.labels = standards, Labels(standards)
        self._database = database
        self._records_seen: Position | None = None
        self._consultations_seen = 0

    def add_batch(self, batch: int, report: Callable[[int], None] = lambda done: None) -> None:
        last = done = 0
        while True:
            with self._database.reading() as connection:
                rows = self._labelled(connection, batch, last)
            with self._database.writing() as connection:
                store.list_records(connection, batch, rows)
                if len(rows) < _RECORDS_AT_ONCE:
                    store.set_recipe(connection, batch, self._recipe)
                    break
            last, done = rows[-1][0].sequence, done + len(rows)
            report(done)
        report(done + len(rows))

    def add_confirmed(self, connection: Connection, batch: int) -> None:
        store.list_records(connection, batch, self._labelled(connection, batch, 0))
        store.set_recipe(connection, batch, self._recipe)

    def add_consultation(self, consultation_id: str) -> None:
        with self._database.reading() as connection:
            sequences = store.sequence_of(connection, consultation_id)
        self._add_consultations(sequences)

    def catch_up_records(self) -> None:
        if self._stale_batches():
            with self._database.lock("listings"):
                for batch in self._stale_batches():
                    self.add_batch(batch)

    def catch_up_consultations(self) -> None:
        with self._database.reading() as connection:
            last = store.last_consultation(connection)
            # Fewer than before: the database was put back from a backup.
            after = self._consultations_seen if self._consultations_seen <= last else 0
            stale = store.stale_consultations(connection, self._recipe, after) if after < last else []
        for some in batched(stale, _CONSULTATIONS_AT_ONCE):
            self._add_consultations(some)
        self._consultations_seen = last

    def _stale_batches(self) -> list[int]:
        with self._database.reading() as connection:
            position = latest(connection, record_changes)
            stale = [] if position == self._records_seen else store.stale_batches(connection, self._recipe)
        if not stale:
            self._records_seen = position
        return stale

    def _labelled(
        self, connection: Connection, batch: int, after: int
    ) -> list[tuple[store.Stored, store.Listing]]:
        stored = store.records_after(connection, batch, after, _RECORDS_AT_ONCE)
        return [(each, self.labels.of_record(each.record)) for each in stored]

    def _add_consultations(self, sequences: Sequence[int]) -> None:
        with self._database.reading() as connection:
            snapshots = store.snapshots(connection, sequences, SNAPSHOT_VERSION)
        read = {sequence: Consultation.model_validate(each) for sequence, each in snapshots.items()}
        rows = [(n, each.day, self.labels.of_consultation(each), _excerpt(each)) for n, each in read.items()]
        with self._database.writing() as connection:
            for row in rows:
                store.list_consultation(connection, *row, self._recipe)

    @cached_property
    def _recipe(self) -> str:
        """It also changes with the vocabulary, the user's own names included."""
        data, digest = files("plantclinic").joinpath("data"), hashlib.sha256()
        shipped = sorted(data.joinpath("vocabulary").iterdir(), key=lambda file: file.name)
        own = sorted((self._database.home / "vocabulary").glob("*.toml"))
        for file in (data.joinpath("cases/complaints.toml"), *shipped, *own):
            digest.update(file.read_bytes())
        return f"{RECIPE}-{digest.hexdigest()[:16]}"


def _excerpt(consultation: Consultation) -> str | None:
    case = consultation.case
    story = " ".join(without_doses((case.symptoms or case.notes or "")[: 2 * _EXCERPT]).split())
    return (story if len(story) <= _EXCERPT else f"{story[:_EXCERPT]}…") or None
