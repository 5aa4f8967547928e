"""Looking for past consultations and records."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from plantclinic.errors import InputError
from plantclinic.vocabulary.amounts import without_doses
from plantclinic.web.access.people import Doctor, Grower
from plantclinic.web.failures import fault_of
from plantclinic.web.paging import Paged
from plantclinic.web.records import actions
from plantclinic.web.records.charts import Charts
from plantclinic.web.records.inputs import Id, Region, Searched, SearchedHistory, Selected
from plantclinic.web.rendering import Screen, Shown
from plantclinic.web.site import Here, Site
from plantclinic.web.turns import IN_TURN

router = APIRouter()
Typed = Annotated[str, Query(max_length=200)]


@router.get("/records")
def history_page(
    site: Here, person: Grower, screen: Shown, search: SearchedHistory, window: Paged
) -> Response:
    return _found(
        site, screen, "history", lambda: actions.history(site, person, search, window), asked=search
    )


@router.get("/records/cases")
def cases_page(site: Here, _: Doctor, screen: Shown, search: Searched, window: Paged) -> Response:
    def find() -> object:
        return actions.cases(site, search, window), site.parts.casebook.count_records(search)

    return _found(site, screen, "cases", find, asked=search)


@router.get("/records/cases/{case_id}")
def case_page(site: Here, _: Doctor, screen: Shown, case_id: Id, region: Region = None) -> Response:
    casebook = site.parts.casebook
    checked = casebook.checked(case_id, region, screen.language, otherwise=screen.region)
    if region:
        screen.remember_region(checked.region)
    names = casebook.names(screen.language)
    return screen.render("records/case.html", checked=checked, names=names, regions=casebook.regions())


@router.get("/records/similar", dependencies=IN_TURN)
def similar_page(
    site: Here,
    _: Doctor,
    screen: Shown,
    symptoms: Annotated[str, Query(max_length=2000)] = "",
    crop: Typed = "",
    problem: Typed = "",
    district: Typed = "",
    region: Region = None,
) -> Response:
    typed = {"symptoms": symptoms, "crop": crop, "problem": problem, "district": district}
    given: dict[str, Any] = {name: text.strip() for name, text in typed.items() if text.strip()}
    screen.remember_region(region)

    def find() -> object:
        return given and site.clinic.cases.similar(**given, register=region or None, lang=screen.language)

    chosen, regions = screen.region if region is None and not given else region, site.parts.casebook.regions()
    values = {"typed": typed, "region": chosen, "regions": regions, "undosed": without_doses}
    return _found(site, screen, "similar", find, **values)


@router.get("/dashboard")
def dashboard_page(
    site: Here, _: Doctor, screen: Shown, selected: Selected, everything: bool = False, region: Region = None
) -> Response:
    casebook, chosen = site.parts.casebook, screen.region if region is None else region or None
    screen.remember_region(region)

    def find() -> object:
        board = casebook.dashboard(selected, everything=everything, region=chosen, lang=screen.language)
        return board, Charts(board)

    return _found(site, screen, "dashboard", find, asked=selected, region=chosen, regions=casebook.regions())


def _found(site: Site, screen: Screen, page: str, find: Callable[[], object], **values: object) -> Response:
    """A refused search keeps its form."""
    template, names = f"records/{page}.html", site.parts.casebook.names(screen.language)
    try:
        status, found, fault = 200, find(), None
    except InputError as error:
        status, found, fault = 422, None, fault_of(screen.worded(error))
    return screen.render(template, status=status, found=found, fault=fault, names=names, **values)
