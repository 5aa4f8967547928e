"""Which of a home's files a backup holds, and copying them while they change."""

import os
import shutil
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from plantclinic.errors import StoreError
from plantclinic.store.backends.pairing import ID_FILE, PENDING_FILE, SQLITE_FILE

# Whatever is not named here is kept, so that a new kind of file is safe from the start.
_LEFT_OUT = (
    *(f"{SQLITE_FILE}*", ID_FILE, PENDING_FILE),
    *(".*", "*/.*.part", "*/.*.part.*", "*/.git", "lost+found", "photos/lock", "tagger/training.lock"),
    *("index", "knowledge-index", "photos/vectors", "vision/replies", "evaluations"),
    *("tagger/training", "encoders/work", "encoders/candidate", "encoders/.export-*"),
)

Stamp = tuple[int, int, int]


def is_kept(name: str) -> bool:
    """`name` leads from the home, with / between its parts. Some file systems ignore case."""
    return not any(fnmatchcase(name.lower(), each) for left in _LEFT_OUT for each in (left, f"{left}/*"))


class Mirror:
    """A copy of the home's files, which catches up with them until they stand still."""

    def __init__(self, home: Path, folder: Path) -> None:
        self.folder, self._home = folder, home
        self._copied: dict[str, Stamp] = {}

    @property
    def names(self) -> list[str]:
        return sorted(self._copied)

    def is_current(self) -> bool:
        return self._copied == dict(_stamps(self._home))

    def catch_up(self) -> None:
        present = dict(_stamps(self._home))
        for name, stamp in list(present.items()):
            if self._copied.get(name) != stamp:
                (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                try:
                    shutil.copy(self._home / name, self.folder / name)
                except FileNotFoundError:
                    del present[name]
        self._copied = present


def _stamps(folder: Path, prefix: str = "") -> Iterator[tuple[str, Stamp]]:
    """Links are followed: what they lead to is what the clinic reads."""
    try:
        for entry in list(os.scandir(folder)):
            if not is_kept(name := f"{prefix}{entry.name}"):
                continue
            if entry.is_dir():
                yield from _stamps(folder / entry.name, f"{name}/")
            elif entry.is_file():
                if name.encode(errors="replace").decode() != name:
                    raise StoreError(
                        f"The name of {entry.path!r} is not text, and cannot be kept. Rename it."
                    )
                status = entry.stat()
                yield name, (status.st_ino, status.st_size, status.st_mtime_ns)
    except FileNotFoundError:
        yield f"{prefix}.changing", (0, 0, 0)  # No mirror has it, so none is taken for current.
