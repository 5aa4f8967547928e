"""What a user tells the clinic."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from plantclinic.results.base import Language
from plantclinic.results.options import Setting, User

DEFAULT_LIMIT = 5
REGION_CODE = re.compile(r"[A-Z]{2}(-[A-Z0-9]{1,3})?")
_NOTHING_USED = ("none", "aucun", "aucune", "无")
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


def region_code(text: str) -> str:
    code = text.strip().upper()
    if not REGION_CODE.fullmatch(code):
        raise ValueError(f'"{text}" is not a region code. Give the two-letter country code, such as FR.')
    return code


def applications(used: Sequence[str] | None) -> list[str] | None:
    """What a person typed, as `Case.used`."""
    return [name for name in used if name.lower() not in _NOTHING_USED] if used else None


class Case(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    crop: Name | None = None
    problem: Name | None = None
    symptoms: str | None = Field(default=None, max_length=20_000)
    notes: str | None = Field(default=None, max_length=20_000)
    severity: Name | None = None
    affected_part: Name | None = None
    field_distribution: Name | None = None
    district: Name | None = None
    onset: date | None = None
    region: Annotated[Name, AfterValidator(region_code)] | None = None
    stage: int | None = Field(default=None, ge=0, le=99)
    harvest: date | None = None
    setting: Setting | None = None
    user: User | None = None
    flowering: bool | None = None
    used: tuple[Name, ...] | None = Field(default=None, max_length=200)
    """One active for each application this season. Empty means none; None means not said."""
    area: Name | None = None
    tank: Name | None = None
    water: Name | None = None
    limit: int = Field(default=DEFAULT_LIMIT, ge=1)
    lang: Language = "en"
    accept_old_register: bool = False
