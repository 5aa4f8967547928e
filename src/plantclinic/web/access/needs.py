"""What a request's route asks for, known before the router has read the body."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args

from fastapi import FastAPI
from fastapi.dependencies.models import Dependant
from fastapi.routing import iter_route_contexts
from starlette.routing import Match

from plantclinic.web.access.people import Needs, Role

API_SIGN_IN = "/api/v1/sign-in"
PUBLIC = frozenset(
    {
        "/healthz",
        "/openapi.json",
        "/login",
        API_SIGN_IN,
        "/manifest.webmanifest",
        "/service-worker.js",
        "/offline",
    }
)


def is_public(path: str) -> bool:
    return path in PUBLIC or path.startswith("/static/")


@dataclass(frozen=True)
class Door:
    pattern: re.Pattern[str]
    methods: frozenset[str]
    role: Role | None
    """None where the route names none. Unless it is public, nobody then gets in."""
    max_body_size: int | None


class Doors:
    def __init__(self, app: FastAPI) -> None:
        self._app = app
        # FastAPI analyses a route when it is first used, which is too slow to do for all of them at once.
        self._by_router: dict[int, list[Door]] = {}

    def find(self, method: str, path: str) -> Door | None:
        method = "GET" if method == "HEAD" else method
        for place, router in enumerate(self._app.routes):
            if router.matches({"type": "http", "method": method, "path": path})[0] is Match.FULL:
                if place not in self._by_router:
                    self._by_router[place] = list(map(door_of, iter_route_contexts([router])))
                doors = self._by_router[place]
                return next(
                    (door for door in doors if method in door.methods and door.pattern.match(path)), _SHUT
                )
        return None


_SHUT = Door(re.compile(""), frozenset(), None, None)


def door_of(route: Any) -> Door:
    dependant = getattr(route, "dependant", None)
    role = max(_roles(dependant) if dependant else (), key=get_args(Role).index, default=None)
    return Door(route.path_regex, frozenset(route.methods or ()), role, getattr(route, "max_body_size", None))


def _roles(dependant: Dependant) -> Iterator[Role]:
    if isinstance(dependant.call, Needs):
        yield dependant.call.role
    for each in dependant.dependencies:
        yield from _roles(each)
