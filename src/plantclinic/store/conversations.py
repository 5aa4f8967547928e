"""Each answer as it was shown, with what the next turn carries on from. Only its owner finds it."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, delete, func, insert, select

from plantclinic.errors import NotFoundError, StoreError
from plantclinic.results.answers import Answer, ConversationSummary
from plantclinic.store.database import Database
from plantclinic.store.tables import turns

SNAPSHOT_VERSION = 1


def save(
    database: Database,
    answer: Answer,
    thread: dict[str, Any],
    owner: str,
    day: date,
    after: int | None = None,
) -> bool:
    """With `after`, only if the conversation has just so many turns."""
    row = insert(turns).values(
        conversation=answer.conversation,
        owner=owner,
        day=day,
        snapshot_version=SNAPSHOT_VERSION,
        snapshot=answer.model_dump(mode="json"),
        thread=thread,
    )
    with database.writing() as connection:
        is_due = after is None or after == connection.scalar(_counting(answer.conversation, owner))
        if is_due:
            connection.execute(row)
    return is_due


def length(database: Database, conversation: str, owner: str) -> int:
    with database.reading() as connection:
        return connection.scalar(_counting(conversation, owner)) or 0


def latest(
    database: Database, owner: str, before: int | None, limit: int
) -> list[tuple[int, ConversationSummary]]:
    """Each after its key, by which the one that was last carried on comes first."""
    first, last = func.min(turns.c.sequence), func.max(turns.c.sequence)
    spans = select(first.label("first"), last.label("last"), func.count().label("turns"))
    spans = spans.where(turns.c.owner == owner).group_by(turns.c.conversation)
    spans = spans if before is None else spans.having(last < before)
    span, opening = spans.order_by(last.desc()).limit(limit).subquery(), turns.alias()
    query = (
        select(span.c.last, span.c.turns, turns.c.conversation, turns.c.day)
        .add_columns(opening.c.snapshot["question"].as_string())
        .join_from(span, turns, turns.c.sequence == span.c.last)
        .join(opening, opening.c.sequence == span.c.first)
    )
    with database.reading() as connection:
        return [
            (key, ConversationSummary(id=identity, question=question, turns=count, date=day))
            for key, count, identity, day, question in connection.execute(query.order_by(span.c.last.desc()))
        ]


def thread(database: Database, conversation: str, owner: str) -> dict[str, Any]:
    last = select(turns.c.snapshot_version, turns.c.thread).order_by(turns.c.sequence.desc()).limit(1)
    return dict(_rows(database, conversation, owner, last)[0].thread)


def answers(
    database: Database, conversation: str, owner: str, start: int = 0, limit: int | None = None
) -> list[Answer]:
    """The earliest first, from the place `start` on."""
    query = select(turns.c.snapshot_version, turns.c.snapshot).order_by(turns.c.sequence)
    rows = _rows(database, conversation, owner, query.offset(start).limit(limit))
    return [Answer.model_validate(row.snapshot) for row in rows]


def remove(database: Database, conversation: str, owner: str) -> None:
    with database.writing() as connection:
        if not connection.execute(delete(turns).where(_of(conversation, owner))).rowcount:
            raise _not_found(conversation)


def _rows(database: Database, conversation: str, owner: str, query: Any) -> Sequence[Any]:
    with database.reading() as connection:
        rows = connection.execute(query.where(_of(conversation, owner))).all()
    if not rows:
        raise _not_found(conversation)
    if any(row.snapshot_version > SNAPSHOT_VERSION for row in rows):
        raise StoreError(
            f"Conversation {conversation} was stored by a newer plantclinic. Upgrade to open it."
        )
    return rows


def _counting(conversation: str, owner: str) -> Any:
    return select(func.count()).where(_of(conversation, owner))


def _of(conversation: str, owner: str) -> ColumnElement[bool]:
    return (turns.c.conversation == conversation.strip().lower()) & (turns.c.owner == owner)


def _not_found(conversation: str) -> NotFoundError:
    return NotFoundError(f'No conversation has the id "{conversation}".')
