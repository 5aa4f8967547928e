"""The baseline: a hidden Markov model, fitted by counting."""

import json
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from plantclinic.knowledge.tagging.known_names import Sentence
from plantclinic.knowledge.tagging.labels import best_path, penalties

_WEIGHTS, _WORDS = "hmm.safetensors", "words.json"
_SMOOTHING = 0.01


def fit_hmm(
    sentences: Sequence[Sentence], answers: Sequence[list[str]], labels: list[str], folder: Path
) -> None:
    words = sorted({word for sentence in sentences for word in sentence.words})
    rows, states = _numbered(words), _numbered(labels)
    emissions = np.zeros((len(words) + 1, len(labels)))
    transitions = np.zeros((len(labels) + 1, len(labels) + 1))
    for sentence, answer in zip(sentences, answers, strict=True):
        path = [states[label] for label in answer]
        np.add.at(emissions, ([rows[word] for word in sentence.words], path), 1)
        for step in pairwise([-1, *path, -1]):
            transitions[step] += 1
    # The last row is for unknown words, which behave as those seen once do.
    emissions[-1] = emissions[emissions.sum(axis=1) == 1].sum(axis=0)
    weights = {
        "emissions": _log_shares(emissions, axis=0),
        "transitions": _log_shares(transitions, axis=1) + penalties(labels),
    }
    (folder / _WEIGHTS).write_bytes(save(weights))
    (folder / _WORDS).write_text(json.dumps(words), encoding="utf-8")


class HmmModel:
    def __init__(self, folder: Path, labels: list[str]) -> None:
        self._labels, self._weights = labels, load_file(folder / _WEIGHTS)
        self._rows = _numbered(json.loads((folder / _WORDS).read_bytes()))

    def label(self, sentences: Sequence[Sentence]) -> list[list[str]]:
        return [self._label(sentence.words) for sentence in sentences]

    def _label(self, words: list[str]) -> list[str]:
        scores = self._weights["emissions"][[self._rows.get(word, -1) for word in words]]
        return [self._labels[state] for state in best_path(scores, self._weights["transitions"])]


def _numbered(names: list[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def _log_shares(counts: NDArray[np.float64], axis: int) -> NDArray[np.float32]:
    smoothed = counts + _SMOOTHING
    return np.asarray(np.log(smoothed / smoothed.sum(axis=axis, keepdims=True)), np.float32)
