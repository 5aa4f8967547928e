"""Runs a folder's tokenizer and ONNX model over many texts, on every core."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from plantclinic.errors import ModelError
from plantclinic.models.checkpoints import TOKENIZER_FILE
from plantclinic.models.conversion import MODEL_FILE
from plantclinic.models.runtime import cores, open_session
from plantclinic.models.tokenizer import Input, Tokenizer

_TOKENS_A_RUN = 256
"""More is no faster, as the activations then leave the processor's cache."""
_TOKENS_A_RUN_ON_GPU = 8192
_TEXTS_AT_ONCE = 4096


class TextRunner:
    def __init__(self, folder: Path, max_tokens: int, remedy: str, *, on_gpu: bool = False) -> None:
        self._failure = f"Cannot use the text encoder in {folder}: {remedy}."
        self._session = open_session(folder / MODEL_FILE, self._failure, threads=1, on_gpu=on_gpu)
        self._tokens_a_run = _TOKENS_A_RUN_ON_GPU if on_gpu else _TOKENS_A_RUN
        self._width: int = self._session.get_outputs()[0].shape[1]
        try:
            self.tokenizer = Tokenizer(folder / TOKENIZER_FILE, max_tokens)
        except Exception as error:  # Before 1.0, tokenizers raises plain Exception.
            raise ModelError(self._failure) from error

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = self.run(texts)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12))

    def run(self, texts: Sequence[Input]) -> NDArray[np.float32]:
        vectors = np.empty((len(texts), self._width), np.float32)
        places = defaultdict(list)
        for place, text in enumerate(texts):
            places[text].append(place)
        distinct = list(places)
        for start in range(0, len(distinct), _TEXTS_AT_ONCE):
            for text, vector in self._encoded(distinct[start : start + _TEXTS_AT_ONCE]):
                vectors[places[text]] = vector
        return vectors

    def _encoded(self, texts: list[Input]) -> Iterator[tuple[Input, NDArray[np.float32]]]:
        tokens = self.tokenizer.tokens(texts)
        batches = _batches_of_equal_length(tokens, self._tokens_a_run)
        with ThreadPoolExecutor(cores()) as pool:
            each = map if len(batches) == 1 else pool.map
            runs = each(self._run, ([tokens[index] for index in batch] for batch in batches))
            for batch, vectors in zip(batches, runs, strict=True):
                yield from zip((texts[index] for index in batch), vectors, strict=True)

    def _run(self, tokens: list[list[int]]) -> NDArray[np.float32]:
        try:
            [vectors] = self._session.run(None, {"tokens": np.array(tokens, np.int64)})
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise ModelError(self._failure) from error
        return np.asarray(vectors)


def _batches_of_equal_length(tokens: list[list[int]], tokens_a_run: int) -> list[list[int]]:
    """No text is padded, so the graph needs no mask and does no work in vain."""
    by_length = defaultdict(list)
    for index, ids in enumerate(tokens):
        by_length[len(ids)].append(index)
    batches: list[list[int]] = []
    for length, indexes in sorted(by_length.items(), reverse=True):
        size = max(1, tokens_a_run // max(1, length))
        batches += (indexes[start : start + size] for start in range(0, len(indexes), size))
    return batches
