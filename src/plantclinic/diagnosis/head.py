"""The classifier over encoder vectors: kernel ridge regression, and the one file that holds it."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from plantclinic.drafts import replacing
from plantclinic.errors import ModelError

FORMAT = 1
SHIPPED_HEAD = Path(__file__).parents[1] / "data" / "photos" / "head.npz"
STEPS_PER_DEVIATION = 3
"""Vectors are kept as small integers, which pack into about 4 bits a value."""
_ROWS_AT_ONCE = 32
"""So many stay in the processor's cache."""

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]
ClassName = tuple[str, str]
"""A crop and a problem."""
_Arrays = Callable[[str], NDArray[Any]]


class ClassRecord(BaseModel):
    """A class, and how its photos fared when they were held out of the fit."""

    model_config = ConfigDict(frozen=True)

    crop: str
    problem: str
    photos: int
    right: int
    named: int
    """Held-out photos of any class that were sure enough to be diagnosed as this one."""
    named_rightly: int


class HeadCard(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: int = FORMAT
    encoder: str
    classes: list[ClassRecord]
    temperature: float
    min_likeness: float
    shipped: str | None = None
    """In a user's head, the digest of the shipped head that was current at the fit."""
    own_photos: dict[str, ClassName] = {}
    """The class of each photo that the user added, by its digest."""

    @property
    def names(self) -> list[ClassName]:
        return [(record.crop, record.problem) for record in self.classes]


@dataclass(frozen=True)
class Scaler:
    centre: Floats
    spread: Floats
    nuisance: Floats
    """Orthonormal directions in which framing, light and focus move a photo. They are projected out."""

    def standard(self, vectors: Floats) -> Floats:
        scaled = (vectors - self.centre) / self.spread
        return np.asarray(scaled - scaled @ self.nuisance.T @ self.nuisance, dtype=np.float32)

    def codes(self, vectors: Floats) -> NDArray[np.int8]:
        steps: Floats = np.round(self.standard(vectors) * STEPS_PER_DEVIATION)
        return steps.clip(-127, 127).astype(np.int8)


@dataclass(frozen=True)
class Evidence:
    """What the head makes of one photo."""

    support: Floats
    """For each class, near 1 for a typical photo of it. Unlike probabilities, all can be low."""
    likeness: float
    """The cosine to the nearest training photo."""


@dataclass(frozen=True)
class Head:
    card: HeadCard
    scaler: Scaler
    codes: NDArray[np.int8]
    """Photos by views by values. They are both the kernel's centres and the input of the next fit."""
    labels: Indices
    coefficients: Floats

    def evidence(self, vector: Floats) -> Evidence:
        unit = unit_rows(self.scaler.standard(vector))[0]
        cosines = np.concatenate([block @ unit for block in self._centres()]) / self._lengths
        likeness = float(cosines.max())
        return Evidence(kernel_in_place(cosines) @ self.coefficients, likeness)

    @cached_property
    def _lengths(self) -> Floats:
        squares = [np.einsum("ij,ij->i", block, block) for block in self._centres()]
        return np.asarray(np.sqrt(np.concatenate(squares)) + 1e-9, np.float32)

    def _centres(self) -> Iterator[Floats]:
        """A few at a time, which is faster than holding them all as floats."""
        rows = self.codes.reshape(-1, self.codes.shape[-1])
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            yield rows[start : start + _ROWS_AT_ONCE].astype(np.float32)

    def save(self, path: Path) -> None:
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez_compressed(
                file,
                card=np.frombuffer(self.card.model_dump_json().encode(), dtype=np.uint8),
                centre=self.scaler.centre,
                spread=self.scaler.spread,
                nuisance=self.scaler.nuisance,
                codes=self.codes,
                labels=self.labels,
                coefficients=self.coefficients,
            )


def unit_rows(vectors: NDArray[Any]) -> Floats:
    rows = vectors.reshape(-1, vectors.shape[-1]).astype(np.float32)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        block = rows[start : start + _ROWS_AT_ONCE]
        block /= np.linalg.norm(block, axis=1, keepdims=True) + 1e-9
    return rows


def kernel_in_place(cosines: Floats) -> Floats:
    """A Gaussian kernel, since the rows have unit length."""
    cosines -= 1
    return np.exp(cosines, out=cosines)


def probabilities(support: Floats, temperature: float) -> Floats:
    odds = np.exp((support - support.max(axis=-1, keepdims=True)) / temperature)
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True), dtype=np.float32)


@cache
def shipped_digest() -> str:
    return hashlib.sha256(SHIPPED_HEAD.read_bytes()).hexdigest()


@cache
def shipped_head() -> Head:
    return load_head(SHIPPED_HEAD)


@cache
def shipped_card() -> HeadCard:
    return load_card(SHIPPED_HEAD)


def load_card(path: Path) -> HeadCard:
    with _arrays(path) as arrays:
        return _card(arrays, path)


def load_head(path: Path) -> Head:
    with _arrays(path) as arrays:
        card, scaler = _card(arrays, path), Scaler(arrays("centre"), arrays("spread"), arrays("nuisance"))
        return Head(card, scaler, arrays("codes"), arrays("labels"), arrays("coefficients"))


def _card(arrays: _Arrays, path: Path) -> HeadCard:
    content = arrays("card").tobytes()
    if json.loads(content)["format"] > FORMAT:
        raise ModelError(f"The photo classifier {path} was made by a newer plantclinic: upgrade to use it.")
    return HeadCard.model_validate_json(content)


@contextmanager
def _arrays(path: Path) -> Iterator[_Arrays]:
    try:
        with zipfile.ZipFile(path) as packed:
            # Each is unpacked in one call, so that a thread seldom waits for the interpreter's lock.
            yield lambda name: np.load(io.BytesIO(packed.read(f"{name}.npy")), allow_pickle=False)
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
        raise ModelError(
            f"Cannot read the photo classifier {path}: restore it, or delete it and train again."
        ) from None
