"""The details of a case that bear on its prescription, as each command takes them."""

from enum import StrEnum
from typing import Annotated, Any

from typer import Option

from plantclinic.cli.session import read_date
from plantclinic.results.case import DEFAULT_LIMIT, applications


class _Setting(StrEnum):
    field = "field"
    greenhouse = "greenhouse"


class _User(StrEnum):
    professional = "professional"
    amateur = "amateur"


Region = Annotated[str | None, Option(metavar="XX", help="Whose register applies, such as FR.")]
Stage = Annotated[int | None, Option(metavar="BBCH", help="Growth stage, 0 to 99.")]
Harvest = Annotated[str | None, Option(metavar="DATE", help="The next harvest, as YYYY-MM-DD.")]
Setting = Annotated[_Setting | None, Option(case_sensitive=False)]
User = Annotated[_User | None, Option(case_sensitive=False)]
Flowering = Annotated[bool | None, Option("--flowering/--not-flowering")]
Used = Annotated[
    list[str] | None, Option(metavar="ACTIVE", help='Once for each application this season, or "none".')
]
Limit = Annotated[
    int | None, Option(metavar="N", help=f"The most options to give; {DEFAULT_LIMIT} by default.")
]
AcceptOldRegister = Annotated[
    bool, Option("--accept-old-register", help="Prescribe from a register past the age limit.")
]


def as_fields(
    region: Region,
    stage: Stage,
    harvest: Harvest,
    setting: Setting,
    user: User,
    flowering: Flowering,
    used: Used,
    limit: Limit,
    accept_old_register: AcceptOldRegister,
) -> dict[str, Any]:
    """Those of a `Case`. One that was not given is None."""
    return {
        "region": region,
        "stage": stage,
        "harvest": read_date(harvest, "harvest"),
        "setting": setting and setting.value,
        "user": user and user.value,
        "flowering": flowering,
        "used": applications(used),
        "limit": limit,
        "accept_old_register": accept_old_register or None,
    }
