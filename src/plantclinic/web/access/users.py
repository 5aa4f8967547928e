"""A user is disabled and never deleted, so that nobody inherits their cases with their name."""

import re
import unicodedata
from datetime import date
from typing import Any, cast

from sqlalchemy import Connection, insert, select, update

from plantclinic.errors import NotFoundError
from plantclinic.results.base import Result
from plantclinic.store.database import Database
from plantclinic.store.tables import users
from plantclinic.web.access import clock, credentials, passwords, throttle
from plantclinic.web.access.errors import LastAdminError, NameTakenError, UserNameError
from plantclinic.web.access.people import LOCAL, Role

MAX_NAME = 64
_NAME = re.compile(rf"[^\W_][\w.@-]{{0,{MAX_NAME - 1}}}")
_ADMINS = select(users.c.name).where(users.c.role == "admin", ~users.c.disabled).limit(2)


class User(Result):
    name: str
    role: Role
    disabled: bool
    created: date


def canonical(name: str) -> str:
    return unicodedata.normalize("NFKC", name.encode(errors="replace").decode()).strip().casefold()


def checked_name(name: str) -> str:
    name = canonical(name)
    if not _NAME.fullmatch(name):
        raise UserNameError(
            f"A name starts with a letter or digit, and has up to {MAX_NAME} of those and . _ - @"
        )
    if name == LOCAL.name:
        raise NameTakenError(f'The name "{name}" is kept for the command line.')
    return name


def add(database: Database, name: str, role: Role, password: str) -> User:
    name = checked_name(name)
    row = {"role": role, "password_hash": passwords.hash_new(password, name), "created": clock.now()}
    with database.writing() as connection:
        if connection.scalar(select(users.c.name).where(users.c.name == name)):
            raise NameTakenError(f'The name "{name}" is taken. Names are never given out twice.')
        connection.execute(insert(users).values(name=name, disabled=False, **row))
        return _user(connection, name)


def find(database: Database, name: str) -> User:
    with database.reading() as connection:
        return _user(connection, name)


def listed(
    database: Database, *, containing: str = "", start: int = 0, limit: int | None = None
) -> list[User]:
    query = select(users).where(users.c.name.contains(canonical(containing), autoescape=True))
    with database.reading() as connection:
        return [
            _of(row) for row in connection.execute(query.order_by(users.c.name).offset(start).limit(limit))
        ]


def has_admin(database: Database) -> bool:
    with database.reading() as connection:
        return connection.scalar(_ADMINS) is not None


def change(
    database: Database,
    name: str,
    *,
    role: Role | None = None,
    disabled: bool | None = None,
    password: str | None = None,
) -> User:
    """All of it or nothing. A new password, or being disabled, ends the user's sessions and tokens."""
    name = canonical(name)
    password_hash = None if password is None else passwords.hash_new(password, name)
    given = {"role": role, "disabled": disabled, "password_hash": password_hash}
    with database.writing() as connection:
        _user(connection, name)
        if (disabled or role not in (None, "admin")) and connection.scalars(_ADMINS).all() == [name]:
            raise LastAdminError(f'"{name}" is the last admin. Make another admin first.')
        if changes := {column: value for column, value in given.items() if value is not None}:
            connection.execute(update(users).where(users.c.name == name).values(changes))
        if disabled or password_hash:
            credentials.end_all(connection, name)
            throttle.forgive(connection, name)
        return _user(connection, name)


def password_hash(connection: Connection, name: str) -> str | None:
    """None for one who cannot sign in."""
    query = select(users.c.password_hash).where(users.c.name == name, ~users.c.disabled)
    return cast(str | None, connection.scalar(query))


def _user(connection: Connection, name: str) -> User:
    row = connection.execute(select(users).where(users.c.name == canonical(name))).first()
    if row is None:
        raise NotFoundError(f'No user has the name "{canonical(name)}".')
    return _of(row)


def _of(row: Any) -> User:
    return User(name=row.name, role=row.role, disabled=row.disabled, created=clock.day_of(row.created))
