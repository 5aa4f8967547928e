"""An export waits in the home for its download, where no backup takes it."""

import time
from pathlib import Path
from typing import Literal

from plantclinic.results.base import Result

Format = Literal["csv", "xlsx"]
_FOLDER = ".exports"
_KEPT_SECONDS = 24 * 3600


class Export(Result):
    token: str
    format: Format
    private: bool
    records: int = 0

    def path_in(self, home: Path) -> Path:
        return home / _FOLDER / f"{self.token}.{self.format}"


def is_on_offer(file: Path) -> bool:
    return file.exists() and time.time() - file.stat().st_mtime < _KEPT_SECONDS


def discard(home: Path, older_than: float = _KEPT_SECONDS) -> None:
    for file in home.glob(f"{_FOLDER}/*"):
        if time.time() - file.stat().st_mtime >= older_than:
            file.unlink(missing_ok=True)
