"""A job is acknowledged only when its files and its row are on disk."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from fastapi import UploadFile
from pydantic_core import to_jsonable_python

from plantclinic.results.jobs import Job
from plantclinic.store import jobs
from plantclinic.web.access.people import Person
from plantclinic.web.jobs import uploads
from plantclinic.web.refusals import TooManyError
from plantclinic.web.site import Site

MAX_UNFINISHED = 500


def submit(
    site: Site, person: Person, kind: str, options: Mapping[str, Any], files: Sequence[UploadFile] = ()
) -> Job:
    """The job gets `options` as JSON has them: a date as its text."""
    database, job_id = site.database, secrets.token_hex(6)
    if len(jobs.unfinished(database)) >= MAX_UNFINISHED:
        raise TooManyError(f"{MAX_UNFINISHED} jobs are waiting already.", retry_after=60)
    names = [uploads.file_name(each.filename) for each in files]
    try:
        uploads.keep(files, uploads.paths_of(database.home, job_id, names))
        job = jobs.add(
            database, job_id, person.name, kind, site.parts.today(), names, to_jsonable_python(options)
        )
    except BaseException:
        uploads.discard(database.home, job_id)
        raise
    site.job_waits.set()
    return job
