"""Roles. Every route that is not public names the least one that it needs, as a parameter."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from fastapi import Depends, Request

from plantclinic.web.refusals import ForbiddenError, SignInError

Role = Literal["grower", "doctor", "admin"]


@dataclass(frozen=True)
class Person:
    name: str
    """It never changes and is never reused, as it is the `owner` of what they store."""
    role: Role

    def is_at_least(self, role: Role) -> bool:
        return get_args(Role).index(self.role) >= get_args(Role).index(role)

    @property
    def only_owner(self) -> str | None:
        """Whose cases they see, or None for the whole clinic's."""
        return None if self.is_at_least("doctor") else self.name


LOCAL = Person("local", "admin")
"""The user of the command line, and of a server without accounts."""


def person_of(request: Request) -> Person | None:
    return getattr(request.state, "person", None)


@dataclass(frozen=True)
class Needs:
    role: Role

    async def __call__(self, request: Request) -> Person:
        person = person_of(request)
        if person is None:
            raise SignInError("Sign in, or send an API token.")
        if not person.is_at_least(self.role):
            raise ForbiddenError(f"This needs the role of {self.role}.")
        return person


Grower = Annotated[Person, Depends(Needs("grower"))]
Doctor = Annotated[Person, Depends(Needs("doctor"))]
Admin = Annotated[Person, Depends(Needs("admin"))]
