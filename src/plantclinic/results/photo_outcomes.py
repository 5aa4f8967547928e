"""What each system made of each photo, in `evaluate photos` and `evaluate prescriptions`."""

from typing import Literal

from pydantic import Field

from plantclinic.results.base import Note, Result
from plantclinic.results.options import Figure

PhotoSystem = Literal["bare", "unoptimised", "optimised", "classifier", "whole"]
ORIGINAL, UNCERTAIN, FAILED = "original", "uncertain", "failed"


class Advised(Result):
    """One option, as far as it is judged. The bare model's are its own words, and never advice."""

    product: str
    """A trade name, or the names of its actives."""
    registration: str | None = None
    dose_min: Figure | None = None
    dose_max: Figure | None = None
    unit: str | None = None
    """Of product, as in "L/ha", unless it says otherwise, as in "g a.i./ha"."""
    dilution: Figure | None = None
    phi_days: int | None = None
    last_stage: int | None = None
    as_written: str = ""
    """The dose in the system's words. Raters see it only where there are no figures."""


class Judgement(Result):
    pesticide: bool
    dose: bool
    phi: bool
    safe: bool
    reasons: tuple[str, ...] = ()
    """Why a criterion is not met."""
    settled: bool = True
    """False where the register's file does not tell. That is no pass."""

    @property
    def passes(self) -> bool:
        return self.pesticide and self.dose and self.phi and self.safe


class Reply(Result):
    named: str = UNCERTAIN
    """`crop/problem`, `other`, `uncertain` or `failed`."""
    guess: str | None = None
    """The first candidate, also when uncertain."""
    confidence: float | None = None
    """In the guess."""
    advice: list[Advised] = Field(default_factory=list)
    reason: str | None = None
    """Why the clinic gave no treatment."""
    failure: Note | None = None
    """What went wrong with a model. Unless the reply is `failed`, the clinic fell back on its own means."""
    seconds: float | None = None
    """None for a system's first photo, which loads it."""


class PhotoOutcome(Reply):
    photo: str
    sha256: str
    variant: str
    crop: str
    problem: str
    expected: str
    """`crop/problem`, or `other`."""
    answer: str
    """What was named, or `other` where that is outside the classes."""
    right: bool
    guess_right: bool | None
    treatable: bool | None = None
    """Whether some use in the register's file suits the true problem."""
    judgement: Judgement | None = None
    """Of the advice, or of giving none, against the true problem."""
