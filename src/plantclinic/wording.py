"""What the clinic says, in each language. The sentences are in data/messages."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import rtoml

from plantclinic.errors import InputError, PlantClinicError
from plantclinic.results.base import Language, Note

_IS_DISCREET = ContextVar("is_discreet", default=False)
_log = logging.getLogger(__name__)


def catalogue() -> dict[str, dict[Language, str]]:
    return messages_in("data/messages")


@cache
def messages_in(folder: str) -> dict[str, dict[Language, str]]:
    messages: dict[str, dict[Language, str]] = {}
    for file in files("plantclinic").joinpath(folder).iterdir():
        messages.update(rtoml.loads(file.read_text(encoding="utf-8")))
    return messages


@dataclass(frozen=True)
class Wording:
    language: Language = "en"

    def text(self, code: str, /, **values: object) -> str:
        failures = {name: self.cause(it) for name, it in values.items() if isinstance(it, PlantClinicError)}
        return catalogue()[code][self.language].format(**values | failures)

    def cause(self, error: PlantClinicError) -> str:
        if isinstance(error, InputError) or not _IS_DISCREET.get():
            return str(error)
        _log.warning("%s", error)
        return self.text("cause_is_logged")

    def note(self, code: str, /, **values: object) -> Note:
        return Note(code=code, message=self.text(code, **values))

    def without_cause(self, note: Note) -> Note:
        """For what is stored, and so read by others: a failure's cause names folders and endpoints."""
        template = catalogue().get(note.code, {}).get(self.language, "")
        if "{cause}" in template and template.count("{") == 1:
            return Note(code=note.code, message=self.text(note.code, cause="").strip())
        return note


@contextmanager
def discreetly() -> Iterator[None]:
    """For a server. Why a model or a store failed names its folder or endpoint, so it goes to the log."""
    before = _IS_DISCREET.set(True)
    try:
        yield
    finally:
        _IS_DISCREET.reset(before)


def percent(share: float) -> str:
    """Nothing estimated is certain, or out of the question."""
    return "<1%" if share < 0.01 else f"{min(share, 0.99):.0%}"
