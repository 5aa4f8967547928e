"""The converted models. Each is a folder that appears whole, and is made anew if it has been damaged."""

import json
import os
import shutil
import zlib
from collections.abc import Callable
from pathlib import Path

from plantclinic.errors import ModelError

_CONTENTS_FILE = "contents.json"


def made_once(cache: Path, name: str, role: str, write: Callable[[Path], None]) -> Path:
    """However many processes ask for it. `write` makes the folder that it is given."""
    target = cache / "encoders" / name
    if is_whole(target):
        return target
    from filelock import FileLock

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if not is_whole(target):
                _make(target, write)
    except OSError as error:
        raise ModelError(f"Cannot write the {role} to {cache}: {error.strerror}.") from None
    return target


def is_whole(folder: Path) -> bool:
    """Damaged weights would load, and give wrong vectors. A file is read only if it was touched or copied."""
    try:
        contents = json.loads((folder / _CONTENTS_FILE).read_bytes())
        return bool(contents) and all(
            _stamp(folder / name) == stamp or _checksum(folder / name) == checksum
            for name, (stamp, checksum) in contents.items()
        )
    except (OSError, ValueError, TypeError, AttributeError):
        return False


def _make(target: Path, write: Callable[[Path], None]) -> None:
    draft = target.with_suffix(".part")
    shutil.rmtree(draft, ignore_errors=True)  # A killed process leaves it.
    try:
        write(draft)
        _seal(draft)
        shutil.rmtree(target, ignore_errors=True)
        draft.replace(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _seal(folder: Path) -> None:
    contents = {}
    for path in folder.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())  # After a power cut, it could otherwise have its size and no bytes.
        contents[path.name] = _stamp(path), _checksum(path)
    (folder / _CONTENTS_FILE).write_text(json.dumps(contents))


def _stamp(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
