"""Arrays on disk, with a note in JSON of what they are. They are derived, so a damaged file is as none."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plantclinic.drafts import replacing, writing_to

Arrays = dict[str, NDArray[Any]]
Floats = NDArray[np.float32]


def stamp_of(path: Path) -> tuple[int, int, int] | None:
    """Changes whenever the file is replaced."""
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_ino, found.st_size


def load_arrays(path: Path) -> tuple[Any, Arrays] | None:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as packed:
            arrays = dict(packed)
        return json.loads(arrays.pop("about").tobytes()), arrays
    except Exception:  # A damaged header can raise almost any: zipfile and NumPy share no base for them.
        return None


def save_arrays(path: Path, about: object, arrays: Mapping[str, NDArray[Any]]) -> None:
    note = np.frombuffer(json.dumps(about).encode(), np.uint8)
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, durable=False) as draft:
            np.savez(draft, allow_pickle=False, about=note, **arrays)
