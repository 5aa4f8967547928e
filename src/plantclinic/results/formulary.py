"""Entries taken from documents, their review, and what a region's formulary lacks."""

from datetime import datetime
from typing import Literal

from plantclinic.results.base import Note, Result
from plantclinic.results.documents import Kind
from plantclinic.results.options import ListedUse, Source


class Stated(Result):
    """One source's word on a field."""

    value: str
    kind: Kind
    source: Source


class Incomplete(Result):
    """A pesticide that the documents name, but do not support well enough for an entry."""

    product: str
    actives: list[str]
    missing: list[str]
    """Among "pesticide", "dose", "phi" and "region"."""
    conflicts: dict[str, list[Stated]] = {}  # noqa: RUF012
    """By field, the sources of equal rank that disagree. The entry is held until one is removed."""
    sources: dict[str, Source]
    """What is supported, by field."""
    notes: list[Note] = []  # noqa: RUF012


class BuildSearch(Result):
    round: int
    """0 is the first search."""
    query: str
    documents: int


class FormularyBuild(Result):
    region: str
    crop: str
    problem: str
    entries: list[ListedUse]
    incomplete: list[Incomplete]
    searches: list[BuildSearch]
    warnings: list[Note]


class Review(Result):
    entry: str
    action: Literal["approved", "withdrawn"]
    by: str
    note: str | None
    at: datetime
    region: str
    summary: str
    """The entry as it stood."""


class Untreated(Result):
    crop: str
    problem: str
    withheld: dict[str, int]
    """How many uses are withheld for each reason. Empty where there is no use."""


class UnknownWord(Result):
    word: str
    uses: int
    crops: list[str] = []  # noqa: RUF012
    """Of a target, as the register words them."""


class Gaps(Result):
    region: str
    diagnosable: int
    """Problems with a profile or photos, that a pesticide can help."""
    untreated: list[Untreated]
    unknown_crops: list[UnknownWord]
    unknown_targets: list[UnknownWord]
    warnings: list[Note]
