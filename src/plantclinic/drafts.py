"""Writing a file so that it appears whole, or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(target: Path, *, durable: bool = False) -> Iterator[Path]:
    """Gives a path with the target's suffix, whose file takes the target's place if no error is raised."""
    draft = target.with_name(f".{uuid.uuid4().hex}.part{target.suffix}")
    try:
        yield draft
        if durable:
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
