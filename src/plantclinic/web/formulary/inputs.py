"""What the formulary's forms and requests may hold."""

from datetime import date
from typing import Annotated, Any, Literal, TypeVar

from fastapi import Path
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from plantclinic.clinic.bans import LONGEST_TEXT
from plantclinic.clinic.entries import MAX_CHARACTERS
from plantclinic.errors import InputError
from plantclinic.results.base import Language
from plantclinic.results.case import region_code
from plantclinic.results.options import Decision

Model = TypeVar("Model", bound=BaseModel)
_NO_NUL = r"^[^\x00]*$"

Typed = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_CHARACTERS, pattern=_NO_NUL)]
"""A field of a page, which may be left empty."""
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=_NO_NUL)]
Words = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_TEXT, pattern=_NO_NUL)
]
Region = Annotated[
    str, StringConstraints(max_length=20), AfterValidator(region_code), Field(examples=["FR", "US-CA"])
]
EntryId = Annotated[str, Path(pattern=r"^[0-9a-fA-F]{1,40}$")]


class Input(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Wanted(Input):
    region: Region
    crop: Name | None = None
    problem: Name | None = None
    name: Name | None = None


class RegisterOptions(Input):
    region: Region
    source: Name | None = None
    as_of: date | None = None


class BanListOptions(Input):
    region: Region
    source: Words
    as_of: date
    date_order: Literal["dmy", "mdy"] | None = None
    encoding: Name | None = None


class BuildRequest(Input):
    region: Region
    crop: Name
    problem: Name
    lang: Language = "en"


class ReviewRequest(Input):
    action: Decision
    note: Typed | None = None
    by: Name | None = Field(None, description="Needed without accounts. With them, it is the signed-in user.")


class BlockRequest(Input):
    name: Words = Field(description="An active, a product or a registration number.")
    reason: Words | None = None


def from_form(model: type[Model], typed: dict[str, Any]) -> Model:
    """An empty field is one that was not given. A fault names its field as a flag, which a page words."""
    try:
        return model(**{name: value for name, value in typed.items() if value})
    except ValidationError as error:
        fault = error.errors()[0]
        flag, cause = str(fault["loc"][0]).replace("_", "-"), fault["msg"].removeprefix("Value error, ")
        raise InputError(f"--{flag}: {cause}") from error
