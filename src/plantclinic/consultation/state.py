"""The one state that the agents pass around, and the tools that they work with."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self

from plantclinic.diagnosis.classifier import PhotoClassifier
from plantclinic.diagnosis.symptoms.matcher import SymptomMatcher
from plantclinic.diagnosis.symptoms.suspects import Suspect
from plantclinic.formulary.critic.review import Verdict
from plantclinic.formulary.records import Register
from plantclinic.formulary.restating import Restater
from plantclinic.formulary.shelf import Shelf
from plantclinic.formulary.situation import Situation
from plantclinic.knowledge.profiles import Profiles
from plantclinic.models.language_model import LanguageModel
from plantclinic.readers.photos import Photo
from plantclinic.results.base import Note
from plantclinic.results.case import Case
from plantclinic.results.consultation import Reason, Status, Step
from plantclinic.results.diagnosis import Account, Candidate, Diagnosis, PhotoAssessment
from plantclinic.results.options import Option
from plantclinic.results.similar import SimilarCase
from plantclinic.results.vision import ModelOpinion
from plantclinic.vocabulary import Vocabulary
from plantclinic.wording import Wording

if TYPE_CHECKING:
    from plantclinic.cases.index import CaseIndex
    from plantclinic.consultation.remarks import Remarks
    from plantclinic.diagnosis.vision.agent import VisionAgent

Turn = Literal["diagnosis", "cases", "prescriber", "critic", "done"]
Update = dict[str, object]


@dataclass(frozen=True)
class Tools:
    vocabulary: Vocabulary
    profiles: Profiles
    classifier: PhotoClassifier
    matcher: SymptomMatcher
    cases: "CaseIndex | None"
    """None where the clinic never had records."""
    shelf: Shelf
    wording: Wording
    max_age_years: int
    vision: "VisionAgent | None" = None
    vision_always: bool = False
    model: LanguageModel | None = None
    """Of the prescriber and the critic."""

    @cached_property
    def remarks(self) -> "Remarks":
        from plantclinic.consultation.remarks import Remarks

        return Remarks(self.vocabulary)

    @property
    def restater(self) -> Restater:
        return Restater(self.vocabulary, self.wording)


@dataclass
class State:
    case: Case
    situation: Situation
    photos: Sequence[Photo]
    account: Account | None = None
    photo_assessment: PhotoAssessment | None = None
    model_opinion: ModelOpinion | None = None
    turn: Turn | None = None
    failed_model: LanguageModel | None = None

    suspects: dict[str, Suspect] = field(default_factory=dict)
    """By problem, all that the description was weighed against."""
    diagnosis: Diagnosis | None = None
    candidates: list[Candidate] = field(default_factory=list)
    similar_cases: list[SimilarCase] = field(default_factory=list)
    registers: list[Register] = field(default_factory=list)

    rounds: int = 0
    proposal: dict[int, Option] = field(default_factory=dict)
    """By the id of the stored use."""
    verdicts: dict[int, Verdict] = field(default_factory=dict)
    """The latest on every use that was ever proposed."""
    objections: dict[int, list[Note]] = field(default_factory=dict)
    """On every use that a model has reviewed."""

    status: Status | None = None
    reason: Reason | None = None
    options: list[Option] = field(default_factory=list)
    questions: list[Note] = field(default_factory=list)
    warnings: list[Note] = field(default_factory=list)
    trace: list[Step] = field(default_factory=list)

    def after(self, update: Update) -> Self:
        """Verdicts, questions, warnings and steps are added to the earlier ones. The rest is replaced."""
        changes: dict[str, Any] = dict(update)
        changes["verdicts"] = self.verdicts | changes.get("verdicts", {})
        for name in ("questions", "warnings", "trace"):
            changes[name] = [*getattr(self, name), *changes.get(name, ())]
        return replace(self, **changes)


def joined(first: Update, second: Update) -> Update:
    """Their lists add up, as they would in the state."""
    both = {
        name: [*ours, *theirs]
        for name, ours in first.items()
        if isinstance(ours, list) and isinstance(theirs := second.get(name), list)
    }
    return first | second | both
