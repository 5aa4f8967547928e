"""Keeps a ranker in step with the store and with the encoder in use, whichever process changed them."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection

from plantclinic.cases import following, on_milvus
from plantclinic.cases.corpus import Corpus
from plantclinic.cases.encoders import CaseEncoder, Encoders
from plantclinic.cases.following import Effort, Follower
from plantclinic.cases.index_files import IndexFiles
from plantclinic.cases.likeness import Engine, LocalEngine
from plantclinic.cases.ranking import Ranker
from plantclinic.cases.reading import Reader
from plantclinic.cases.standards import Standards
from plantclinic.drafts import sweep_drafts
from plantclinic.errors import ModelError
from plantclinic.progress import Progress
from plantclinic.results.base import Note
from plantclinic.search.milvus.server import Milvus
from plantclinic.search.upkeep import Upkeep, kept_without_server
from plantclinic.search.vectors import VectorStore
from plantclinic.store import records as store
from plantclinic.store.changes import START, Position, latest
from plantclinic.store.database import Database
from plantclinic.store.tables import record_changes
from plantclinic.vocabulary import Crop, Problem, Vocabulary, fold
from plantclinic.wording import Wording

_PATIENCE_SECONDS = 0.5
_BUSY = "index_busy"


@dataclass(frozen=True)
class View:
    """The records at one moment."""

    ranker: Ranker | None
    """None where there are no records."""
    connection: Connection
    shortfall: str | None = None
    cause: ModelError | None = None

    def problem(self, name: str, crop: Crop | None, vocabulary: Vocabulary) -> Problem:
        """By the vocabulary, or else as the clinic's own records name it."""
        own = self.ranker is not None and self.ranker.corpus.has_own_diagnosis(name)
        if own and not vocabulary.find_problem(name, crop):
            return Problem(name=fold(name), kind="disorder", crops=())
        return vocabulary.problem(name, crop)

    def warnings(self, wording: Wording) -> list[Note]:
        return [wording.note(self.shortfall, cause=self.cause)] if self.shortfall else []


class _Standing(NamedTuple):
    ranker: Ranker | None
    position: Position
    shortfall: str | None = None
    cause: ModelError | None = None


class CaseIndex:
    """Threads may share it. A query never waits for a command that is indexing, and leaves it that work."""

    def __init__(
        self,
        database: Database,
        standards: Standards,
        encoders: Encoders,
        progress: Progress,
        milvus: Milvus | None,
    ) -> None:
        self.files = IndexFiles(database.home / "index")
        self.standards = standards
        self.encoders = encoders
        self.progress = progress
        self.upkeep = Upkeep(database, "case-index")
        self._database, self._milvus = database, milvus
        self._following = threading.Lock()
        self._followers: dict[str, Follower] = {}
        self._standing: _Standing | None = None

    @contextmanager
    def view(self) -> Iterator[View]:
        ranker, position, shortfall, cause = self._caught_up()
        with self._database.reading() as connection:
            if ranker and latest(connection, record_changes) != position:
                ranker = ranker.without(store.batches_changed(connection, position.sequence))
            yield View(ranker, connection, shortfall, cause)

    def complete(self, *, rebuild: bool = False) -> list[Note]:
        """Does all that is outstanding, however long it takes. Queries take it over from the files."""
        with self.upkeep.taken():
            sweep_drafts(self.files.folder)
            if rebuild:
                self._discard()
            if not self._ever_had_records():
                return []
            follower, warnings = self._follower(self.encoders.name_in_use()), list[Note]()
            with kept_without_server(warnings):
                follower.catch_up(Effort.WHOLE)
        fault = follower.encoder_fault
        return warnings + ([] if fault is None else [Wording().note("encoder_unavailable", cause=fault)])

    def after_change(self) -> list[Note]:
        """The change is stored by now, so an encoder that cannot even be opened must not make it fail."""
        try:
            return self.complete()
        except ModelError as error:
            return [Wording().note("index_failed", cause=error)]

    def after_import(self, added: int) -> list[Note]:
        """A few records beside many are left to the next query, so that the many are not even loaded."""
        many, warnings = following.SMALL_JOB, list[Note]()
        with self._database.reading() as connection:
            is_slight = 0 < added <= following.few() and store.count_changed(connection, 0, many + 1) > many
        if not is_slight:
            return self.after_change()
        with kept_without_server(warnings):
            if self._milvus:
                self._milvus.collections()
        return warnings

    def keep_only(self, identity: str) -> None:
        """After a training: the index of the encoder in use is finished, and those of others go."""
        with self.upkeep.taken():
            self.files.keep_only(identity)
            self.complete()

    def _discard(self) -> None:
        if self._milvus:
            self._milvus.drop(on_milvus.FAMILY)
        self.files.discard()

    def _caught_up(self) -> _Standing:
        """Where another thread is long at it, the index serves as it stood."""
        if not self._ever_had_records():
            return _Standing(None, START)
        if (last := self._standing) is None:
            self._following.acquire()
        elif not self._following.acquire(timeout=_PATIENCE_SECONDS):
            return last._replace(shortfall=last.shortfall or _BUSY)
        try:
            self._standing = self._followed()
            return self._standing
        finally:
            self._following.release()

    def _followed(self) -> _Standing:
        name, shortfall = self.encoders.name_in_use(), "index_unfinished"
        follower = self._followers.get(name) or self._follower(name)
        self._followers = {name: follower}
        if not follower.catch_up(Effort.GLANCE):
            with self.upkeep.if_free() as is_free:
                if is_free:
                    follower.catch_up(Effort.STEP)
                else:
                    shortfall = _BUSY
        standing = _Standing(follower.ranker(), follower.reader.position)
        if follower.encoder_fault is not None:
            return standing._replace(shortfall="encoder_unavailable", cause=follower.encoder_fault)
        return standing._replace(shortfall=shortfall) if follower.is_unfinished else standing

    def _follower(self, name: str) -> Follower:
        encoder = self.encoders.named(name)
        engine = self._engine(encoder)
        empty = Corpus(self.standards, encoder.inputs, holds_terms=engine.holds_terms)
        return Follower(Reader(self._database, self.files, empty), engine, encoder, self.files, self.progress)

    def _engine(self, encoder: CaseEncoder) -> Engine:
        stored = VectorStore(encoder.model, self.files.folder)
        if self._milvus:
            return on_milvus.MilvusEngine(self._milvus, stored, encoder.inputs, self.progress)
        return LocalEngine(stored)

    def _ever_had_records(self) -> bool:
        with self._database.reading() as connection:
            return bool(store.last_change(connection))
