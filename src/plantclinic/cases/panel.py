"""A second vote, among the nearest records only, in which those that resemble each other share their weight.

It is a kernel ridge regression, solved anew for each case, so a new record counts at once.
"""

import numpy as np
from numpy.typing import NDArray

from plantclinic.cases.corpus import MISSING, Answer, Corpus, Probe
from plantclinic.cases.likeness import Likeness
from plantclinic.search.arrays import Floats

_RIDGE = 2.0
_ANY_TEXT = 0.15
_LOCAL_DAYS = 300
_FLOOR = 0.02


def panel_support(likeness: Likeness, probe: Probe, rows: NDArray[np.intp], answer: Answer) -> Floats:
    """For every record of the corpus, the logarithm of what the panel of `rows` gives to its answer."""
    from scipy.linalg import solve

    corpus = likeness.corpus
    texts = likeness.mutual_cosines(probe.story.whole, corpus.columns["story"][rows])
    kernel = (texts + _ANY_TEXT) * _circumstances(corpus, probe, rows)
    ridge = _RIDGE * np.eye(len(rows), dtype=np.float32)
    weights = solve(kernel[1:, 1:] + ridge, kernel[0, 1:], assume_a="pos", check_finite=False)
    answers = corpus.columns[answer]
    support = np.bincount(answers[rows], weights, answers.max() + 1)
    return np.asarray(np.log(support.clip(min=0) + _FLOOR), np.float32)[answers]


def _circumstances(corpus: Corpus, probe: Probe, rows: NDArray[np.intp]) -> Floats:
    """How alike in place, time and crop each two are, the case first. What the case lacks is not compared."""

    def apart(name: str) -> NDArray[np.int32]:
        values = np.concatenate([[probe.values[name]], corpus.columns[name][rows]], dtype=np.int32)
        return np.asarray(np.abs(values[:, None] - values) * (probe.values[name] != MISSING), np.int32)

    nearby = (apart("region") == 0) * (1 + np.exp(apart("day").astype(np.float32) / -_LOCAL_DAYS))
    return np.asarray((0.4 + 0.6 * nearby) * np.where(apart("crop") == 0, 1, 0.7), np.float32)
