"""The compiled programs of a home, one JSON file for each crop."""

import hashlib
import json
import re
from pathlib import Path

from pydantic import Field

from plantclinic.diagnosis.vision.presets import find_preset
from plantclinic.drafts import save_text, writing_to
from plantclinic.errors import InputError, ModelError, StoreError
from plantclinic.results.vision import SavedProgram

FORMAT = 1
MAX_GUIDANCE = 8000
_MAX_BYTES = 10_000_000


class ProgramFileError(ModelError):
    """A kind of `ModelError`, so that a consultation goes on without the model, and says why."""

    code = "bad_program"


class NewerProgramError(ProgramFileError):
    pass


class CompiledProgram(SavedProgram):
    """Text and scores only. Any other key of a file is ignored."""

    format: int
    guidance: str = Field(max_length=MAX_GUIDANCE)
    added_labels: list[str]
    """Classes of the photos that the clinic did not know."""
    instructions: str
    """The whole prompt as it was measured. The one in use is made from today's profiles."""
    training_photos: list[str]
    validation_photos: list[str]


class ProgramShelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def find(self, crop: str) -> CompiledProgram | None:
        path = self.path(crop)
        return self.load(path) if path.exists() else None

    def all(self) -> list[CompiledProgram]:
        return [*map(self.load, self.files())]

    def files(self) -> list[Path]:
        return sorted(self.folder.glob("[!.]*.json"))

    def save(self, program: CompiledProgram) -> None:
        with writing_to(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
        save_text(self.path(program.crop), program.model_dump_json(indent=1, exclude={"outdated"}))

    def refuse_newer(self, crop: str) -> None:
        """Optimising may replace a damaged file, but not one that a later version wrote."""
        try:
            self.find(crop)
        except NewerProgramError:
            raise
        except ProgramFileError:
            pass

    def remove(self, crop: str) -> bool:
        try:
            self.path(crop).unlink()
        except FileNotFoundError:
            return False
        except OSError as error:
            raise StoreError(f"Cannot remove {self.path(crop)}: {error.strerror}.") from None
        return True

    def path(self, crop: str) -> Path:
        """A user's own crop can have any name."""
        plain = re.fullmatch(r"[a-z][a-z0-9 ]{0,60}", crop)
        name = crop.replace(" ", "-") if plain else hashlib.sha256(ascii(crop).encode()).hexdigest()[:16]
        return self.folder / f"{name}.json"

    def load(self, path: Path) -> CompiledProgram:
        fault = "is damaged. Optimise again, or remove it with `photos remove-program`"
        try:
            content = json.loads(path.read_bytes()) if path.stat().st_size <= _MAX_BYTES else {}
            if content["format"] > FORMAT:
                raise NewerProgramError(f"{path} is from a newer plantclinic. Upgrade, or remove it.")
            program = CompiledProgram.model_validate(content)
            if program.preset is not None:
                find_preset(program.preset, program.crop)
            if self.path(program.crop) == path:
                return program
        except OSError as error:
            fault = f"cannot be read: {error.strerror}"
        except (InputError, ValueError, KeyError, TypeError, RecursionError):
            pass
        raise ProgramFileError(f"The optimised program {path} {fault}.")
