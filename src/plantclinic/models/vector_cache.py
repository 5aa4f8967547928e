"""An encoder that remembers, so that an interrupted or repeated job does not encode a photo twice."""

import hashlib
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from plantclinic.drafts import replacing
from plantclinic.models.image_encoder import Encoder

_SEAL_BYTES = 32


class VectorCache:
    """A file is a seal and a vector. One that is damaged, or is another photo's, is made again."""

    def __init__(self, encoder: Encoder, folder: Path) -> None:
        self._encoder = encoder
        self._folder = folder

    @property
    def identity(self) -> str:
        return self._encoder.identity

    def encode(self, image: Image.Image) -> NDArray[np.float32]:
        digest = hashlib.sha256(repr(image.size).encode() + image.tobytes()).hexdigest()
        path = self._folder / self.identity / f"{digest}.vector"
        with suppress(OSError):
            stored = path.read_bytes()
            if stored == self._sealed(digest, stored[_SEAL_BYTES:]):
                return np.frombuffer(stored, "<f4", offset=_SEAL_BYTES).astype(np.float32)
        vector = self._encoder.encode(image)
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, durable=False) as draft:
            draft.write_bytes(self._sealed(digest, vector.astype("<f4").tobytes()))
        return vector

    def _sealed(self, digest: str, body: bytes) -> bytes:
        return hashlib.sha256(f"{self.identity} {digest}".encode() + body).digest() + body
