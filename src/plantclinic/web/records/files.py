"""Importing, removing and exporting files of records. Each is a job."""

import secrets
from collections.abc import Mapping
from typing import Annotated

from fastapi import APIRouter, Form, Path, Response, UploadFile
from fastapi.responses import FileResponse
from pydantic import StringConstraints

from plantclinic.cases.columns import ROLES
from plantclinic.errors import InputError, NotFoundError
from plantclinic.results.jobs import ExportFormat, RecordExport
from plantclinic.web.access.people import Admin, Doctor, Person
from plantclinic.web.failures import fault_of
from plantclinic.web.jobs.reading import JobId, job_of
from plantclinic.web.jobs.submitting import submit
from plantclinic.web.jobs.uploads import upload_router
from plantclinic.web.records import actions
from plantclinic.web.records.exports import is_on_offer, path_of
from plantclinic.web.records.inputs import DateOrder
from plantclinic.web.refusals import ForbiddenError, status_of
from plantclinic.web.rendering import Screen, Shown
from plantclinic.web.site import Here, Site

router, uploads = APIRouter(prefix="/records"), upload_router()
Cells = Annotated[
    list[Annotated[str, StringConstraints(max_length=200)]], Form(max_length=50, default_factory=list)
]


@router.get("/files")
def record_files_page(site: Here, _: Doctor, screen: Shown) -> Response:
    return _page(site, screen, {})


@uploads.post("/records/files")
def record_import_form(
    site: Here,
    person: Admin,
    screen: Shown,
    heading: Cells,
    role: Cells,
    file: UploadFile | None = None,
    columns: UploadFile | None = None,
    date_order: Annotated[DateOrder, Form()] = None,
    encoding: Annotated[str, Form(max_length=40)] = "",
) -> Response:
    mapped = {name.strip(): field for name, field in zip(heading, role, strict=False) if name.strip()}
    options = {"date_order": date_order, "encoding": encoding.strip() or None}
    try:
        job = actions.start_import(site, person, file, columns=mapped, map_file=columns, **options)
    except InputError as error:
        return _page(site, screen, options | {"mapped": [*mapped.items()]}, error)
    return screen.redirect(f"/jobs/{job.id}")


@router.post("/files/{source_id}/remove")
def record_removal_form(
    site: Here, person: Admin, screen: Shown, source_id: Annotated[int, Path(ge=1, lt=2**63)]
) -> Response:
    source = next((each for each in site.clinic.cases.sources() if each.id == source_id), None)
    if source is None:
        raise NotFoundError("This file is not among the imported ones.")
    return screen.redirect(f"/jobs/{submit(site, person, 'records_remove', source.model_dump()).id}")


@router.post("/exports")
def record_export_form(
    site: Here,
    person: Doctor,
    screen: Shown,
    kind: Annotated[ExportFormat, Form(alias="format")],
    private: Annotated[bool, Form()] = False,
) -> Response:
    export = _allowed(RecordExport(token=secrets.token_hex(16), format=kind, private=private), person)
    return screen.redirect(f"/jobs/{submit(site, person, 'records_export', export.model_dump()).id}")


@router.get("/exports/{job_id}")
def record_export_file(site: Here, person: Doctor, job_id: JobId) -> Response:
    job = job_of(site, person, job_id)
    if isinstance(job.result, RecordExport):
        export = _allowed(job.result, person)
        if is_on_offer(file := path_of(export, site.database.home)):
            name = f"records-{job.day}.{export.format}"
            return FileResponse(file, filename=name, headers={"Cache-Control": "no-store"})
    raise NotFoundError("This export is not on offer, or no longer. Export the records again.")


def _allowed(export: RecordExport, person: Person) -> RecordExport:
    if export.private and not person.is_at_least("admin"):
        raise ForbiddenError("Only an admin may export farmers' details.")
    return export


def _page(
    site: Site, screen: Screen, typed: Mapping[str, object], error: InputError | None = None
) -> Response:
    return screen.render(
        "records/files.html",
        status=status_of(error) if error else 200,
        fault=error and fault_of(error),
        typed=typed,
        sources=site.clinic.cases.sources(),
        roles=ROLES,
    )
