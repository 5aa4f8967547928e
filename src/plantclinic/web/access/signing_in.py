"""Whatever takes a password: swapping it for a session, and changing it."""

import logging
from collections.abc import AsyncIterator

from fastapi import Depends, Request

from plantclinic.store.database import Database
from plantclinic.web.access import credentials, passwords, throttle, users
from plantclinic.web.access.credentials import Kind, NewApiToken
from plantclinic.web.access.errors import SignInFailedError, WrongPasswordError
from plantclinic.web.turns import Turns

AT_ONCE = 2
"""Each hash takes 64 MiB."""
MAX_WAITING = 100
_log = logging.getLogger(__name__)


def sign_in(
    database: Database, name: str, password: str, address: str, kind: Kind, label: str = ""
) -> NewApiToken:
    name = users.canonical(name)
    if proven := _proven_hash(database, name, password, address):
        with database.writing() as connection:
            # An admin may have shut this user out while the hash was being worked out.
            if users.password_hash(connection, name) == proven:
                return credentials.issue(connection, name, kind, label)
    raise SignInFailedError("The name or the password is wrong.")


def change_password(database: Database, name: str, current: str, new: str, address: str) -> None:
    if not _proven_hash(database, name, current, address):
        raise WrongPasswordError("The current password is wrong.")
    users.change(database, name, password=new)


def _proven_hash(database: Database, name: str, password: str, address: str) -> str | None:
    with database.writing() as connection:
        throttle.attempt(connection, name, address)
        stored = users.password_hash(connection, name)
    if not passwords.matches(stored, password):
        _log.warning("A wrong password from %s.", address)
        return None
    with database.writing() as connection:
        throttle.succeed(connection, name, address)
    return stored


def hashing_turns() -> Turns:
    return Turns(AT_ONCE, MAX_WAITING, "Many people are signing in. Try again in a moment.")


async def _turn(request: Request) -> AsyncIterator[None]:
    async with request.app.state.hashing.taken():
        yield


HASHING = [Depends(_turn, scope="function")]
"""The `dependencies` of a route that hashes a password. It waits its turn without holding a thread."""
