"""An export waits in the home for its download, where no backup takes it."""

import time
from pathlib import Path

from plantclinic.results.jobs import RecordExport

_FOLDER = ".exports"
_KEPT_SECONDS = 24 * 3600


def path_of(export: RecordExport, home: Path) -> Path:
    return home / _FOLDER / f"{export.token}.{export.format}"


def is_on_offer(file: Path) -> bool:
    return file.exists() and time.time() - file.stat().st_mtime < _KEPT_SECONDS


def discard(home: Path, older_than: float = _KEPT_SECONDS) -> None:
    for file in home.glob(f"{_FOLDER}/*"):
        if time.time() - file.stat().st_mtime >= older_than:
            file.unlink(missing_ok=True)
