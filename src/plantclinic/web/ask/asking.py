"""A question as it is sent, and the conversations that are kept."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Path
from pydantic import ConfigDict, Field

from plantclinic.clinic.bans import answer_today
from plantclinic.clinic.parts import checked
from plantclinic.errors import InputError
from plantclinic.results.answers import Answer, ConversationSummary, Question
from plantclinic.store import conversations
from plantclinic.web.access.people import Grower
from plantclinic.web.paging import Page, Window
from plantclinic.web.refusals import ConflictError
from plantclinic.web.site import Here, Site

ID = r"^[0-9a-f]{12}$"
MAX_TURNS = 1_000_000
ConversationId = Annotated[str, Path(pattern=ID)]
Show = Callable[[str], None]


class QuestionRequest(Question):
    model_config = ConfigDict(defer_build=False)

    conversation: str | None = Field(default=None, pattern=ID, description="The one to carry on.")
    after: int | None = Field(
        default=None,
        ge=0,
        le=MAX_TURNS,
        description="How many turns of `conversation` you have seen. With it, a question that is sent again "
        "gets its stored answer. With 0, `conversation` is a new id that you chose at random.",
    )


@dataclass(frozen=True)
class Conversations:
    """One person's."""

    site: Site
    owner: str

    def check(self, sent: QuestionRequest) -> None:
        if sent.conversation is None and sent.after is not None:
            raise InputError("after: give it with `conversation`.")
        if sent.conversation and sent.after != 0:
            conversations.thread(self.site.database, sent.conversation, self.owner)

    def ask(self, sent: QuestionRequest, show: Show | None = None) -> Answer:
        self.check(sent)
        answers, fields = self.site.clinic.answers, sent.model_dump(include={*Question.model_fields})
        answer: Answer | None
        if sent.conversation is None or sent.after is None:
            answer = answers.ask(**fields, conversation=sent.conversation, owner=self.owner, show=show)
        else:
            asked = checked(Question, fields)
            answer = answers._ask_once(asked, sent.conversation, sent.after, self.owner, show)
        if answer is None:
            raise ConflictError("The conversation has gone on elsewhere. Read it again before you reply.")
        return answer

    def latest(self, window: Window) -> Page[ConversationSummary]:
        return window.keyed(
            conversations.latest(self.site.database, self.owner, window.cursor, window.limit + 1)
        )

    def length(self, conversation: str) -> int:
        return conversations.length(self.site.database, conversation, self.owner)

    def turns(self, conversation: str, start: int, limit: int) -> list[Answer]:
        """With a warning for what has been banned since."""
        stored = conversations.answers(self.site.database, conversation, self.owner, start, limit)
        return [answer_today(answer, self.site.parts) for answer in stored]

    def region(self, conversation: str) -> str | None:
        """The one that its next question is checked for, unless that gives another."""
        region: str | None = conversations.thread(self.site.database, conversation, self.owner).get("region")
        return region

    def forget(self, conversation: str) -> None:
        self.site.clinic.answers.forget(conversation, owner=self.owner)


async def _own(site: Here, person: Grower) -> Conversations:
    return Conversations(site, person.name)


Own = Annotated[Conversations, Depends(_own)]
