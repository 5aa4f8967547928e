"""Searching past consultations and records."""

from datetime import date
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from plantclinic.results.base import Note, Result
from plantclinic.results.consultation import ConsultationSummary, Status
from plantclinic.results.options import Edition
from plantclinic.results.records import Effect, Record
from plantclinic.results.similar import ActiveCheck

OrBlank = BeforeValidator(lambda value: (value.strip() or None) if isinstance(value, str) else value)
"""A form sends a field that was left empty."""
Words = Annotated[Annotated[str, StringConstraints(max_length=200)] | None, OrBlank]
Day = Annotated[date | None, OrBlank]


class Selection(BaseModel):
    model_config = ConfigDict(frozen=True)

    crop: Words = Field(None, description="By any of its names.")
    problem: Words = Field(None, description="By any of its names.")
    district: Words = Field(None, description="Or a region, as the cases name it.")
    start: Day = Field(None, description="The first day.")
    end: Day = Field(None, description="The last day.")


class Search(Selection):
    q: Words = Field(None, description="Words in any language, of which all must occur.")


class ConsultationSearch(Search):
    status: Annotated[Status | None, OrBlank] = None
    confirmed: Annotated[bool | None, OrBlank] = None


class Verdict(Result):
    """What a plant doctor made of a consultation."""

    crop: str | None
    problem: str | None
    corrected: bool
    """It is not the consultation's own diagnosis, whose options and measures then do not hold."""
    outcome: Effect | None


class ListedConsultation(ConsultationSummary):
    district: str | None
    excerpt: str | None
    """The start of its description."""
    confirmation: Verdict | None


class CheckedRecord(Result):
    """History, not advice: a record, and how the pesticides that it names stand today."""

    record: Record
    problem: str | None
    """The standard name of its diagnosis; where it has none, of the problem that its description names."""
    source: str | None
    """The file that brought it, or null for a confirmed consultation, whose id it has."""
    region: str | None
    """Whose register and bans were checked."""
    actives: list[ActiveCheck]
    registers: list[Edition]
    warnings: list[Note]
