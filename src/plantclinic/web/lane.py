"""Lets reads in a few at a time, in order of arrival. Many threads would fight over the interpreter."""

import asyncio

from starlette.types import ASGIApp, Receive, Scope, Send

_ABREAST = 2
_HELD_SECONDS = 0.05
"""A slow request goes on after this, but no longer holds up the next."""


class Lane:
    def __init__(self, inside: ASGIApp) -> None:
        self._inside, self._free = inside, asyncio.Semaphore(_ABREAST)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or scope["path"].startswith(("/static/", "/healthz")):
            return await self._inside(scope, receive, send)
        await self._free.acquire()
        place = asyncio.ensure_future(asyncio.sleep(_HELD_SECONDS))
        place.add_done_callback(lambda _: self._free.release())
        try:
            return await self._inside(scope, receive, send)
        finally:
            place.cancel()
