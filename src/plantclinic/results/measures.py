from typing import Literal

from plantclinic.results.base import Result

MeasureKind = Literal["prevention", "monitoring", "non_chemical", "threshold", "timing"]
Verdict = Literal["too_early", "too_late"]


class Publication(Result):
    title: str
    publisher: str
    url: str


class Measure(Result):
    """Something to do, or to check, before any pesticide. It has a source wherever it gives a figure."""

    kind: MeasureKind
    text: str
    source: Publication | None = None


class StageAdvice(Result):
    """The crop is outside the stages at which a spray pays. `pointless`: it can do no good at all."""

    verdict: Verdict
    pointless: bool
    text: str
    source: Publication | None = None
