"""One encoder's index, brought up to date with as much effort as its caller can spare."""

from enum import Enum, auto

from plantclinic.cases.calibration import Calibration, calibrate, unfitted
from plantclinic.cases.corpus import FOLDS, Corpus
from plantclinic.cases.encoders import CaseEncoder
from plantclinic.cases.index_files import IndexFiles, SavedCalibration
from plantclinic.cases.likeness import Engine
from plantclinic.cases.ranking import Ranker
from plantclinic.cases.reading import Reader
from plantclinic.cases.trials import MOST_TRIALS
from plantclinic.errors import ModelError
from plantclinic.progress import Progress
from plantclinic.search.arrays import stamp_of
from plantclinic.search.vectors import VectorStore

SMALL_JOB = 2000
"""A query encodes this many records at most, and fits weights for as long as so many records take."""
_NO_ENCODER = "words"


class Effort(Enum):
    GLANCE = auto()
    """A fraction of a second, and under no lock."""
    STEP = auto()
    """Seconds, at what no command is finishing."""
    WHOLE = auto()


def few() -> int:
    return SMALL_JOB // 40


class Follower:
    """For one thread at a time. A ranker that it has given out never changes."""

    def __init__(
        self, reader: Reader, engine: Engine, encoder: CaseEncoder, files: IndexFiles, progress: Progress
    ) -> None:
        self.reader, self.is_unfinished = reader, False
        self.encoder_fault: ModelError | None = None
        self._engine, self._encoder, self._files, self._progress = engine, encoder, files, progress
        self._stored = VectorStore(encoder.model, files.folder)
        self._is_encoded = False
        self._tried: object = None
        self._calibrations: dict[str, tuple[object, SavedCalibration | None]] = {}
        self._ranker: Ranker | None = None

    def catch_up(self, effort: Effort) -> bool:
        """False where more effort would do more."""
        reader, is_glance = self.reader, effort is Effort.GLANCE
        is_read = reader.catch_up(SMALL_JOB if is_glance else None)
        if not is_glance and reader.should_save(SMALL_JOB):
            reader.save(SMALL_JOB)
        self._is_encoded = bool(reader.corpus) and self._encode(effort)
        is_ready = not reader.corpus or self._is_encoded or self.encoder_fault is not None
        is_fitted = is_ready and (not reader.corpus or self._calibrate(effort))
        is_shared = self._engine.share(
            reader.corpus, reader.position, vectors=self._is_encoded, may_write=not is_glance
        )
        if effort is Effort.WHOLE:
            self._engine.sweep()
        self.is_unfinished = not (is_read and is_fitted and is_shared)
        return not (self.is_unfinished or reader.should_save(SMALL_JOB))

    def ranker(self) -> Ranker | None:
        corpus, last = self.reader.corpus, self._ranker
        if not corpus:
            return None
        saved = self._saved(self._identity) or self._saved(self._encoder.model.identity)
        is_same = last and last.corpus is corpus and last.likeness.has_meaning == self._is_encoded
        if not (is_same and last and (not saved or saved.calibration is last.calibration)):
            calibration: Calibration = saved.calibration if saved else unfitted()
            likeness = self._engine.likeness(corpus, calibration.terms, vectors=self._is_encoded)
            self._ranker = Ranker(likeness, calibration, self._encoder)
        return self._ranker

    @property
    def _identity(self) -> str:
        return self._encoder.model.identity if self._is_encoded else _NO_ENCODER

    def _encode(self, effort: Effort) -> bool:
        corpus, model = self.reader.corpus, self._encoder.model
        # An encoder that cannot be had is tried again when the records, or another process's work, change.
        now = self.reader.position, stamp_of(self._files.calibration_path(model.identity))
        if self.encoder_fault is not None and self._tried == now:
            return False
        most = {Effort.GLANCE: few(), Effort.STEP: SMALL_JOB}.get(effort)
        lacking = corpus.encoder_texts if most is None else self._engine.lacking(corpus, self.reader.position)
        missing = self._stored.missing(lacking, None if most is None else most + 1) if lacking else []
        is_all = most is None or len(missing) <= most
        if effort is Effort.GLANCE and not is_all:
            return False
        try:
            if self._tried != now:
                model.check()  # Stored vectors are of no use if a query cannot be encoded.
            if missing:
                self._stored.add(missing[:most][::-1], self._progress)
            self.encoder_fault = None
        except ModelError as error:
            self.encoder_fault = error.with_traceback(None)
        self._tried = now
        return is_all and self.encoder_fault is None

    def _calibrate(self, effort: Effort) -> bool:
        corpus, saved = self.reader.corpus, self._saved(self._identity)
        if saved and saved.fits(corpus) and not (saved.is_rough and effort is Effort.WHOLE):
            return True
        if effort is Effort.GLANCE:
            return False
        is_rough = effort is Effort.STEP and len(corpus) > SMALL_JOB
        trials = MOST_TRIALS * SMALL_JOB // len(corpus) if is_rough else MOST_TRIALS
        self._files.save_calibration(self._identity, corpus, self._fitted(corpus, trials), is_rough=is_rough)
        return True

    def _fitted(self, corpus: Corpus, trials: int) -> Calibration:
        vectors = self._stored.vectors(corpus.encoder_texts, self._progress) if self._is_encoded else None
        folds = range(FOLDS) if vectors is None else self._encoder.unseen_folds
        return calibrate(corpus.with_terms(), vectors, folds, self._progress, trials)

    def _saved(self, identity: str) -> SavedCalibration | None:
        stamp = stamp_of(self._files.calibration_path(identity))
        if identity not in self._calibrations or self._calibrations[identity][0] != stamp:
            self._calibrations[identity] = stamp, self._files.calibration(identity)
        return self._calibrations[identity][1]
