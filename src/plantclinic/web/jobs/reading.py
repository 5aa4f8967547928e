"""A doctor sees their own jobs, and an admin everyone's."""

from typing import Annotated

from fastapi import Path

from plantclinic.results.jobs import Job
from plantclinic.store import jobs
from plantclinic.web.access.people import Person
from plantclinic.web.paging import Page, Window
from plantclinic.web.site import Site

JobId = Annotated[str, Path(pattern=r"^[0-9a-f]{1,32}$")]


def job_of(site: Site, person: Person, job_id: str) -> Job:
    return jobs.load(site.database, job_id, _owner(person))


def jobs_of(site: Site, person: Person, window: Window) -> Page[Job]:
    return window.keyed(jobs.latest(site.database, _owner(person), window.cursor, window.limit + 1))


def _owner(person: Person) -> str | None:
    return None if person.is_at_least("admin") else person.name
