"""Stored records taken as new cases, to fit or judge a ranking on."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from plantclinic.cases.corpus import ANSWERS, MISSING, Answer, Corpus
from plantclinic.cases.likeness import HeldLikeness, Signals
from plantclinic.cases.signals import Comparer, Mask
from plantclinic.cases.term_weights import term_weights
from plantclinic.progress import Progress
from plantclinic.search.arrays import Floats

HELD_OUT = (0,)
"""The folds that no encoder is trained on."""
MOST_TRIALS = 1500
"""For each kind of answer."""


@dataclass(frozen=True)
class Trial:
    row: int
    answer: Answer
    signals: Signals
    voters: Mask


def trials(
    corpus: Corpus,
    vectors: Floats | None,
    folds: Collection[int],
    progress: Progress,
    most: int = MOST_TRIALS,
) -> Iterator[Trial]:
    """Neither a record nor one with the same text votes on it, or weighs its terms."""
    of_row = corpus.columns["fold"]
    chosen = [(row, answer) for answer in ANSWERS for row in _rows(corpus, answer, folds)[:most]]
    done = 0
    for fold in sorted({of_row[row] for row, _ in chosen}):
        weights = term_weights(corpus, np.flatnonzero(of_row != fold))
        comparer = Comparer(HeldLikeness(corpus, weights, [] if vectors is None else [vectors]))
        for row, answer in chosen:
            if of_row[row] == fold:
                if trial := _trial(comparer, vectors, row, answer):
                    yield trial
                done += 1
                progress("Trying records against each other", done, len(chosen))


def _rows(corpus: Corpus, answer: Answer, folds: Collection[int]) -> list[int]:
    """From as few folds as will do, since each needs its own term weights."""
    of_row = corpus.columns["fold"]
    rows = np.flatnonzero((corpus.columns[answer] != MISSING) & np.isin(of_row, list(folds)))
    rows = np.random.default_rng(0).permutation(rows)
    return [int(row) for row in rows[np.argsort(of_row[rows], kind="stable")]]


def _trial(comparer: Comparer, vectors: Floats | None, row: int, answer: Answer) -> Trial | None:
    corpus, columns = comparer.corpus, comparer.corpus.columns
    probe = corpus.probe_at(row)
    others = (
        columns["fingerprint"] != columns["fingerprint"][row]
        if probe.story.whole
        else np.arange(len(corpus)) != row
    )
    voters = others & (columns[answer] != MISSING)
    if not voters.any():
        return None
    vector = None if vectors is None else vectors[columns["encoded"][row]]
    return Trial(
        row, answer, comparer.with_votes(probe, comparer.signals(probe, vector), answer, voters), voters
    )
