"""An answer while it is written. It is finished and stored even if the client goes away."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from typing import Annotated

from anyio import CancelScope
from fastapi import Depends
from starlette.concurrency import run_in_threadpool

from plantclinic.errors import PlantClinicError
from plantclinic.results.answers import Answer
from plantclinic.web.ask.asking import Show
from plantclinic.web.failures import Fault, fault_of
from plantclinic.web.refusals import FaultError

_log = logging.getLogger(__name__)


class Writer:
    def __init__(self) -> None:
        self._work: asyncio.Future[Answer | Fault] | None = None

    async def steps(self, ask: Callable[[Show], Answer]) -> AsyncIterator[str | Answer | Fault]:
        """Each draft, and at last the answer or why there is none."""
        loop, drafts = asyncio.get_running_loop(), asyncio.Queue[str | None]()

        def show(draft: str) -> None:
            loop.call_soon_threadsafe(drafts.put_nowait, draft)

        work = self._work = asyncio.ensure_future(run_in_threadpool(_outcome, ask, show))
        work.add_done_callback(lambda _: drafts.put_nowait(None))
        while (draft := await drafts.get()) is not None:
            yield draft
        yield work.result()

    async def finish(self) -> None:
        if self._work:
            with CancelScope(shield=True):
                await asyncio.wait([self._work])


def _outcome(ask: Callable[[Show], Answer], show: Show) -> Answer | Fault:
    """The status has been sent, so a failure can only be an event."""
    try:
        return ask(show)
    except PlantClinicError as error:
        return fault_of(error)
    except Exception:
        _log.exception("A question failed.")
        return fault_of(FaultError("The clinic failed. The server's log says why."))


async def _writer() -> AsyncIterator[Writer]:
    """The request keeps its turn until the work is over."""
    writer = Writer()
    try:
        yield writer
    finally:
        await writer.finish()


Writing = Annotated[Writer, Depends(_writer)]
