from typing import Literal

from pydantic import BaseModel, ConfigDict

Language = Literal["en", "zh", "fr"]


class Result(BaseModel):
    # A command uses few of the result types, and building the validators of all would slow its start.
    model_config = ConfigDict(frozen=True, defer_build=True)


class Note(Result):
    """A question or a warning: a stable code, and words in the consultation's language."""

    code: str
    message: str
