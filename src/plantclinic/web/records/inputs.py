"""What the forms and requests about records may hold."""

from typing import Annotated, Literal

from fastapi import Path, Query
from pydantic import BaseModel, ConfigDict, Field, StrictInt, StringConstraints

from plantclinic.results.base import Language
from plantclinic.results.case import DEFAULT_LIMIT
from plantclinic.results.history import ConsultationSearch, OrBlank, Search, Selection, Words
from plantclinic.results.records import MAX_TEXT, Effect, Findings

Id = Annotated[str, Path(max_length=64)]
Searched = Annotated[Search, Query()]
SearchedHistory = Annotated[ConsultationSearch, Query()]
Selected = Annotated[Selection, Query()]
Region = Annotated[
    str | None, Query(max_length=20, description="Whose register and bans to check, such as FR.")
]
DateOrder = Annotated[Literal["dmy", "mdy"] | None, OrBlank]


class ConfirmationRequest(BaseModel):
    """What is left out stays as the consultation, or an earlier confirmation, has it."""

    model_config = ConfigDict(extra="forbid")

    crop: Words = None
    problem: Words = Field(None, description="The right diagnosis.")
    option: StrictInt | Words = Field(
        None, description="The product of the option that was used, or its number from 1."
    )
    prescription: Annotated[Annotated[str, StringConstraints(max_length=MAX_TEXT)] | None, OrBlank] = Field(
        None, description="What was used, if it was none of the options."
    )
    outcome: Annotated[Effect | None, OrBlank] = None


class SimilarCasesRequest(Findings):
    model_config = ConfigDict(defer_build=False)

    problem: Words = Field(None, description="The diagnosis, if it is known.")
    register_: Words = Field(None, alias="register", description="Whose register and bans to check.")
    limit: int = Field(DEFAULT_LIMIT, ge=1, le=100)
    lang: Language = "en"
