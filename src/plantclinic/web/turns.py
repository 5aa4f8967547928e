"""Work that needs a model takes turns, so that it leaves room for the pages that need none."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from anyio import Semaphore
from fastapi import Depends, Request

from plantclinic.models.runtime import cores
from plantclinic.settings import Settings
from plantclinic.web.refusals import BusyError

MAX_WAITING = 200
_WITH_AN_ENDPOINT = 16


class Turns:
    """A queue that holds no thread, and turns away those who would wait too long."""

    def __init__(self, at_once: int, most_waiting: int, busy: str) -> None:
        self._free, self._most_waiting, self._busy = Semaphore(at_once), most_waiting, busy

    @asynccontextmanager
    async def taken(self) -> AsyncIterator[None]:
        if self._free.statistics().tasks_waiting >= self._most_waiting:
            raise BusyError(self._busy, retry_after=10)
        async with self._free:
            yield


def model_turns(settings: Settings) -> Turns:
    # A turn that waits on an endpoint uses no core.
    at_once = _WITH_AN_ENDPOINT if settings.llm_model or settings.vlm_model else cores()
    return Turns(at_once, MAX_WAITING, "The clinic is busy. Try again in a moment.")


async def _turn(request: Request) -> AsyncIterator[None]:
    async with request.app.state.turns.taken():
        yield


IN_TURN = [Depends(_turn)]
"""The `dependencies` of a route that runs a model, or takes more than some 50 ms."""
