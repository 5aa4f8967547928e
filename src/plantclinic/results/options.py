"""A registered use, as it is shown: each figure beside the place that it came from."""

import warnings
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field, PlainSerializer

from plantclinic.results.base import Note, Result

Figure = Annotated[Decimal, PlainSerializer(float, return_type=float, when_used="json")]
Method = Literal["foliar", "soil", "irrigation", "seed", "other"]
Setting = Literal["field", "greenhouse"]
User = Literal["professional", "amateur"]
Outcome = Literal["passed", "flagged", "not_done", "unchecked"]
Decision = Literal["approved", "withdrawn"]
SourceKind = Literal["register", "standard", "label", "guidance", "reference", "literature"]


class Source(Result):
    document: str
    locator: str
    quote: str


class Dose(Result):
    """Show `as_written`. `min` and `max` are in `unit`, and of the active ingredient where `basis` says so.

    A `dilution` is the parts of spray for one part of product. With both, neither may be exceeded.
    """

    min: Figure | None
    max: Figure | None
    unit: str | None
    basis: Literal["product", "active"] = "product"
    dilution: Figure | None = None
    """Parts of spray for one part of product. Of a range, the strongest."""
    dilution_max: Figure | None = None
    measure: Literal["L", "kg"] | None = None
    """Whether the part of product in a dilution is measured or weighed."""
    ounce_unclear: bool = False
    """The source's "oz" may be fluid or by weight, so no amounts are worked out."""
    water: str | None = None
    as_written: str


class Amount(Result):
    value: Figure
    unit: Literal["L", "mL", "kg", "g"]

    def __str__(self) -> str:
        # A stored 200 comes back as 200.0, which a faint print turns into 2000.
        return f"{self.value.normalize():f} {self.unit}"


class Mix(Result):
    """`water_per_tank` is the level that a tank is made up to. The last may be only part filled."""

    product_total: Amount | None = None
    product_per_tank: Amount | None = None
    """For a full tank, or for the whole job where that is less."""
    water_per_tank: Amount | None = None
    tanks: int | None = None
    product_last_tank: Amount | None = None
    """Where the last of several tanks is only part filled."""
    water_last_tank: Amount | None = None


class Safety(Result):
    reentry_hours: int | None
    spray_interval_days: int | None
    reentry: list[str]
    protective_equipment: list[str]
    bees: list[str]
    water: list[str]
    hazards: list[str]
    buffers_m: dict[str, Figure]


class Edition(Result):
    region: str
    source: str
    as_of: date
    kind: SourceKind = "register"
    """Anything else is the kind of a document, and no registration."""
    digest: str | None = None
    """Tells two editions of one date apart."""


class Statement(Result):
    """A condition in the register's own words."""

    topic: str
    text: str
    document: str
    locator: str


# Every model inherits ABCMeta.register: pydantic warns of it, and without Field() takes it for the default.
with warnings.catch_warnings(action="ignore", category=UserWarning):

    class Option(Result):
        """Null is unknown, and never zero. `restrictions` must be checked before spraying.

        The wait before harvest is `phi_days`, or else `last_stage` (BBCH), or else `phi_note`. A stage gives
        no date, and nobody may pick before `safety.reentry_hours` are over.
        """

        product: str
        registration: str | None
        other_names: list[str]
        actives: list[str]
        composition: str
        modes_of_action: list[str]
        authorisation: str
        user: User | None
        biocontrol: bool
        organic: bool
        method: Method
        dose: Dose | None
        phi_days: int | None
        phi_note: str | None = None
        """The source's words, where it says that no wait is required."""
        grazing: str | None = None
        first_stage: int | None
        last_stage: int | None
        max_applications: int | None
        conditions: list[str]
        restrictions: list[Note] = Field(default_factory=list)
        """What the case does not settle, or the rules cannot read: to be checked before spraying."""
        notes: list[Note] = Field(default_factory=list)
        checks: dict[str, Outcome] = Field(default_factory=dict)
        safety: Safety
        mix: Mix | None = None
        register: Edition = Field()
        statements: list[Statement] = Field(default_factory=list)
        sources: dict[str, Source]
        entry: str | None = None
        """The id by which it is approved or withdrawn."""
        review: Literal["draft"] | Decision | None = None
        withheld: Note | None = None
        """Why it must not be applied: in a listing, or in a stored result that no longer holds."""

    class ListedUse(Option):
        register: Edition = Field()
        crop: str
        target: str


class Rejection(Result):
    product: str
    registration: str | None
    code: str
    reason: str
