"""Where a home keeps its tagger: a folder for each, and one manifest that names the one in use."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import Field

from plantclinic.drafts import flush, save_text, sweep_drafts
from plantclinic.errors import InputError, ModelError, StoreError
from plantclinic.models.checkpoints import file_sha256
from plantclinic.results.entities import TaggerInfo

FORMAT = 1
"""Raise it when tokens, clues or files change, so that no older tagger is run on what it has not seen."""
EXAMPLES_FILE = "examples.json"


class Manifest(TaggerInfo):
    format: int = FORMAT
    identity: str = Field(pattern=r"^tagger-[0-9a-f]+$")


def identity_of(folder: Path) -> str:
    files = [f"{file.name} {file_sha256(file)}" for file in sorted(folder.glob("[a-z]*.*"))]
    return f"tagger-{hashlib.sha256(' '.join(files).encode()).hexdigest()[:16]}"


class TaggerShelf:
    def __init__(self, home: Path) -> None:
        self.folder = home / "tagger"
        self.work = self.folder / "training"
        self._manifest = self.folder / "manifest.json"

    def manifest(self) -> Manifest | None:
        try:
            fields = json.loads(self._manifest.read_bytes())
            if fields["format"] > FORMAT:
                raise ModelError(f"The entity tagger in {self.folder} needs a newer plantclinic.")
            return Manifest.model_validate(fields)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise StoreError(f"Cannot read {self._manifest}: {error.strerror}.") from None
        except (ValueError, KeyError, TypeError):
            raise ModelError(f"{self._manifest} is damaged: train the entity tagger again.") from None

    @contextmanager
    def changing(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        try:
            self.folder.mkdir(exist_ok=True)
            with FileLock(self.folder / "training.lock", timeout=0):
                sweep_drafts(self.folder)
                yield
        except Timeout:
            raise InputError("An entity tagger is being trained in this home. Wait for it to end.") from None
        except OSError as error:
            raise StoreError(
                f"Cannot write the entity tagger to {self.folder}: {error.strerror or error}."
            ) from None

    def new_draft(self) -> Path:
        shutil.rmtree(draft := self.work / "draft", ignore_errors=True)
        draft.mkdir(parents=True)
        return draft

    def install(self, draft: Path, manifest: Manifest) -> None:
        """The last one's folder stays, for a program that has read its manifest but not yet its model."""
        target = self.folder / manifest.identity
        earlier = self._manifest.read_text("utf-8", "replace") if self._manifest.exists() else ""
        if target.exists() and identity_of(target) != manifest.identity:
            shutil.rmtree(target)
        if not target.exists():
            flush(*draft.iterdir(), draft)
            draft.rename(target)
        save_text(self._manifest, manifest.model_dump_json(indent=2))
        self._clear(keep=f"{manifest.identity} {earlier}")

    def remove(self) -> bool:
        with self.changing():
            existed = self._manifest.exists()
            self._manifest.unlink(missing_ok=True)
            self._clear(keep="")
        return existed

    def _clear(self, keep: str) -> None:
        for folder in (self.work, *self.folder.glob("tagger-*")):
            if folder == self.work or folder.name not in keep:
                shutil.rmtree(folder, ignore_errors=True)
