"""Jobs. Only the holder of a kind's lock changes those of that kind, so each is claimed once."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from sqlalchemy import insert, select, update

from plantclinic.errors import NotFoundError
from plantclinic.results.jobs import Job
from plantclinic.store.database import Database
from plantclinic.store.tables import jobs

_IS_OPEN = jobs.c.state.in_(("queued", "running"))


def add(
    database: Database,
    job_id: str,
    owner: str,
    kind: str,
    day: date,
    files: Sequence[str],
    options: Mapping[str, Any],
) -> Job:
    fresh = {"state": "queued", "attempts": 0, "done": 0, "total": 0}
    row = insert(jobs).values(
        id=job_id, owner=owner, kind=kind, day=day, files=list(files), options=dict(options), **fresh
    )
    with database.writing() as connection:
        return Job.model_validate(connection.execute(row.returning(jobs)).one()._asdict())


def change(database: Database, job_id: str, **values: Any) -> None:
    with database.writing() as connection:
        connection.execute(update(jobs).where(jobs.c.id == job_id).values(**values))


def load(database: Database, job_id: str, owner: str | None) -> Job:
    with database.reading() as connection:
        row = connection.execute(select(jobs).where(jobs.c.id == job_id)).first()
    if row is None or owner not in (None, row.owner):
        raise NotFoundError(f'No job has the id "{job_id}".')
    return Job.model_validate(row._asdict())


def latest(database: Database, owner: str | None, before: int | None, limit: int) -> list[tuple[int, Job]]:
    """Each after its place in the order, and without its result, which can be long."""
    query = select(*(column for column in jobs.c if column.name not in ("result", "options")))
    if owner is not None:
        query = query.where(jobs.c.owner == owner)
    if before is not None:
        query = query.where(jobs.c.sequence < before)
    with database.reading() as connection:
        rows = connection.execute(query.order_by(jobs.c.sequence.desc()).limit(limit))
        return [(row.sequence, Job.model_validate(row._asdict() | {"result": None})) for row in rows]


def unfinished(database: Database) -> dict[str, str]:
    """The kind of each by its id, the oldest first."""
    query = select(jobs.c.id, jobs.c.kind).where(_IS_OPEN).order_by(jobs.c.sequence)
    with database.reading() as connection:
        return {row.id: row.kind for row in connection.execute(query)}


def ended(database: Database, job_ids: Sequence[str]) -> list[str]:
    with database.reading() as connection:
        return [*connection.scalars(select(jobs.c.id).where(~_IS_OPEN, jobs.c.id.in_(job_ids)))]


def next_of(database: Database, kind: str) -> tuple[Job, dict[str, Any]] | None:
    """With its options. To the holder of the lock, one that is running has lost its process."""
    query = select(jobs).where(_IS_OPEN, jobs.c.kind == kind).order_by(jobs.c.sequence).limit(1)
    with database.reading() as connection:
        row = connection.execute(query).first()
    return None if row is None else (Job.model_validate(row._asdict()), row.options)
