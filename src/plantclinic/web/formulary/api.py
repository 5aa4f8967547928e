"""Registers, their uses, and the review of entries."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, File, Form, Query, UploadFile

from plantclinic.clinic.browsing import Age, Search, State
from plantclinic.results.base import Language, Note
from plantclinic.results.formulary import Review
from plantclinic.results.jobs import Job
from plantclinic.results.options import ListedUse
from plantclinic.results.registers import RegisterInfo
from plantclinic.web.access.people import Admin, Doctor, Grower, Person
from plantclinic.web.formulary import actions
from plantclinic.web.formulary.inputs import (
    BuildRequest,
    EntryId,
    Name,
    Region,
    RegisterOptions,
    ReviewRequest,
)
from plantclinic.web.jobs.submitting import submit
from plantclinic.web.jobs.uploads import upload_router
from plantclinic.web.paging import Page, Paged, Window
from plantclinic.web.site import Here, Site

router, uploads = APIRouter(tags=["formulary"]), upload_router()


class RegisterInForce(RegisterInfo):
    age: Age
    """`old` after six months. One that is `too_old` prescribes only with `accept_old_register`."""


class UsePage(Page[ListedUse]):
    total: int
    warnings: list[Note]


@router.get("/registers")
def list_registers(site: Here, _: Grower, window: Paged) -> Page[RegisterInForce]:
    """The registers in force, in every region."""
    held = (each for holding in site.parts.browser.holdings().values() for each in holding.registers)
    return window.of([RegisterInForce(**dict(info), age=age) for info, age in held])


@uploads.post("/registers", status_code=202, tags=["formulary"])
def import_register(
    site: Here,
    person: Admin,
    file: UploadFile,
    region: Annotated[Region, Form()],
    source: Annotated[Name | None, Form()] = None,
    as_of: Annotated[date | None, Form()] = None,
    columns: Annotated[UploadFile | None, File(description="A column map.")] = None,
) -> Job:
    """Put an E-Phy export, a table or a PDF in force. The job's result is an `ImportReport`."""
    options = RegisterOptions(region=region, source=source, as_of=as_of)
    return actions.import_register(site, person, options, file, columns)


@router.post("/registers/{region}/update", status_code=202)
def update_register(site: Here, person: Admin, region: Region) -> Job:
    """Download France's current export from the configured address, and import it."""
    return actions.update_register(site, person, region)


@router.get("/uses")
def list_uses(
    site: Here,
    person: Grower,
    window: Paged,
    region: Region,
    crop: Name | None = None,
    problem: Name | None = None,
    q: Annotated[Name | None, Query(description="A product, an active, or a registration number.")] = None,
    lang: Language = "en",
) -> UsePage:
    """No prescription: no case is checked. One that is `withheld` must not be applied."""
    return _uses(site, person, Search(region, crop, problem, q), window, lang)


@router.get("/entries")
def list_entries(
    site: Here,
    person: Doctor,
    window: Paged,
    region: Region,
    review: State = "draft",
    crop: Name | None = None,
    problem: Name | None = None,
    lang: Language = "en",
) -> UsePage:
    """What waits for review, or was approved or withdrawn."""
    return _uses(site, person, Search(region, crop, problem, review=review), window, lang)


@router.post("/entries", status_code=202)
def build_entries(site: Here, person: Doctor, request: BuildRequest) -> Job:
    """Take drafts from the region's documents. The job's result is a `FormularyBuild`."""
    return submit(site, person, "formulary_build", dict(request))


@router.get("/entries/{entry}")
def get_entry(site: Here, _: Doctor, entry: EntryId, lang: Language = "en") -> ListedUse:
    """One entry, with its quotes in `sources`."""
    return site.clinic.formulary.entry(entry, lang=lang)


@router.post("/entries/{entry}/reviews", status_code=201)
def review_entry(site: Here, person: Doctor, entry: EntryId, request: ReviewRequest) -> Review:
    """Approve or withdraw an entry. Its id stands for its words, and ends when one of them changes."""
    return actions.review(site, person, entry, request)


@router.get("/reviews")
def list_reviews(site: Here, _: Doctor, window: Paged, region: Region | None = None) -> Page[Review]:
    """Every approval and withdrawal, the latest first."""
    return actions.review_log(site, window, region)


def _uses(site: Site, person: Person, search: Search, window: Window, language: Language) -> UsePage:
    listed, page = actions.listing(site, person, search, window, language)
    uses = [each.use for each in page.items]
    return UsePage(items=uses, next=page.next, total=listed.total, warnings=listed.warnings)
