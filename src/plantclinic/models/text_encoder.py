"""Texts in, unit vectors out: a sentence encoder on ONNX Runtime, stock or trained."""

import json
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from plantclinic.errors import ModelError
from plantclinic.models.cache import is_whole
from plantclinic.models.checkpoints import TEXT, Checkpoint, find_checkpoint
from plantclinic.models.conversion import Runnable, converted
from plantclinic.models.text_runner import TextRunner
from plantclinic.progress import Progress, silent
from plantclinic.settings import Settings

RECIPE = 1
"""Raise it whenever a text's stock vector changes, so that older vectors are made anew."""
STOCK_MAX_TOKENS = 128
"""As the model's authors set it."""
MANIFEST_FILE = "manifest.json"
FORMAT = 1


class TextEncoder(Protocol):
    @property
    def identity(self) -> str:
        """Vectors can be compared only where this is equal. It is safe in a file name, and loads no model."""

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit row for each text, whatever the other texts are."""

    def check(self) -> None:
        """Raises a ModelError if no text could be encoded."""


class Manifest(BaseModel):
    """What an exported encoder's folder says of itself."""

    format: int = FORMAT
    identity: str = Field(pattern=r"^[a-z0-9-]+$")
    max_tokens: int = Field(gt=2)

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            fields = json.loads((folder / MANIFEST_FILE).read_bytes())
            if fields["format"] > FORMAT:
                raise ModelError(f"The text encoder in {folder} needs a newer plantclinic.")
            return cls.model_validate(fields)
        except OSError as error:
            raise ModelError(f"Cannot read the text encoder's {error.filename}: {error.strerror}.") from None
        except (ValueError, KeyError, TypeError):
            raise ModelError(f"The text encoder's {folder / MANIFEST_FILE} is damaged.") from None


class OnnxTextEncoder:
    """Loads its model on first use. Threads may share it."""

    def __init__(self, identity: str, max_tokens: int, model: Callable[[], Runnable], remedy: str) -> None:
        self.identity = identity
        self.max_tokens = max_tokens
        """What follows this many tokens of a text is not read. The two that mark its ends count."""
        self._model, self._remedy = model, remedy
        self._runner: TextRunner | None = None
        self._loading = threading.Lock()

    @property
    def runner(self) -> TextRunner:
        with self._loading:
            if self._runner is None:
                self._runner = _shared_runner(self.identity, self._model(), self.max_tokens, self._remedy)
        return self._runner

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self.runner.encode(texts)

    def check(self) -> None:
        """A conversion that is whole is not loaded for this, which would take a second."""
        if self._runner is not None or not is_whole(self._model().folder):
            self.encode([""])

    def count(self, text: str) -> int:
        return self.runner.tokenizer.count(text)


@lru_cache(maxsize=4)
def _shared_runner(identity: str, model: Runnable, max_tokens: int, remedy: str) -> TextRunner:
    """A model takes seconds to load, and a program may open many clinics."""
    return TextRunner(model.folder, max_tokens, remedy, on_gpu=model.on_gpu)


def stock_encoder(settings: Settings, progress: Progress = silent) -> OnnxTextEncoder:
    checkpoint = find_checkpoint(settings.text_encoder, TEXT)
    return converted_encoder(checkpoint, STOCK_MAX_TOKENS, settings.cache, progress)


def converted_encoder(
    checkpoint: Checkpoint, max_tokens: int, cache: Path, progress: Progress
) -> OnnxTextEncoder:
    identity = f"{checkpoint.identity}-v{RECIPE}"
    return OnnxTextEncoder(
        identity,
        max_tokens,
        lambda: converted(checkpoint, cache, progress),
        "delete it to have it made anew",
    )


def exported_encoder(folder: Path) -> OnnxTextEncoder:
    manifest = Manifest.read(folder)
    return OnnxTextEncoder(manifest.identity, manifest.max_tokens, lambda: Runnable(folder), "train it again")
