"""A photo in, a vector out: DINOv2 on ONNX Runtime."""

import math
import threading
from functools import cached_property, lru_cache
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from plantclinic.models.cache import is_whole
from plantclinic.models.checkpoints import Checkpoint, find_checkpoint
from plantclinic.models.conversion import MODEL_FILE, Runnable, converted, converted_folder
from plantclinic.models.runtime import open_session
from plantclinic.progress import Progress, silent
from plantclinic.settings import Settings

RECIPE = 1
"""Raise it whenever a photo's vector changes, so that older vectors and heads are made anew."""
LAYERS = (11, 12)
PATCH = 14
PATCHES = 256
MAX_ASPECT = 8

_PHOTOS_REMEMBERED = 32
"""A case's photos are looked at again before they go to a vision model, and users send one twice."""
_MEAN = np.array([0.485, 0.456, 0.406], dtype=np.float32)
_DEVIATION = np.array([0.229, 0.224, 0.225], dtype=np.float32)
_loading = threading.Lock()


class Encoder(Protocol):
    @property
    def identity(self) -> str:
        """Vectors can be compared only where this is equal."""

    def encode(self, image: Image.Image) -> NDArray[np.float32]: ...


class ImageEncoder:
    """Loads its model on first use. Threads may share it."""

    def __init__(self, settings: Settings, progress: Progress = silent) -> None:
        self._settings = settings
        self._progress = progress
        self._session: Any = None
        self._remembered = lru_cache(_PHOTOS_REMEMBERED)(self._vector)

    @cached_property
    def checkpoint(self) -> Checkpoint:
        return find_checkpoint(self._settings.image_encoder)

    @property
    def identity(self) -> str:
        return f"{self.checkpoint.architecture}-{self.checkpoint.sha256[:12]}-v{RECIPE}"

    def encode(self, image: Image.Image) -> NDArray[np.float32]:
        """For each layer, the class token and the spread of the patches, which lesions widen.

        One photo a run: int8 ranges are set for each run, so in a batch a photo would change its neighbours.
        """
        resized = _resized(image)
        return self._remembered(resized.size, resized.tobytes()).copy()

    def _vector(self, size: tuple[int, int], levels: bytes) -> NDArray[np.float32]:
        layers = self.session.run(None, {"pixels": _normalised(Image.frombytes("RGB", size, levels))})
        parts = [part for (tokens,) in layers for part in (tokens[0], tokens[1:].std(axis=0))]
        return np.concatenate(parts, dtype=np.float32)

    @property
    def only_needs_loading(self) -> bool:
        """Its first use then downloads and converts nothing, and so takes under a second."""
        return self._session is None and is_whole(converted_folder(self.checkpoint, self._settings.cache))

    @property
    def session(self) -> Any:
        with _loading:
            if self._session is None:
                self._session = _shared_session(
                    converted(self.checkpoint, self._settings.cache, self._progress)
                )
        return self._session


@lru_cache(maxsize=1)
def _shared_session(model: Runnable) -> Any:
    failure = f"Cannot load the image encoder {model.folder}: delete it to have it made anew."
    return open_session(model.folder / MODEL_FILE, failure, on_gpu=model.on_gpu)


def patch_grid(width: int, height: int) -> tuple[int, int]:
    """Columns and rows that keep the photo's shape, at the same cost for a square and a strip."""
    aspect = min(max(width / height, 1 / MAX_ASPECT), MAX_ASPECT)
    return round(math.sqrt(PATCHES * aspect)), round(math.sqrt(PATCHES / aspect))


def pixels(image: Image.Image) -> NDArray[np.float32]:
    return _normalised(_resized(image))


def _resized(image: Image.Image) -> Image.Image:
    columns, rows = patch_grid(*image.size)
    return image.resize((columns * PATCH, rows * PATCH), Image.Resampling.BICUBIC)


def _normalised(resized: Image.Image) -> NDArray[np.float32]:
    levels = (np.asarray(resized, dtype=np.float32) / 255 - _MEAN) / _DEVIATION
    return np.ascontiguousarray(levels.transpose(2, 0, 1)[None], dtype=np.float32)
