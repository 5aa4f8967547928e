"""The registers in force, and their uses."""

from typing import Annotated, Any

from fastapi import APIRouter, Path, Response

from plantclinic.clinic.browsing import Search, State
from plantclinic.clinic.entries import obstacle
from plantclinic.errors import InputError
from plantclinic.web.access.people import Doctor, Grower, Person
from plantclinic.web.failures import fault_of
from plantclinic.web.formulary import actions, showing
from plantclinic.web.formulary.inputs import Typed, Wanted, from_form
from plantclinic.web.paging import Paged, Window
from plantclinic.web.refusals import status_of
from plantclinic.web.rendering import Screen, Shown
from plantclinic.web.site import Here, Site

router = APIRouter(prefix="/formulary")
_HELPERS: dict[str, Any] = {"key_lines": showing.key_lines, "obstacle": obstacle}


@router.get("")
def formulary_page(
    site: Here,
    person: Grower,
    screen: Shown,
    window: Paged,
    region: Typed = "",
    crop: Typed = "",
    problem: Typed = "",
    name: Typed = "",
) -> Response:
    typed = {"region": region.upper(), "crop": crop, "problem": problem, "name": name}
    return _listing("formulary/browse.html", site, person, screen, window, typed)


@router.get("/drafts")
def drafts_page(
    site: Here,
    person: Doctor,
    screen: Shown,
    window: Paged,
    region: Typed = "",
    crop: Typed = "",
    problem: Typed = "",
    name: Typed = "",
    review: State = "draft",
) -> Response:
    waiting = (code for code, holding in site.parts.browser.holdings().items() if holding.drafts)
    typed = {"region": region.upper() or next(waiting, ""), "crop": crop, "problem": problem, "name": name}
    return _listing("formulary/drafts.html", site, person, screen, window, typed, review)


@router.get("/uses/{ref}")
def use_page(
    site: Here,
    person: Grower,
    screen: Shown,
    ref: Annotated[str, Path(pattern=r"^[0-9a-f-]{1,60}$")],
    region: Typed = "",
    crop: Typed = "",
    problem: Typed = "",
    bare: bool = False,
) -> Response:
    wanted = from_form(Wanted, {"region": region, "crop": crop, "problem": problem})
    found = actions.as_seen_by(person, site.parts.browser.one(Search(**dict(wanted)), ref, screen.language))
    return screen.render("formulary/card.html" if bare else "formulary/use.html", found=found, wanted=wanted)


def _listing(
    template: str,
    site: Site,
    person: Person,
    screen: Screen,
    window: Window,
    typed: dict[str, str],
    review: State | None = None,
) -> Response:
    shown: dict[str, Any] = {"listed": None, "fault": None, "start": window.cursor or 0}
    try:
        if typed["region"]:
            search = Search(**dict(from_form(Wanted, typed)), review=review)
            shown["listed"], shown["page"] = actions.listing(site, person, search, window, screen.language)
    except InputError as error:
        shown |= {"fault": fault_of(screen.worded(error)), "status": status_of(error)}
    holdings = site.parts.browser.holdings()
    return screen.render(template, typed=typed, review=review, holdings=holdings, **shown, **_HELPERS)
