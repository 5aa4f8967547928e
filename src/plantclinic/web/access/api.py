"""Signing in, tokens and users, for programs."""

from typing import Annotated

from fastapi import APIRouter, Path, Request
from pydantic import BaseModel, ConfigDict, Field

from plantclinic.results.base import Result
from plantclinic.web.access import signing_in, users
from plantclinic.web.access.credentials import MAX_LABEL, ApiToken, NewApiToken
from plantclinic.web.access.gate import keyring
from plantclinic.web.access.origins import address_of
from plantclinic.web.access.passwords import MAX_LENGTH
from plantclinic.web.access.people import Admin, Grower, Role
from plantclinic.web.access.signing_in import HASHING
from plantclinic.web.access.users import MAX_NAME, User
from plantclinic.web.paging import Page, Paged, Window
from plantclinic.web.site import Here, Site

router = APIRouter(tags=["access"])
Name = Annotated[str, Field(max_length=MAX_NAME)]
Password = Annotated[str, Field(max_length=MAX_LENGTH)]
Label = Annotated[str, Field(min_length=1, max_length=MAX_LABEL)]
Named = Annotated[str, Path(max_length=MAX_NAME)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class SignIn(Body):
    name: Name
    password: Password
    label: Label = "app"


class TokenRequest(Body):
    label: Label


class PasswordChange(Body):
    current: Password
    new: Password


class UserRequest(Body):
    name: Name
    password: Password
    role: Role = "grower"


class UserChange(Body):
    role: Role | None = None
    disabled: bool | None = None
    password: Password | None = None


class Me(Result):
    name: str
    role: Role


@router.post("/sign-in", status_code=201, dependencies=HASHING)
def sign_in(request: Request, site: Here, given: SignIn) -> NewApiToken:
    """Swap a name and a password for a token. To sign out, revoke it."""
    return signing_in.sign_in(
        site.database, given.name, given.password, address_of(request), "app", given.label
    )


@router.get("/me")
def get_me(person: Grower) -> Me:
    """Who you are."""
    return Me(name=person.name, role=person.role)


@router.post("/me/password", status_code=204, dependencies=HASHING)
def change_password(request: Request, site: Here, person: Grower, given: PasswordChange) -> None:
    """Change your password. It ends all your sessions and tokens, this one too."""
    signing_in.change_password(site.database, person.name, given.current, given.new, address_of(request))


@router.get("/tokens")
def list_tokens(site: Here, person: Grower, window: Paged) -> Page[ApiToken]:
    """Your tokens, without their secrets."""
    return window.of(keyring(site).listed(person.name))


@router.post("/tokens", status_code=201)
def add_token(site: Here, person: Grower, given: TokenRequest) -> NewApiToken:
    """A token with your role, which lasts until it is revoked."""
    return keyring(site).add_token(person.name, given.label)


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(site: Here, person: Grower, token_id: Named) -> None:
    """Revoke one of your tokens, at once."""
    keyring(site).revoke(person.name, token_id)


@router.get("/users")
def list_users(site: Here, _: Admin, window: Paged) -> Page[User]:
    """All users, by name."""
    return page_of_users(site, window)


@router.post("/users", status_code=201, dependencies=HASHING)
def add_user(site: Here, _: Admin, given: UserRequest) -> User:
    """Add a user."""
    return users.add(site.database, given.name, given.role, given.password)


@router.post("/users/{name}", dependencies=HASHING)
def change_user(site: Here, _: Admin, name: Named, given: UserChange) -> User:
    """Change what is given. A new password, or being disabled, ends the user's sessions and tokens."""
    return users.change(site.database, name, **given.model_dump())


def page_of_users(site: Site, window: Window, containing: str = "") -> Page[User]:
    start = window.cursor or 0
    found = users.listed(site.database, containing=containing, start=start, limit=window.limit + 1)
    return window.keyed(list(enumerate(found, start + 1)))
