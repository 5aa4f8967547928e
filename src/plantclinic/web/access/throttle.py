"""Slows the guessing of passwords, and lets no stranger shut a user out of the places where they work."""

import hashlib
from math import ceil

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from plantclinic.store.tables import sign_ins
from plantclinic.web.access import clock
from plantclinic.web.access.errors import ThrottledError

WINDOW_SECONDS = 15 * clock.MINUTE
FAMILIAR_SECONDS = 180 * clock.DAY
# One address can spend only a fifth of a name's attempts.
FOR_BOTH, FOR_A_NAME, FOR_AN_ADDRESS = 5, 25, 50


def attempt(connection: Connection, name: str, address: str) -> None:
    """It counts as failed until it succeeds, so that guesses sent together gain nothing."""
    _forget_old(connection)
    by_name, by_address = _by(name), sign_ins.c.address == address
    limits: list[tuple[ColumnElement[bool], int]] = [(by_name & by_address, FOR_BOTH)]
    if not connection.scalar(select(sign_ins.c.id).where(by_name, by_address, sign_ins.c.succeeded).limit(1)):
        limits += [(by_name, FOR_A_NAME), (by_address, FOR_AN_ADDRESS)]
    if wait := max(_wait(connection, *limit) for limit in limits):
        message = f"Too many wrong passwords. Try again in {ceil(wait / clock.MINUTE)} min."
        raise ThrottledError(message, retry_after=wait)
    _note(connection, name, address, succeeded=False)


def succeed(connection: Connection, name: str, address: str) -> None:
    connection.execute(delete(sign_ins).where(_by(name), sign_ins.c.address == address))
    _note(connection, name, address, succeeded=True)


def forgive(connection: Connection, name: str) -> None:
    connection.execute(delete(sign_ins).where(_by(name), ~sign_ins.c.succeeded))


def _wait(connection: Connection, whose: ColumnElement[bool], limit: int) -> int:
    latest_first = select(sign_ins.c.at).where(whose, ~sign_ins.c.succeeded).order_by(sign_ins.c.at.desc())
    at = connection.scalar(latest_first.offset(limit - 1).limit(1))
    return 0 if at is None else max(0, at + WINDOW_SECONDS - clock.now())


def _forget_old(connection: Connection) -> None:
    for succeeded, seconds in ((False, WINDOW_SECONDS), (True, FAMILIAR_SECONDS)):
        is_old = sign_ins.c.at <= clock.now() - seconds
        connection.execute(delete(sign_ins).where(sign_ins.c.succeeded == succeeded, is_old))


def _note(connection: Connection, name: str, address: str, *, succeeded: bool) -> None:
    row = insert(sign_ins).values(
        name_digest=_digest(name), address=address, succeeded=succeeded, at=clock.now()
    )
    connection.execute(row)


def _by(name: str) -> ColumnElement[bool]:
    return sign_ins.c.name_digest == _digest(name)


def _digest(name: str) -> str:
    """People type their password in the place of their name."""
    return hashlib.sha256(name.encode()).hexdigest()
