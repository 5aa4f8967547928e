"""Sessions and API tokens. Each is 256 random bits, of which only the SHA-256 is stored."""

import hashlib
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, select, update

from plantclinic.errors import InputError, NotFoundError
from plantclinic.results.base import Result
from plantclinic.store.database import Database
from plantclinic.store.tables import credentials, users
from plantclinic.web.access import clock
from plantclinic.web.access.people import Person
from plantclinic.web.refusals import ConflictError

Kind = Literal["browser", "app", "script"]
"""A browser's and an app's come from signing in, and lapse. A script's lasts until it is revoked."""
TOKENS: tuple[Kind, ...] = ("app", "script")
MAX_OF_A_KIND = 100
MAX_LABEL = 80
MAX_SESSION_SECONDS = 365 * clock.DAY

_IS_LIVE = (credentials.c.kind == "script") | (
    (credentials.c.used > bindparam("used_since")) & (credentials.c.created > bindparam("created_since"))
)
_HOLDER = (
    select(credentials.c.id, credentials.c.kind, credentials.c.used, users.c.name, users.c.role)
    .join_from(credentials, users)
    .where(credentials.c.digest == bindparam("secret"), ~users.c.disabled, _IS_LIVE)
)


class ApiToken(Result):
    id: str
    label: str
    created: date
    last_used: date | None
    lapses: bool
    """True for one from signing in: it ends when it goes unused, as a session does."""


class NewApiToken(ApiToken):
    token: str
    """Send it as `Authorization: Bearer TOKEN`. It is never shown again."""


@dataclass(frozen=True)
class Holder:
    person: Person
    credential: str


@dataclass(frozen=True)
class Keyring:
    database: Database
    session_days: int

    def holder(self, secret: str, kinds: Collection[Kind]) -> Holder | None:
        """Read afresh for each request, so that a revocation holds at once in every process."""
        with self.database.reading() as connection:
            row = connection.execute(_HOLDER, {"secret": _digest(secret), **self._limits()}).first()
        if row is None or row.kind not in kinds:
            return None
        if (row.used or 0) < clock.now() - clock.HOUR:
            used = update(credentials).where(credentials.c.digest == _digest(secret)).values(used=clock.now())
            with self.database.writing() as connection:
                connection.execute(used)
        return Holder(Person(row.name, row.role), row.id)

    def listed(self, owner: str, kinds: Collection[Kind] = TOKENS) -> list[ApiToken]:
        query = select(credentials).where(_of(owner, kinds), _IS_LIVE)
        with self.database.reading() as connection:
            rows = connection.execute(query.order_by(credentials.c.created, credentials.c.id), self._limits())
            return [ApiToken(**_shown(row._asdict())) for row in rows]

    def add_token(self, owner: str, label: str) -> NewApiToken:
        if not 0 < len(label) <= MAX_LABEL:
            raise InputError(f"A token's label has 1 to {MAX_LABEL} characters.")
        with self.database.writing() as connection:
            if not connection.scalar(select(users.c.name).where(users.c.name == owner, ~users.c.disabled)):
                raise ConflictError("Only an active user has tokens. A server without accounts needs none.")
            if (connection.scalar(select(func.count()).where(_of(owner, ["script"]))) or 0) >= MAX_OF_A_KIND:
                raise ConflictError(f"An account has at most {MAX_OF_A_KIND} tokens. Revoke one first.")
            return issue(connection, owner, "script", label)

    def revoke(self, owner: str, credential: str) -> None:
        row = delete(credentials).where(credentials.c.owner == owner, credentials.c.id == credential)
        with self.database.writing() as connection:
            if not connection.execute(row).rowcount:
                raise NotFoundError("You have no token with this id.")

    def end_other_browsers(self, owner: str, kept: str | None) -> None:
        with self.database.writing() as connection:
            connection.execute(delete(credentials).where(_of(owner, ["browser"]), credentials.c.id != kept))

    def _limits(self) -> dict[str, int]:
        now = clock.now()
        return {"used_since": now - self.session_days * clock.DAY, "created_since": now - MAX_SESSION_SECONDS}


def issue(connection: Connection, owner: str, kind: Kind, label: str = "") -> NewApiToken:
    """Past the limit, the one that has gone unused longest gives way."""
    secret, now = f"pc_{secrets.token_urlsafe(32)}", clock.now()
    row = {"id": secrets.token_hex(6), "kind": kind, "label": label, "created": now}
    row["used"] = None if kind == "script" else now
    latest_first = select(credentials.c.digest).where(_of(owner, [kind])).order_by(credentials.c.used.desc())
    connection.execute(
        delete(credentials).where(credentials.c.digest.in_(latest_first.offset(MAX_OF_A_KIND - 1)))
    )
    connection.execute(insert(credentials).values(digest=_digest(secret), owner=owner, **row))
    return NewApiToken(token=secret, **_shown(row))


def end_all(connection: Connection, owner: str) -> None:
    connection.execute(delete(credentials).where(credentials.c.owner == owner))


def _of(owner: str, kinds: Collection[Kind]) -> ColumnElement[bool]:
    return (credentials.c.owner == owner) & credentials.c.kind.in_(kinds)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _shown(row: dict[str, Any]) -> dict[str, Any]:
    return {
        "id": row["id"],
        "label": row["label"],
        "created": clock.day_of(row["created"]),
        "last_used": row["used"] and clock.day_of(row["used"]),
        "lapses": row["kind"] != "script",
    }
