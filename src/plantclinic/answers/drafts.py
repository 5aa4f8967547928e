"""An answer before its pesticides are checked and its sources numbered."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from plantclinic.answers.lines import Line
from plantclinic.answers.subjects import Subject
from plantclinic.results.answers import AnswerStatus, Quote
from plantclinic.results.base import Note

Awaited = Literal["plant", "subject", "sign", "confirmation", "region"]


class Offer(NamedTuple):
    """A pesticide that a document names against a problem."""

    written: str
    against: str
    quote: Quote


@dataclass
class Draft:
    status: AnswerStatus
    lines: list[Line] = field(default_factory=list)
    """What a language model may put in its own words."""
    opening: list[Line] = field(default_factory=list)
    closing: list[Line] = field(default_factory=list)
    """Both stand as they are, around `lines`."""
    is_exact: bool = False
    """So does all of it: a list would not stay complete."""
    subjects: list[Subject] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)
    quotations: list[Line] = field(default_factory=list)
    """Whole sentences with doses, for a question that asks for one."""
    choices: list[tuple[str, int | None]] = field(default_factory=list)
    """The names that "the second" may mean, each with the id of its sheet."""
    awaited: Awaited | None = None
    holders: list[int] = field(default_factory=list)
    """The places among `choices` of those that show the sign that is asked about."""
    sign: str | None = None
    plants: list[str] = field(default_factory=list)
    """Those that a question back lists."""
    questions: list[Note] = field(default_factory=list)
    warnings: list[Note] = field(default_factory=list)
