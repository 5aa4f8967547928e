"""Putting a register or a list of bans in force."""

from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile

from plantclinic.errors import InputError
from plantclinic.formulary.ephy.importer import REGION
from plantclinic.web.access.people import Admin
from plantclinic.web.failures import fault_of
from plantclinic.web.formulary import actions
from plantclinic.web.formulary.inputs import BanListOptions, RegisterOptions, Typed, from_form
from plantclinic.web.jobs.uploads import upload_router
from plantclinic.web.rendering import Shown
from plantclinic.web.site import Here

router, uploads = APIRouter(), upload_router()
Field = Annotated[Typed, Form()]


@router.get("/formulary/import")
def import_page(_: Admin, screen: Shown, region: Typed = "", source: Typed = "") -> Response:
    return screen.render("formulary/import.html", typed={"region": region, "source": source}, fault=None)


@uploads.post("/formulary/import")
def import_form(
    site: Here,
    person: Admin,
    screen: Shown,
    file: UploadFile | None = None,
    columns: UploadFile | None = None,
    region: Field = "",
    source: Field = "",
    as_of: Field = "",
) -> Response:
    typed = {"region": region, "source": source, "as_of": as_of}
    try:
        job = actions.import_register(site, person, from_form(RegisterOptions, typed), file, columns)
    except InputError as error:
        return screen.render("formulary/import.html", status=422, typed=typed, fault=fault_of(error))
    return screen.redirect(f"/jobs/{job.id}")


@router.post("/formulary/update")
def update_form(site: Here, person: Admin, screen: Shown) -> Response:
    return screen.redirect(f"/jobs/{actions.update_register(site, person, REGION).id}")


@router.get("/formulary/bans/import")
def ban_import_page(_: Admin, screen: Shown, region: Typed = "") -> Response:
    return screen.render("formulary/ban_import.html", typed={"region": region}, fault=None)


@uploads.post("/formulary/bans/import")
def ban_import_form(
    site: Here,
    person: Admin,
    screen: Shown,
    file: UploadFile | None = None,
    region: Field = "",
    source: Field = "",
    as_of: Field = "",
    date_order: Field = "",
    encoding: Field = "",
) -> Response:
    typed = {
        "region": region,
        "source": source,
        "as_of": as_of,
        "date_order": date_order,
        "encoding": encoding,
    }
    try:
        job = actions.import_bans(site, person, from_form(BanListOptions, typed), file)
    except InputError as error:
        return screen.render("formulary/ban_import.html", status=422, typed=typed, fault=fault_of(error))
    return screen.redirect(f"/jobs/{job.id}")
