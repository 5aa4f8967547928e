"""An encoder that remembers, so that an interrupted or repeated job does not encode a photo twice."""

import hashlib
import io
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from plantclinic.drafts import replacing
from plantclinic.models.image_encoder import Encoder


class VectorCache:
    def __init__(self, encoder: Encoder, folder: Path) -> None:
        self._encoder = encoder
        self._folder = folder

    @property
    def identity(self) -> str:
        return self._encoder.identity

    def encode(self, image: Image.Image) -> NDArray[np.float32]:
        path = self._path(image)
        with suppress(OSError, ValueError, EOFError):
            return np.asarray(np.load(path, allow_pickle=False), dtype=np.float32)
        vector = self._encoder.encode(image)
        np.save(packed := io.BytesIO(), vector)  # Given a file, NumPy does not say why it could not write.
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, durable=False) as draft:
            draft.write_bytes(packed.getvalue())
        return vector

    def _path(self, image: Image.Image) -> Path:
        digest = hashlib.sha256(repr(image.size).encode() + image.tobytes()).hexdigest()
        return self._folder / self.identity / f"{digest}.npy"
