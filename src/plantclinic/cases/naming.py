"""The labels of the history and the dashboard, in a reader's language."""

from dataclasses import dataclass

from plantclinic.cases.complaints import Complaints
from plantclinic.results.base import Language
from plantclinic.vocabulary import Vocabulary


@dataclass(frozen=True)
class Names:
    vocabulary: Vocabulary
    complaints: Complaints
    language: Language

    def crop(self, name: str | None) -> str:
        crop = self.vocabulary.find_crop(name) if name else None
        return _capital(crop.display(self.language) if crop else name or "")

    def active(self, name: str) -> str:
        active = self.vocabulary.find_active(name)
        return active.display(self.language) if active else name

    def problem(self, name: str | None, crop: str | None = None) -> str:
        host = self.vocabulary.find_crop(crop) if crop else None
        return _capital(self.complaints.display(name, self.language, host)) if name else ""

    def problem_alone(self, name: str, crop: str | None = None) -> str:
        """To search by: in the reader's language only where that name means no other problem."""
        shown, host = self.problem(name, crop), self.vocabulary.find_crop(crop) if crop else None
        return shown if self.complaints.meanings(shown, host) == {name} else name


def _capital(name: str) -> str:
    return name[:1].upper() + name[1:]
