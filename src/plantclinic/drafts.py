"""Writing a file so that it appears whole, or not at all, and saying why it could not be written."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from plantclinic.errors import PlantClinicError, StoreError

_PROBE_BYTES = 1 << 16


@contextmanager
def replacing(target: Path, *, durable: bool = True) -> Iterator[Path]:
    """Gives a path with the target's suffix, whose file takes the target's place if no error is raised.

    Only what can be made again need not be `durable`.
    """
    draft = target.with_name(f".{uuid.uuid4().hex}.part{target.suffix}")
    try:
        yield draft
        if durable:
            flush(draft)
        draft.replace(target)
        if durable:
            flush(target.parent)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def writing_to(place: Path, kind: type[PlantClinicError] = StoreError) -> Iterator[None]:
    """A place that the user chose is an `InputError`."""
    try:
        yield
    except OSError as error:
        raise kind(f"Cannot write {place}: {error.strerror or error}.") from error


def save_text(target: Path, text: str, kind: type[PlantClinicError] = StoreError) -> None:
    with writing_to(target, kind), replacing(target) as draft:
        draft.write_text(text, encoding="utf-8")


def flush(*paths: Path) -> None:
    """Asks the disk to keep files' bytes, and folders' lists of names, through a power cut."""
    for path in paths:
        if not path.is_dir():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
            continue
        with suppress(OSError):  # Windows cannot open a folder, and some shared ones refuse.
            folder = os.open(path, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


def sweep_drafts(folder: Path) -> None:
    """What a killed process was saving, there or below. Nobody else may be saving there."""
    for draft in folder.rglob(".*.part*"):
        draft.unlink(missing_ok=True)


def check_room(folder: Path) -> None:
    """Raises the system's own error, for after a library that hides it. Free space would miss a quota."""
    with TemporaryFile(dir=folder) as probe:
        probe.write(bytes(_PROBE_BYTES))
