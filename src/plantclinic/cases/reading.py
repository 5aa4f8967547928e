"""Keeps a corpus in step with the store, through a saved copy that spares other processes the reading."""

from sqlalchemy import Connection

from plantclinic.cases.corpus import Corpus
from plantclinic.cases.index_files import IndexFiles
from plantclinic.search.arrays import stamp_of
from plantclinic.store import records as store
from plantclinic.store.changes import START, has_passed, latest
from plantclinic.store.database import Database
from plantclinic.store.tables import record_changes


class Reader:
    """A corpus that it has given out never changes."""

    def __init__(self, database: Database, files: IndexFiles, empty: Corpus) -> None:
        self.corpus, self.position = empty, START
        self._database, self._files, self._empty = database, files, empty
        self._stamp: object = None
        self._last_saved_batch = self._unsaved = 0
        self._file_is_wrong = False
        """It holds records that are gone, and must not outlive them."""

    def catch_up(self, most: int | None) -> bool:
        """False, with nothing read, where there are more than `most` new records."""
        # The file comes first, so that it cannot be newer than the connection's view.
        self._load()
        with self._database.reading() as connection:
            if (position := latest(connection, record_changes)) == self.position:
                return True
            if not has_passed(connection, record_changes, self.position):
                self.corpus, self.position, self._file_is_wrong = self._empty.renumbered(), START, True
            if most is not None and store.count_changed(connection, self.position.sequence, most + 1) > most:
                return False
            self.corpus, self.position = self._changed(connection), position
        return True

    def should_save(self, few: int) -> bool:
        return self._file_is_wrong or self._unsaved > few

    def save(self, few: int) -> None:
        """So few records are read as fast from the store."""
        if len(self.corpus) > few:
            self._files.save_corpus(self.corpus, self.position)
        else:
            self._files.corpus_path.unlink(missing_ok=True)
        self._note_file(self.corpus if len(self.corpus) > few else self._empty)

    def _load(self) -> None:
        if (stamp := stamp_of(self._files.corpus_path)) != self._stamp:
            if saved := self._files.corpus(self._empty):
                self.corpus, self.position = saved
                self._note_file(self.corpus)
            else:
                self._unsaved, self._file_is_wrong = len(self.corpus), stamp is not None
            self._stamp = stamp

    def _note_file(self, saved: Corpus) -> None:
        self._stamp, self._file_is_wrong = stamp_of(self._files.corpus_path), False
        self._last_saved_batch = int(saved.columns["batch"].max(initial=0))
        self._unsaved = len(self.corpus) - len(saved)

    def _changed(self, connection: Connection) -> Corpus:
        changed = store.batches_changed(connection, self.position.sequence)
        corpus = self.corpus.copy()
        gone = corpus.remove(changed)
        kept = len(corpus)
        corpus.add(store.records_changed(connection, self.position.sequence))
        self._file_is_wrong |= any(batch <= self._last_saved_batch for batch in gone)
        self._unsaved += len(corpus) - kept
        return corpus
