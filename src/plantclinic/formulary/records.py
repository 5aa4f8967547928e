"""What the formulary stores. A use's facts are kept apart from the evidence that they are held to."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any, Literal, TypeVar

from plantclinic.formulary.written.active_names import find_actives
from plantclinic.formulary.written.cells import Fault, FieldName, Record, Written
from plantclinic.formulary.written.readings import Purpose, Rate
from plantclinic.results.base import Note
from plantclinic.results.options import Decision, Edition, Method, Setting, Source, SourceKind, User
from plantclinic.results.registers import RowFault
from plantclinic.vocabulary import Active, Vocabulary

Authorisation = Literal["authorised", "provisional", "withdrawn"]
Doubt = Literal["doubtful_unit", "doubtful_dose", "doubtful_measure"]
Kind = Literal["product", "mixture", "adjuvant"]

Found = TypeVar("Found")

_MOST_REMEMBERED = 12
ANY_CROP = "*"
UNLISTED = "unlisted"
"""The kind given to crops that a condition reaches only through "and other ..."."""


class Rule(Record):
    """One thing that a condition says. `code` is also the key of its wording in the message catalogue."""

    code: str
    value: Decimal | None = None
    unit: str | None = None
    names: tuple[str, ...] = ()
    crops: tuple[str, ...] = ()
    """It holds only for these, each as `wheat` or `wheat/winter`. Empty means every crop."""
    setting: Setting | None = None
    quote: str | None = None


class Condition(Record):
    """An import stores the text, and the rules are read from it when needed, so that a better reader also
    mends old imports. The starter formulary stores only the rules."""

    topic: str
    document: str
    row: int = 0
    place: str | None = None
    """In place of a row."""
    text: str | None = None
    rules: tuple[Rule, ...] = ()

    @property
    def locator(self) -> str:
        return self.place or f"row {self.row}"


class Excerpt(Record):
    """Cells of one row, exactly as the file has them, by the field that each gives."""

    document: str
    row: int
    cells: dict[str, str]


class Evidence(Record):
    """Excerpts and a condition from E-Phy, or else a written use."""

    excerpts: tuple[Excerpt, ...] = ()
    condition: Condition | None = None
    written: Written | None = None
    built_for: tuple[str, str] | None = None
    """The crop and the problem, of an entry from documents."""

    def cell(self, field: str) -> str:
        if self.written:
            return next((cell.text for name, cell in self.written.cells.items() if name == field), "")
        return next((excerpt.cells[field] for excerpt in self.excerpts if field in excerpt.cells), "")


class Use(Record):
    registration: str
    product: str
    other_names: tuple[str, ...] = ()
    kind: Kind = "product"
    actives: tuple[str, ...]
    """As the register spells them."""
    user: User | None = None
    biocontrol: bool = False
    organic: bool = False
    kills_insects: bool = False
    diluted: bool = True
    crop_label: str
    target_label: str
    method: Method
    authorisation: Authorisation
    use_until: date | None = None
    dose: Decimal | None = None
    dose_unit: str | None = None
    doubt: Doubt | None = None
    phi_days: int | None = None
    first_stage: int | None = None
    last_stage: int | None = None
    max_applications: int | None = None
    spray_interval_days: int | None = None
    buffers_m: dict[str, Decimal] = {}  # noqa: RUF012

    # Of written uses only.
    rate: Rate | None = None
    state: Literal["solid", "liquid"] | None = None
    purpose: Purpose = "crop"
    phi_not_required: bool = False
    stage_field: FieldName = "last_stage"
    unread_wait: Fault | None = None
    doubts: tuple[Fault, ...] = ()

    def actives_in(self, vocabulary: Vocabulary) -> list[Active]:
        """An active that the vocabulary lacks keeps the register's name."""
        found = (
            active
            for name in self.actives
            for active in find_actives(name, vocabulary) or [Active(name=name.lower(), family=name.lower())]
        )
        return list(dict.fromkeys(found))


class Details(Record):
    written: bool = False
    kind: SourceKind = "register"
    documents: tuple[str, ...] = ()
    """The SHA-256 of each document that its entries quote."""
    dated: bool = True
    columns: dict[str, str] = {}  # noqa: RUF012
    """The heading of the column that gives each field."""
    covers: dict[str, tuple[str, ...]] = {}  # noqa: RUF012
    """An extract is complete only for these problems of each crop, and serves no others. Empty if whole."""

    def serves(self, crop: str, problem: str | None) -> bool:
        problems = self.covers.get(crop)
        return not self.covers or (problems is not None and problem in (None, *problems))


class Contents(Record):
    """An edition of a register, parsed and ready to store."""

    region: str
    series: str
    """Editions of one series replace each other."""
    source: str
    as_of: date
    digest: str
    details: Details
    uses: tuple[tuple[Use, Evidence], ...]
    products: dict[str, tuple[Condition, ...]]


@dataclass(frozen=True)
class Parsed:
    contents: Contents
    skipped: dict[str, int]
    provisional: int
    drafts: int = 0
    packed: list[str] = field(default_factory=list)
    """Written uses, each as the JSON of its row in the store: as objects they take ten times the memory."""
    rows: list[RowFault] = field(default_factory=list)
    warnings: list[Note] = field(default_factory=list)


@dataclass(frozen=True)
class Register:
    """An edition in force, or the entries that were taken from one set of documents."""

    id: int
    edition: Edition
    series: str
    starter: bool
    details: Details

    @property
    def of_documents(self) -> bool:
        return self.details.kind != "register"


@dataclass(frozen=True)
class Entry:
    """A stored use with all that bears on it."""

    id: int
    register: Register
    use: Use
    evidence: Evidence
    conditions: tuple[Condition, ...]
    """The use's own, then its product's, each with its rules."""
    key: str | None = None
    decision: Decision | None = None
    _memory: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def remembered(self, question: Hashable, work_out: Callable[[], Found]) -> Found:
        """For what follows from the entry and `question` alone. A changed row is another entry."""
        found: Found | None = self._memory.get(question)
        if found is None:
            if len(self._memory) >= _MOST_REMEMBERED:
                self._memory.clear()
            found = self._memory[question] = work_out()
        return found

    @property
    def labels(self) -> tuple[str, str]:
        return self.evidence.built_for or (self.use.crop_label, self.use.target_label)

    @property
    def review(self) -> Literal["draft"] | Decision | None:
        return self.decision or ("draft" if self.register.of_documents or self.use.doubts else None)

    def cite(self, field: str) -> Source | None:
        if written := self.evidence.written:
            return next((cell.source for name, cell in written.cells.items() if name == field), None)
        for excerpt in self.evidence.excerpts:
            if field in excerpt.cells:
                locator = f'row {excerpt.row}, column "{self.register.details.columns[field]}"'
                return Source(document=excerpt.document, locator=locator, quote=excerpt.cells[field])
        return None
