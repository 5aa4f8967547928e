"""A new case against the records: which are similar, and which answers they vote for."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from plantclinic.cases.calibration import Calibration
from plantclinic.cases.corpus import FIELDS, MISSING, Answer, Corpus, Probe, Story
from plantclinic.cases.encoders import CaseEncoder
from plantclinic.cases.likeness import Likeness, Signals
from plantclinic.cases.signals import Comparer, Mask, highest, scores, shares
from plantclinic.cases.texts import encoder_text
from plantclinic.results.records import Findings
from plantclinic.search.arrays import Floats
from plantclinic.search.vectors import rounded
from plantclinic.vocabulary import Problem
from plantclinic.vocabulary.spelling import key

SIMILAR = {"letters": 0.2, "meaning": 0.7}
CLOSE = {"letters": 0.5, "meaning": 0.85}
"""A record is similar, or close, where either cosine reaches its figure."""
_SAME_CROP_FIRST = 2.0


@dataclass(frozen=True)
class Vote:
    share: float
    rows: list[int]
    """The best of the records behind it."""
    answer: int


@dataclass(frozen=True)
class Poll:
    comparer: Comparer
    calibration: Calibration
    probe: Probe
    signals: Signals
    similar: Mask
    close: Mask

    @property
    def corpus(self) -> Corpus:
        return self.comparer.corpus

    def votes(self, answer: Answer, limit: int, rows_each: int) -> list[Vote]:
        answers = self.corpus.columns[answer]
        voters = self.similar & (answers != MISSING)
        if not voters.any():
            return []
        signals = self.comparer.with_votes(self.probe, self.signals, answer, answers != MISSING)
        scored = scores(signals, self.calibration.weights[answer], len(answers))
        parts = shares(answers, scored, voters)
        return [
            Vote(float(parts[each]), self._best(scored, voters & (answers == each), rows_each), int(each))
            for each in highest(parts, np.flatnonzero(parts), limit)
        ]

    def untreated_share(self) -> float:
        """How much of the vote is with records that prescribed nothing."""
        columns = self.corpus.columns
        treated = (columns["prescription"] != MISSING) | (columns["failed"] != MISSING)
        scored = scores(self.signals, self.calibration.weights["prescription"], len(treated))
        return float(shares(treated.astype(np.int32), scored, self.similar)[0])

    def failures(self, vote: Vote) -> int:
        """In how many similar records this prescription is known to have failed."""
        return int(np.sum(self.similar & (self.corpus.columns["failed"] == vote.answer)))

    def nearest(self, limit: int) -> list[int]:
        scored = sum(
            scores(self.signals, each, len(self.corpus)) for each in self.calibration.weights.values()
        )
        return self._best(np.asarray(scored / len(self.calibration.weights)), self.similar, limit)

    def _best(self, scored: Floats, among: Mask, limit: int) -> list[int]:
        """Another crop's record may predict as well, but is a poorer example to show."""
        preferred = scored + _SAME_CROP_FIRST * self.signals.get("crop", 0)
        return [int(row) for row in highest(preferred, np.flatnonzero(among), limit)]


class Ranker:
    def __init__(self, likeness: Likeness, calibration: Calibration, encoder: CaseEncoder) -> None:
        self.likeness, self.corpus = likeness, likeness.corpus
        self.calibration = calibration
        self.encoder = encoder
        self._comparer = Comparer(likeness)
        self._encode = lru_cache(4096)(lambda text: rounded(encoder.model.encode([text])[0]))

    def without(self, batches: Collection[int]) -> "Ranker | None":
        if self.corpus.batches.keys().isdisjoint(batches):
            return self
        corpus = self.corpus.copy()
        corpus.remove(batches)
        return Ranker(self.likeness.over(corpus), self.calibration, self.encoder) if corpus else None

    def poll(self, findings: Findings, problem: Problem | None = None, *, same_crop: bool = False) -> Poll:
        """With the problem known, records of another known one are not similar, whatever their symptoms."""
        probe = self.corpus.probe(findings)
        among = self.corpus.columns["crop"] == probe.values["crop"] if same_crop and findings.crop else None
        signals = self._comparer.signals(probe, self._vector(findings) if probe.story.whole else None, among)
        texts = [signals] if probe.story.whole else []
        allowed = np.ones(len(self.corpus), bool)
        if problem:
            named, allowed = self._named(problem, among)
            texts.append(named)
            signals = signals | {name: (named[name] + signals.get(name, named[name])) / 2 for name in named}
        if findings.crop and (same_crop or not texts):
            allowed &= signals.get("crop", np.float32(0)) > 0
        if not texts:
            similar = allowed & (scores(signals, dict.fromkeys((*FIELDS, "season"), 1), len(allowed)) >= 1)
            return Poll(self._comparer, self.calibration, probe, signals, similar, np.zeros_like(similar))
        similar, close = (allowed & self._reaching(texts, least) for least in (SIMILAR, CLOSE))
        return Poll(self._comparer, self.calibration, probe, signals, similar, close)

    def _vector(self, findings: Findings) -> Floats | None:
        if not self.likeness.has_meaning:
            return None
        return self._encode(encoder_text(findings, self.encoder.inputs))

    def _named(self, problem: Problem, among: Mask | None) -> tuple[Signals, Mask]:
        """Many records have no diagnosis, and name the problem in their text."""
        names = {problem.display(language) for language in ("en", "zh", "fr")}
        found = [self.likeness.signals(Story(name, ""), among=among) for name in names]
        diagnoses, standard = self.corpus.columns["diagnosis"], self.corpus.columns["standard_diagnosis"] > 0
        same = (diagnoses != MISSING) & (diagnoses == self.corpus.code("diagnosis", key(problem.name)))
        # Such as "suspected grey mould", which the vocabulary does not take for a name.
        same |= ~standard & np.isin(diagnoses, self.corpus.codes_holding("diagnosis", list(map(key, names))))
        signals = {name: np.max([same, *(each[name] for each in found)], axis=0) for name in found[0]}
        return signals, same | ~standard

    def _reaching(self, texts: Sequence[Signals], least: dict[str, float]) -> Mask:
        # Training pulls all cosines together, so only the stock encoder's say that two texts are alike.
        names = ["letters"] if self.encoder.trained else list(least)
        reached: Mask = np.any(
            [each[name] >= least[name] for each in texts for name in names if name in each], 0
        )
        return reached
