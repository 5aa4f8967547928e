"""Decides who a request is from, before its body is read."""

from starlette.types import ASGIApp, Receive, Scope, Send

from plantclinic.web.access.people import LOCAL
from plantclinic.web.site import Site


class Gate:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            scope.setdefault("state", {})["person"] = None if self._site.accounts else LOCAL
        await self._app(scope, receive, send)
