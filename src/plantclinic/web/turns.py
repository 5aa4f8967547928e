"""Work that needs a model takes turns, so that it leaves room for the pages that need none."""

from collections.abc import AsyncIterator

from anyio import Semaphore
from fastapi import Depends, Request

from plantclinic.models.runtime import cores
from plantclinic.settings import Settings
from plantclinic.web.refusals import BusyError

MAX_WAITING = 200
_WITH_AN_ENDPOINT = 16


class Turns:
    def __init__(self, settings: Settings) -> None:
        # A turn that waits on an endpoint uses no core.
        self.free = Semaphore(_WITH_AN_ENDPOINT if settings.llm_model or settings.vlm_model else cores())


async def _turn(request: Request) -> AsyncIterator[None]:
    turns: Turns = request.app.state.turns
    if turns.free.statistics().tasks_waiting >= MAX_WAITING:
        raise BusyError("The clinic is busy. Try again in a moment.", retry_after=10)
    async with turns.free:
        yield


IN_TURN = [Depends(_turn)]
"""The `dependencies` of a route that runs a model, or takes more than some 50 ms."""
