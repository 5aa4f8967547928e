"""Decides who a request is from, and whether they may, before its body is read."""

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Request
from starlette.types import ASGIApp, Receive, Scope, Send

from plantclinic.errors import PlantClinicError
from plantclinic.web.access import cookie, origins
from plantclinic.web.access.credentials import TOKENS, Holder, Keyring, Kind
from plantclinic.web.access.headers import with_headers
from plantclinic.web.access.needs import API_SIGN_IN, Door, Doors, is_public
from plantclinic.web.access.people import LOCAL, Needs, person_of
from plantclinic.web.access.rates import FOR_AN_ACCOUNT, Rates
from plantclinic.web.failures import respond
from plantclinic.web.refusals import ForbiddenError, over_the_limit
from plantclinic.web.site import Site
from plantclinic.wording import discreetly

_LOOKUPS_AT_ONCE = 16


def keyring(site: Site) -> Keyring:
    return Keyring(site.database, site.parts.settings.session_days)


def credential_of(request: Request) -> str | None:
    """The id of the session or token that it came with."""
    return getattr(request.state, "credential", None)


class Gate:
    def __init__(self, inside: ASGIApp, app: FastAPI) -> None:
        self._inside, self._doors, self._max_body_size = inside, Doors(app), app.max_body_size
        site: Site = app.state.site
        settings = site.parts.settings
        self._accounts, self._public_url, self._keyring = site.accounts, settings.public_url, keyring(site)
        per_minute = settings.requests_per_minute or (FOR_AN_ACCOUNT if site.accounts else None)
        self._people = Rates(per_minute) if per_minute else None
        self._strangers = Rates(settings.anonymous_requests_per_minute)
        # Not the routes' threads, which slow requests can fill.
        self._threads = CapacityLimiter(_LOOKUPS_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._inside(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        request = Request(scope)
        send = with_headers(send, secure=cookie.is_secure(request))
        try:
            await self._admit(request, scope["path"])
        except PlantClinicError as refusal:
            return await respond(request, refusal)(scope, receive, send)
        with discreetly():
            return await self._inside(scope, receive, send)

    async def _admit(self, request: Request, path: str) -> None:
        if not self._accounts:
            origins.check_local(request)
        elif path != "/healthz":  # A load balancer may give any host name, or none.
            origins.check_host(request, self._public_url)
        if path.startswith("/static/") or path == "/healthz":
            return self._check_size(request, None)
        has_token = await self._identify(request)
        self._count(request)
        is_open = path == API_SIGN_IN or (is_public(path) and request.method in origins.SAFE_METHODS)
        if not (is_open or has_token):
            origins.check_site(request, self._public_url, has_session=credential_of(request) is not None)
        door = None if is_public(path) else await self._open_door(request, path)
        return self._check_size(request, door)

    async def _identify(self, request: Request) -> bool:
        """Whether it was by a token. One that is wrong is not made good by a cookie."""
        if not self._accounts:
            request.state.person = LOCAL
            return False
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        is_bearer = scheme.lower() == "bearer"
        if is_bearer:
            holder = await self._holder(token.strip(), TOKENS)
        else:
            holder = await self._holder(request.cookies.get(cookie.name_for(request)), ("browser",))
        if holder:
            request.state.person, request.state.credential = holder.person, holder.credential
        return is_bearer and holder is not None

    async def _holder(self, secret: str | None, kinds: tuple[Kind, ...]) -> Holder | None:
        if not secret:
            return None
        return await to_thread.run_sync(self._keyring.holder, secret, kinds, limiter=self._threads)

    def _count(self, request: Request) -> None:
        person = person_of(request)
        if person is None:
            self._strangers.count(origins.address_of(request))
        elif self._people:
            self._people.count(person.name)

    async def _open_door(self, request: Request, path: str) -> Door | None:
        await Needs("grower")(request)
        door = self._doors.find(request.method, path)
        if door is not None:
            if door.role is None:
                raise ForbiddenError("This address is open to no role.")
            await Needs(door.role)(request)
        return door

    def _check_size(self, request: Request, door: Door | None) -> None:
        """Starlette would refuse it too, but in plain text."""
        limit = (door and door.max_body_size) or self._max_body_size
        declared = request.headers.get("content-length", "")
        if limit and declared.isdecimal() and float(declared) > limit:
            raise over_the_limit(limit)
