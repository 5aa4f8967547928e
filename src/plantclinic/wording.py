"""What the clinic says, in each language. The sentences are in data/messages."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import rtoml

from plantclinic.results.base import Language, Note


@cache
def catalogue() -> dict[str, dict[Language, str]]:
    messages: dict[str, dict[Language, str]] = {}
    for file in files("plantclinic").joinpath("data/messages").iterdir():
        messages.update(rtoml.loads(file.read_text(encoding="utf-8")))
    return messages


@dataclass(frozen=True)
class Wording:
    language: Language = "en"

    def text(self, code: str, /, **values: object) -> str:
        return catalogue()[code][self.language].format(**values)

    def note(self, code: str, /, **values: object) -> Note:
        return Note(code=code, message=self.text(code, **values))


def percent(share: float) -> str:
    """Nothing estimated is certain, or out of the question."""
    return "<1%" if share < 0.005 else f"{min(share, 0.99):.0%}"
