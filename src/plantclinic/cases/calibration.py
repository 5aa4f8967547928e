"""Fits how much each signal counts to a clinic's own records, by predicting each from the others.

Free text from a call centre needs a broad vote, and a filled-in form a narrow one: no one setting suits both.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from plantclinic.cases.corpus import ANSWERS, CHANNELS, FOLDS, Answer, Corpus
from plantclinic.cases.signals import Mask, Weights, scores
from plantclinic.cases.term_weights import term_weights
from plantclinic.cases.trials import MOST_TRIALS, Trial, trials
from plantclinic.progress import Progress, silent
from plantclinic.search.arrays import Floats
from plantclinic.search.terms import SPACE

STARTING_WEIGHTS = {
    "letters": 6.0,
    "words": 4.0,
    "notes": 2.0,
    "meaning": 3.0,
    "crop": 2.0,
    "region": 0.7,
    "district": 0.3,
    "setting": 0.3,
    "stage": 0.3,
    "affected_part": 0.5,
    "severity": 0.3,
    "field_distribution": 0.3,
    "season": 0.7,
    "recency": 0.3,
    "local_recency": 0.5,
    "habit": 0.3,
    "panel": 0.3,
    "rarity": 0.3,
}
_LEAST = {"letters": 1.0, "meaning": 1.0, "crop": 0.5}
_LEAST_RECORDS, _LEAST_HELD_OUT = 30, 100
_NEAREST, _SAMPLED = 200, 200


@dataclass(frozen=True)
class Calibration:
    terms: dict[str, Floats]
    weights: dict[Answer, Weights]


@dataclass(frozen=True)
class _Sample:
    signals: Floats
    stands_for: Floats
    right: Mask


@cache
def unfitted() -> Calibration:
    """Every term counts alike. It serves while the first is being fitted."""
    terms = dict.fromkeys(CHANNELS, np.ones(SPACE, np.float32))
    return Calibration(terms, dict.fromkeys(ANSWERS, STARTING_WEIGHTS))


def uncalibrated(corpus: Corpus) -> Calibration:
    return Calibration(term_weights(corpus, np.arange(len(corpus))), dict.fromkeys(ANSWERS, STARTING_WEIGHTS))


def calibrate(
    corpus: Corpus,
    vectors: Floats | None,
    folds: Collection[int] = range(FOLDS),
    progress: Progress = silent,
    most: int = MOST_TRIALS,
) -> Calibration:
    """A trained encoder knows its training records' answers: with one, `folds` must be HELD_OUT."""
    if len(corpus) < _LEAST_RECORDS:
        return uncalibrated(corpus)
    if len(folds) < FOLDS and np.isin(corpus.columns["fold"], list(folds)).sum() < _LEAST_HELD_OUT:
        # Too few to fit every weight on. The encoder's stays as it starts, and all records fit the rest.
        vectors, folds = None, range(FOLDS)
    random = np.random.default_rng(0)
    samples: dict[Answer, list[_Sample]] = {answer: [] for answer in ANSWERS}
    for trial in trials(corpus, vectors, folds, progress, most):
        if (sample := _sample(corpus, trial, random)).right.any():
            samples[trial.answer].append(sample)
    return Calibration(
        term_weights(corpus, np.arange(len(corpus))), {answer: _fit(samples[answer]) for answer in ANSWERS}
    )


def _sample(corpus: Corpus, trial: Trial, random: np.random.Generator) -> _Sample:
    """The nearest voters, and a few that stand for the rest. Empty places stand for nobody."""
    rows = np.flatnonzero(trial.voters)
    stands_for = np.zeros(_NEAREST + _SAMPLED, np.float32)
    stands_for[: len(rows)] = 1
    if len(rows) > len(stands_for):
        stands_for[_NEAREST:] = (len(rows) - _NEAREST) / _SAMPLED
        rows = rows[np.argpartition(-scores(trial.signals, STARTING_WEIGHTS, len(corpus))[rows], _NEAREST)]
        rows = np.concatenate([rows[:_NEAREST], random.choice(rows[_NEAREST:], _SAMPLED, replace=False)])
    rows = np.resize(rows, len(stands_for))
    absent = np.zeros(len(rows), np.float32)
    signals = [trial.signals[name][rows] if name in trial.signals else absent for name in STARTING_WEIGHTS]
    answers = corpus.columns[trial.answer]
    return _Sample(np.stack(signals, axis=1), stands_for, answers[rows] == answers[trial.row])


def _fit(samples: list[_Sample]) -> Weights:
    """The likeliest weights, drawn towards the starting ones. A match never counts against a record."""
    if not samples:
        return STARTING_WEIGHTS
    from scipy.optimize import minimize

    signals = np.stack([sample.signals for sample in samples])
    stands_for = np.stack([sample.stands_for for sample in samples])
    right = np.stack([sample.right for sample in samples])
    start = np.array(list(STARTING_WEIGHTS.values()))
    spread = 2 * start.clip(min=1)

    def loss(steps: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scored = signals @ (start + steps * spread).astype(np.float32)
        votes = stands_for * np.exp(scored - scored.max(axis=1, keepdims=True), dtype=np.float64)
        votes /= votes.sum(axis=1, keepdims=True)
        won = (votes * right).sum(axis=1, keepdims=True)
        # The small floor keeps one mislabelled record from deciding the fit.
        pull = (votes * (right - won) / (won + 1e-4)).astype(np.float32)
        slope = pull.ravel() @ signals.reshape(-1, len(start))
        return float(steps @ steps / 2 - np.log(won + 1e-4).sum()), steps - slope * spread

    least = np.array([_LEAST.get(name, 0.0) for name in STARTING_WEIGHTS])
    bounds = [(low, None) for low in (least - start) / spread]
    fitted = minimize(loss, np.zeros(len(start)), jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-6)
    return dict(zip(STARTING_WEIGHTS, (start + fitted.x * spread).round(2).tolist(), strict=True))
