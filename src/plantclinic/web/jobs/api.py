from fastapi import APIRouter

from plantclinic.results.jobs import Job
from plantclinic.web.access.people import Doctor
from plantclinic.web.jobs.reading import JobId, job_of, jobs_of
from plantclinic.web.paging import Page, Paged
from plantclinic.web.site import Here

router = APIRouter(prefix="/jobs", tags=["jobs"])


@router.get("")
def list_jobs(site: Here, person: Doctor, window: Paged) -> Page[Job]:
    """The latest first, without their results."""
    return jobs_of(site, person, window)


@router.get("/{job_id}")
def get_job(site: Here, person: Doctor, job_id: JobId) -> Job:
    """How far a job is, and at last its result or its error."""
    return job_of(site, person, job_id)
