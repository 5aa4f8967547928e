from collections.abc import AsyncIterator
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends
from fastapi.sse import EventSourceResponse, ServerSentEvent

from plantclinic.results.answers import Answer, ConversationSummary
from plantclinic.web.ask.asking import ConversationId, Own, QuestionRequest
from plantclinic.web.ask.streaming import Writing
from plantclinic.web.failures import Failure
from plantclinic.web.paging import Page, Paged
from plantclinic.web.turns import IN_TURN

router = APIRouter(tags=["questions"])


@router.post("/questions", dependencies=IN_TURN)
def ask_question(own: Own, sent: QuestionRequest) -> Answer:
    """A cited answer, which is stored as a turn of a conversation."""
    return own.ask(sent)


def _checked(own: Own, sent: QuestionRequest) -> QuestionRequest:
    """Before the stream opens, while a refusal can still have its status."""
    own.check(sent)
    return sent


@router.post("/questions/stream", response_class=EventSourceResponse, dependencies=IN_TURN)
async def stream_question(
    own: Own, sent: Annotated[QuestionRequest, Depends(_checked)], writer: Writing
) -> AsyncIterator[ServerSentEvent]:
    """The same as events: each `draft` has a `text` that replaces the last; `answer` or `error` ends it."""
    yield ServerSentEvent(event="draft", data={"text": ""})
    async for step in writer.steps(partial(own.ask, sent)):
        if isinstance(step, str):
            yield ServerSentEvent(event="draft", data={"text": step})
        elif isinstance(step, Answer):
            yield ServerSentEvent(event="answer", data=step)
        else:
            yield ServerSentEvent(event="error", data=Failure(error=step))


@router.get("/conversations")
def list_conversations(own: Own, window: Paged) -> Page[ConversationSummary]:
    """Your own, with the one that was last carried on first."""
    return own.latest(window)


@router.get("/conversations/{conversation}")
def get_conversation(own: Own, conversation: ConversationId, window: Paged) -> Page[Answer]:
    """Its turns in order, as they were shown, with a warning for what has been banned since."""
    start = window.cursor or 0
    return window.keyed([*enumerate(own.turns(conversation, start, window.limit + 1), start + 1)])


@router.delete("/conversations/{conversation}", status_code=204)
def delete_conversation(own: Own, conversation: ConversationId) -> None:
    """Delete it. A consultation that it led to stays."""
    own.forget(conversation)
