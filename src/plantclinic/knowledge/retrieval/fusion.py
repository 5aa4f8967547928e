"""One order from the channels' scores."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self, get_args

import numpy as np
from numpy.typing import NDArray

from plantclinic.errors import InputError
from plantclinic.results.search import Channel
from plantclinic.search.arrays import Floats

DEPTH = 100
"""A channel has found the documents that are among its best so many."""
_RANK_OFFSET = 10
CHANNELS: tuple[Channel, ...] = get_args(Channel)


@dataclass(frozen=True)
class Fusion:
    weights: Mapping[Channel, float]
    by: Literal["scores", "ranks"] = "scores"

    @classmethod
    def parse(cls, text: str, in_english: bool) -> Self:
        """A preset, or BM25/DENSE/GRAPH. With "ranks" after it, only each channel's order counts."""
        *words, last = text.lower().replace(",", " ").replace("/", " ").split() or ["tuned"]
        by_ranks, words = last == "ranks", words if last == "ranks" else [*words, last]
        presets = {"paper": (0.45, 0.35, 0.20), "tuned": _ENGLISH if in_english else _OTHER}
        try:
            numbers = presets.get(" ".join(words) or "tuned") or tuple(map(float, words))
            weights = dict(zip(CHANNELS, numbers, strict=True))
        except ValueError:
            weights = {}
        if not all(0 <= weight < np.inf for weight in weights.values()) or not any(weights.values()):
            raise InputError(
                f'weights: "{text}" is not tuned, paper, or three weights for BM25, dense and graph, '
                "such as 0.45/0.35/0.2."
            )
        total = sum(weights.values())
        used = {channel: weight / total for channel, weight in weights.items() if weight}
        return cls(used, "ranks" if by_ranks else "scores")

    def fused(self, scores: Mapping[Channel, Floats]) -> Floats:
        """Between 0 and 1."""
        shares = (self.weights[channel] * self._share(channel, each) for channel, each in scores.items())
        return np.asarray(sum(shares), np.float32)

    def _share(self, channel: Channel, scores: Floats) -> Floats:
        if self.by == "ranks":
            found = ranks(scores)
            return np.asarray((found > 0) * (_RANK_OFFSET + 1) / (_RANK_OFFSET + found), np.float32)
        # The others have a scale of their own: a weak link, or a likeness across languages, stays weak.
        return spread(scores) if channel == "bm25" else scores


_ENGLISH = (0.32, 0.58, 0.10)
_OTHER = (0.45, 0.05, 0.50)


def spread(scores: Floats) -> Floats:
    """From 1 for the best to 0 for the first that is not found."""
    floor = np.partition(scores, -DEPTH - 1)[-DEPTH - 1] if len(scores) > DEPTH else 0
    best = scores.max(initial=0)
    if best <= floor:
        return np.asarray(scores >= max(best, 1e-9), np.float32)
    return np.asarray(((scores - floor) / (best - floor)).clip(min=0))


def ranks(scores: Floats, rows: list[int] | slice = slice(None)) -> NDArray[np.intp]:
    """From 1, and the same for equal scores. Zero is not found."""
    found = 1 + len(scores) - np.sort(scores).searchsorted(scores[rows], "right")
    return np.where((scores[rows] > 0) & (found <= DEPTH), found, 0)
