"""Building drafts, and deciding on each beside its quotes."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Response

from plantclinic.clinic.entries import dossier_of, obstacle
from plantclinic.clinic.parts import checked_region
from plantclinic.errors import InputError, NotFoundError
from plantclinic.formulary.restating import plain_number
from plantclinic.results.options import Decision
from plantclinic.store import documents
from plantclinic.web.access.people import Doctor
from plantclinic.web.failures import fault_of
from plantclinic.web.formulary import actions, showing
from plantclinic.web.formulary.inputs import BuildRequest, EntryId, ReviewRequest, Typed, from_form
from plantclinic.web.jobs.submitting import submit
from plantclinic.web.paging import DEFAULT_LIMIT, Paged, Window
from plantclinic.web.refusals import ConflictError, status_of
from plantclinic.web.rendering import Screen, Shown
from plantclinic.web.site import Here, Site
from plantclinic.wording import Wording

router = APIRouter(prefix="/formulary")
Field = Annotated[Typed, Form()]


@router.get("/build")
def build_page(
    site: Here, _: Doctor, screen: Shown, region: Typed = "", crop: Typed = "", problem: Typed = ""
) -> Response:
    typed = {"region": region or screen.region, "crop": crop, "problem": problem}
    return _build(site, screen, typed=typed, fault=None)


@router.post("/build")
def build_form(
    site: Here, person: Doctor, screen: Shown, region: Field = "", crop: Field = "", problem: Field = ""
) -> Response:
    typed = {"region": region, "crop": crop, "problem": problem}
    try:
        request = from_form(BuildRequest, typed | {"lang": screen.language})
    except InputError as error:
        return _build(site, screen, status=422, typed=typed, fault=fault_of(error))
    return screen.redirect(f"/jobs/{submit(site, person, 'formulary_build', dict(request)).id}")


@router.get("/entries/{entry}")
def entry_page(site: Here, _: Doctor, screen: Shown, entry: EntryId) -> Response:
    return _entry(site, screen, entry, typed={}, fault=None)


@router.post("/entries/{entry}")
def review_form(
    site: Here,
    person: Doctor,
    screen: Shown,
    entry: EntryId,
    action: Annotated[Decision, Form()],
    seen: Field = "",
    by: Field = "",
    note: Field = "",
) -> Response:
    typed = {"action": action, "by": by, "note": note}
    try:
        actions.review(site, person, entry, from_form(ReviewRequest, typed), seen)
    except NotFoundError:
        raise
    except (InputError, ConflictError) as error:
        return _entry(site, screen, entry, status=status_of(error), typed=typed, fault=fault_of(error))
    return screen.redirect(f"/formulary/entries/{entry}")


@router.get("/log")
def log_page(site: Here, _: Doctor, screen: Shown, window: Paged, region: Typed = "") -> Response:
    page = actions.review_log(site, window, checked_region(region) if region else None)
    return screen.render("formulary/log.html", page=page)


def _build(site: Site, screen: Screen, **shown: Any) -> Response:
    with site.database.reading() as connection:
        regions = documents.regions(connection)
    return screen.render("formulary/build.html", regions=regions, **shown)


def _entry(site: Site, screen: Screen, entry: str, **shown: Any) -> Response:
    wording, browser = Wording(screen.language), site.parts.browser
    dossier = dossier_of(site.parts, entry, wording)
    use, compared = dossier.use, showing.comparisons(dossier, wording)
    return screen.render(
        "formulary/entry.html",
        dossier=dossier,
        compared=compared,
        others=showing.other_words(dossier, compared),
        obstacle=obstacle(use),
        age=browser.age_of(use.register),
        plain=plain_number,
        history=actions.review_log(site, Window(DEFAULT_LIMIT, None), entry=use.entry).items,
        following=browser.next_draft(use.register.region, entry.lower()),
        **shown,
    )
