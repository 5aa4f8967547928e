from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Query, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent
from starlette.concurrency import run_in_threadpool

from plantclinic.clinic.parts import checked
from plantclinic.errors import PlantClinicError
from plantclinic.results.answers import MAX_QUESTION, Answer
from plantclinic.vocabulary.spelling import has_chinese
from plantclinic.web import places
from plantclinic.web.ask.asking import ID, MAX_TURNS, ConversationId, Own, QuestionRequest
from plantclinic.web.ask.layout import blocks_of, cited_in
from plantclinic.web.ask.streaming import Writing
from plantclinic.web.failures import Fault, fault_of
from plantclinic.web.paging import Paged, Window
from plantclinic.web.refusals import status_of
from plantclinic.web.rendering import Screen, Shown
from plantclinic.web.turns import IN_TURN

router = APIRouter(prefix="/ask")
_TURNS_SHOWN, _EARLIER_SHOWN = 8, 6


@dataclass
class Typed:
    """The form as it was filled in. A tapped `reply` is sent in place of the question."""

    question: Annotated[str, Form(max_length=100 * MAX_QUESTION)] = ""
    reply: Annotated[str, Form(max_length=MAX_QUESTION)] = ""
    region: Annotated[str, Form(max_length=20)] = ""
    conversation: Annotated[str | None, Form(pattern=ID)] = None
    after: Annotated[int, Form(ge=0, le=MAX_TURNS)] = 0

    def sent(self, screen: Screen) -> QuestionRequest:
        question = (self.reply or self.question).replace("\r\n", "\n")
        # A few words of French cannot be told from English.
        lang = "fr" if screen.language == "fr" and not has_chinese(question) else None
        turn = {"conversation": self.conversation, "after": self.after} if self.conversation else {}
        return checked(
            QuestionRequest, {"question": question, "region": self.region or None, "lang": lang, **turn}
        )


Filled = Annotated[Typed, Depends()]


@router.get("")
def ask_page(
    own: Own, screen: Shown, question: Annotated[str, Query(max_length=MAX_QUESTION)] = ""
) -> Response:
    return _chat(own, screen, Typed(question, region=screen.region or ""))


@router.post("", dependencies=IN_TURN)
def ask_without_script(own: Own, screen: Shown, typed: Filled) -> Response:
    try:
        answer = own.ask(typed.sent(screen))
    except PlantClinicError as error:
        if typed.conversation and not own.length(typed.conversation):
            typed.conversation = None
        return _chat(own, screen, typed, fault=fault_of(error), status=status_of(error))
    screen.remember_region(typed.region)
    return screen.redirect(f"/ask/{answer.conversation}#turn-{typed.after}")


def _sent(screen: Shown, typed: Filled, response: Response) -> QuestionRequest:
    sent = typed.sent(screen)
    screen.remember_region(sent.region)
    screen.remembering(response)
    return sent


@router.post("/stream", response_class=EventSourceResponse, dependencies=IN_TURN)
async def ask_with_script(
    own: Own, screen: Shown, sent: Annotated[QuestionRequest, Depends(_sent)], writer: Writing
) -> AsyncIterator[ServerSentEvent]:
    async for step in writer.steps(partial(own.ask, sent)):
        yield await run_in_threadpool(_event, own, screen, step, sent.after or 0)


@router.get("/earlier")
def conversations_page(own: Own, screen: Shown, window: Paged) -> Response:
    return screen.render("ask/earlier.html", page=own.latest(window))


@router.get("/{conversation}")
def conversation_page(
    own: Own,
    screen: Shown,
    conversation: ConversationId,
    start: Annotated[int | None, Query(ge=0, le=MAX_TURNS)] = None,
) -> Response:
    region = own.region(conversation) or screen.region or ""
    return _chat(own, screen, Typed(region=region, conversation=conversation), start)


@router.post("/{conversation}/delete")
def forget_conversation(own: Own, screen: Shown, conversation: ConversationId) -> Response:
    own.forget(conversation)
    return screen.redirect("/ask/earlier")


def _chat(
    own: Own,
    screen: Screen,
    typed: Typed,
    start: int | None = None,
    fault: Fault | None = None,
    status: int = 200,
) -> Response:
    """The last turns, or with `start` earlier ones."""
    length = own.length(typed.conversation) if typed.conversation else 0
    start = max(0, length - _TURNS_SHOWN) if start is None else start
    answers = own.turns(typed.conversation, start, _TURNS_SHOWN) if typed.conversation else []
    return screen.render(
        "ask/chat.html",
        status=status,
        typed=typed,
        fault=fault,
        length=length,
        turns=[_laid_out(own, answer, place) for place, answer in enumerate(answers, start)],
        before=max(0, start - _TURNS_SHOWN) if start else None,
        earlier=own.latest(Window(_EARLIER_SHOWN, None)),
        longest=MAX_QUESTION,
    )


def _laid_out(own: Own, answer: Answer, place: int) -> dict[str, object]:
    cited = cited_in(answer, own.site.parts.reading_room.pesticides_in)
    asks_where = any(note.code == "ask_region" for note in answer.questions)
    return {
        "answer": answer,
        "place": place,
        "cited": cited,
        "blocks": blocks_of(answer.answer, answer, cited),
        "registered": places.with_a_register(own.site.database) if asks_where else [],
    }


def _event(own: Own, screen: Screen, step: str | Answer | Fault, place: int) -> ServerSentEvent:
    if isinstance(step, str):
        return ServerSentEvent(data={"draft": screen.html("ask/draft.html", blocks=blocks_of(step))})
    if isinstance(step, Fault):
        return ServerSentEvent(data={"error": step})
    turn = screen.html("ask/answered.html", turn=_laid_out(own, step, place))
    return ServerSentEvent(data={"turn": turn, "region": own.region(step.conversation)})
