"""Answers to questions, and the passages that they rest on."""

import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

from plantclinic.results.base import Language, Note, Result
from plantclinic.results.case import Name, region_code
from plantclinic.results.options import Option
from plantclinic.results.similar import ActiveCheck

AnswerStatus = Literal["answered", "clarify", "unknown", "refused"]
MAX_QUESTION = 4_000


class Question(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True, defer_build=True)

    question: str = Field(max_length=MAX_QUESTION)
    region: Annotated[Name, AfterValidator(region_code)] | None = None
    crop: Name | None = None
    lang: Language | None = None
    """Without it, the question's own."""
    composed: bool = False
    """Leave a configured language model out."""

    @field_validator("question")
    @classmethod
    def _is_not_empty(cls, text: str) -> str:
        if not text:
            raise ValueError("it is empty.")
        return text


class Quote(Result):
    """`quote` is `text[start:end]` of the document. A dose in it is a quotation, and no advice."""

    document: int
    title: str
    url: str | None
    page: int | None
    start: int
    end: int
    quote: str
    starter: bool
    """The document is made from a problem profile. The shipped ones are model-written and unreviewed."""


class Citation(Quote):
    number: int
    """The answer marks it as `[number]`. Quotes of one document share a number."""


class AnswerSource(Citation):
    cited: bool
    """If not, the answer does not rest on it, and it is only near to the question."""


class Answer(Result):
    conversation: str
    """Give it with the next question, to carry on."""
    question: str
    language: Language
    status: AnswerStatus
    answer: str
    method: Literal["composed", "model"]
    emergency: bool = False
    """Someone may be poisoned, and the answer sends them to care."""
    subjects: list[str] = []  # noqa: RUF012
    """The problems that it is about, or with `clarify` the candidates."""
    sources: list[AnswerSource] = []  # noqa: RUF012
    """The best five documents, numbered from 1."""
    citations: list[Citation] = []  # noqa: RUF012
    """Every quote that the answer rests on. A long list cites more than five documents."""
    pesticides: list[ActiveCheck] = []  # noqa: RUF012
    """Each active that the answer or its sources name."""
    region: str | None = None
    """The one that they were checked for."""
    options: list[Option] = []  # noqa: RUF012
    """From the region's register, as the critic passed them."""
    consultation: str | None = None
    """The stored consultation that the options come from."""
    questions: list[Note] = []  # noqa: RUF012
    replies: list[str] = []  # noqa: RUF012
    """To the clinic's question, where there are few. Each can be sent as the next question."""
    warnings: list[Note] = []  # noqa: RUF012


class ConversationSummary(Result):
    id: str
    question: str
    """The first."""
    turns: int
    date: datetime.date
    """Of the last turn."""
