"""The ways in which a case resembles each record, and the vote that follows from them."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from plantclinic.cases.corpus import FIELDS, MISSING, Answer, Probe
from plantclinic.cases.likeness import Likeness, Signals
from plantclinic.cases.panel import panel_support
from plantclinic.search.arrays import Floats

Weights = Mapping[str, float]
Mask = NDArray[np.bool_]

_SEASON_MONTHS = 2
_RECENT_DAYS = 180
_PANEL = {"letters": 7.0, "region": 2.0, "crop": 0.8, "recency": 0.4, "district": 0.3, "rarity": 0.2}
_PANEL_SIZE = 150
_NEARBY = {"region": 3.0, "district": 0.6, "recency": 0.6, "local_recency": 2.0}


class Comparer:
    def __init__(self, likeness: Likeness) -> None:
        self.likeness = likeness
        self.corpus = corpus = likeness.corpus
        _, twins, counts = np.unique(corpus.columns["fingerprint"], return_inverse=True, return_counts=True)
        # A text that a clinic has pasted a hundred times is not a hundred times the evidence.
        self._rarity = -np.log(counts[twins], dtype=np.float32)

    def signals(self, probe: Probe, vector: Floats | None, among: Mask | None = None) -> Signals:
        texts = self.likeness.signals(probe.story, vector, among)
        return texts | self._field_signals(probe) | {"rarity": self._rarity}

    def with_votes(self, probe: Probe, signals: Signals, answer: Answer, voters: Mask) -> Signals:
        """Adds the signals that depend on what a record answered."""
        added = {}
        if signals.keys() & _NEARBY.keys():
            added["habit"] = _habit(self.corpus.columns[answer], signals, voters)
        if probe.story.whole:
            rows = highest(scores(signals, _PANEL, len(voters)), np.flatnonzero(voters), _PANEL_SIZE)
            added["panel"] = panel_support(self.likeness, probe, rows, answer)
        return signals | added

    def _field_signals(self, probe: Probe) -> Signals:
        columns = self.corpus.columns
        given = {name: value for name, value in probe.values.items() if value != MISSING}
        signals = {
            name: (columns[name] == given[name]).astype(np.float32) for name in FIELDS if name in given
        }
        if "month" in given:
            apart = np.abs(columns["month"] - given["month"])
            signals["season"] = _fading(np.minimum(apart, 12 - apart), _SEASON_MONTHS, columns["month"])
        if "day" in given:
            signals["recency"] = _fading(np.abs(columns["day"] - given["day"]), _RECENT_DAYS, columns["day"])
            if place := next((name for name in ("region", "district") if name in signals), None):
                signals["local_recency"] = signals["recency"] * signals[place]
        return signals


def _habit(answers: NDArray[np.int32], signals: Signals, voters: Mask) -> Floats:
    """How much more often than elsewhere each record's answer was given near the case's place and date,
    whatever the symptoms: advisers differ, and so does what is in the shops and in the fields."""
    nearby = shares(answers, scores(signals, _NEARBY, len(answers)), voters)
    overall = shares(answers, np.zeros(len(answers), np.float32), voters)
    return np.log((nearby + 1e-4) / (overall + 1e-4)).astype(np.float32)[answers]


def highest(values: NDArray[np.floating], among: NDArray[np.intp], limit: int) -> NDArray[np.intp]:
    """The earlier first, where two are equal."""
    if len(among) > limit:
        among = among[values[among] >= np.partition(values[among], -limit)[-limit]]
    return among[np.argsort(-values[among], kind="stable")][:limit]


def scores(signals: Signals, weights: Weights, size: int) -> Floats:
    total = np.zeros(size, np.float32)
    for name, weight in weights.items():
        if name in signals:
            total += weight * signals[name]
    return total


def shares(answers: NDArray[np.int32], scored: Floats, voters: Mask) -> NDArray[np.float64]:
    """Each answer's part of the vote, in which a record weighs e to the power of its score."""
    votes = np.exp(scored[voters] - scored[voters].max(), dtype=np.float64)
    return np.bincount(answers[voters], votes / votes.sum(), answers.max() + 1).astype(np.float64)


def _fading(distance: NDArray[np.int32], scale: float, known: NDArray[np.int32]) -> Floats:
    return np.where(known == MISSING, np.float32(0), np.exp(distance.astype(np.float32) / -scale))
