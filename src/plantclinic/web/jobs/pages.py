from fastapi import APIRouter, Response

from plantclinic.web.access.people import Doctor
from plantclinic.web.jobs.reading import JobId, job_of, jobs_of
from plantclinic.web.paging import Paged
from plantclinic.web.rendering import Shown
from plantclinic.web.site import Here

router = APIRouter(prefix="/jobs")


@router.get("")
def jobs_page(site: Here, person: Doctor, screen: Shown, window: Paged) -> Response:
    return screen.render("jobs/list.html", page=jobs_of(site, person, window))


@router.get("/{job_id}")
def job_page(site: Here, person: Doctor, screen: Shown, job_id: JobId) -> Response:
    return screen.render("jobs/job.html", job=job_of(site, person, job_id))
