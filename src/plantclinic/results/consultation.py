from datetime import date
from typing import Literal

from pydantic import Field

from plantclinic.results.base import Note, Result
from plantclinic.results.case import Case
from plantclinic.results.diagnosis import Account, Candidate, Diagnosis, PhotoAssessment, Suggestion
from plantclinic.results.measures import Measure
from plantclinic.results.options import Edition, Option, Rejection
from plantclinic.results.similar import SimilarCase
from plantclinic.results.vision import ModelOpinion

Status = Literal["prescribed", "no_treatment", "healthy", "uncertain"]
Reason = Literal["no_region", "no_register", "register_too_old", "no_suitable_use", "no_spray_needed"]


class Step(Result):
    agent: Literal["supervisor", "diagnosis", "cases", "prescriber", "critic"]
    message: str


class PhotoRecord(Result):
    name: str
    sha256: str


class Consultation(Result):
    id: str
    owner: str
    day: date
    case: Case
    photos: list[PhotoRecord]
    status: Status
    reason: Reason | None
    diagnosis: Diagnosis | None
    candidates: list[Candidate | Suggestion]
    display_names: dict[str, str]
    """The diagnosis and the candidates in the case's language, by `crop/problem`."""
    signs: str | None
    """What to look for on the plant to confirm the diagnosis."""
    measures: list[Measure]
    registers: list[Edition]
    options: list[Option]
    rejected: list[Rejection]
    questions: list[Note]
    warnings: list[Note]
    similar_cases: list[SimilarCase] = Field(default_factory=list)
    trace: list[Step]
    account: Account | None = None
    photo_assessment: PhotoAssessment | None = None
    """What the photos alone gave. A continued consultation starts from this."""
    model_opinion: ModelOpinion | None = None


class ConsultationSummary(Result):
    id: str
    owner: str
    day: date
    status: Status
    crop: str | None
    problem: str | None
