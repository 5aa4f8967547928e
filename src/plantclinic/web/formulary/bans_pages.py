"""A region's bans, and the clinic's own blocks."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Response

from plantclinic.clinic.parts import checked_region
from plantclinic.errors import InputError
from plantclinic.formulary.bans import notes, stored
from plantclinic.formulary.bans.book import BanBook
from plantclinic.web.access.people import Admin, Grower
from plantclinic.web.failures import fault_of
from plantclinic.web.formulary.inputs import BlockRequest, Typed, from_form
from plantclinic.web.paging import Paged, Window
from plantclinic.web.refusals import status_of
from plantclinic.web.rendering import Screen, Shown
from plantclinic.web.site import Here, Site
from plantclinic.web.turns import IN_TURN
from plantclinic.wording import Wording

router = APIRouter(prefix="/formulary")
Field = Annotated[Typed, Form()]
_BANS_ON_A_PAGE = 100


@router.get("/bans")
def bans_page(site: Here, _: Grower, screen: Shown, window: Paged, region: Typed = "") -> Response:
    code = checked_region(region) if region else None
    with site.database.reading() as connection:
        book, listed = (
            BanBook.open(connection, code, site.parts.vocabulary),
            stored.regions_with_lists(connection),
        )
    regions = sorted({*listed, *site.parts.browser.holdings(), *filter(None, [code])})
    bans = sorted(
        (ban for each in book.lists if each.region for ban in each.bans), key=lambda ban: ban.active
    )
    page = Window(_BANS_ON_A_PAGE, window.cursor).of(bans)
    warnings = notes.of_lists(book, site.parts.today(), Wording(screen.language))
    shown: dict[str, Any] = {"region": code, "regions": regions, "book": book, "warnings": warnings}
    return screen.render("formulary/bans.html", page=page, words=notes, **shown)


@router.post("/bans/remove")
def remove_list_form(site: Here, _: Admin, screen: Shown, region: Field = "", source: Field = "") -> Response:
    site.clinic.remove_ban_list(source, region=region)
    return screen.redirect("/formulary/bans", region=region)


@router.get("/blocks")
def blocks_page(site: Here, _: Grower, screen: Shown, name: Typed = "") -> Response:
    return _blocks(site, screen, typed={"name": name})


@router.post("/blocks", dependencies=IN_TURN)
def block_form(site: Here, _: Admin, screen: Shown, name: Field = "", reason: Field = "") -> Response:
    typed = {"name": name, "reason": reason}
    try:
        request = from_form(BlockRequest, typed)
        return _blocks(site, screen, done=site.clinic.block(request.name, reason=request.reason))
    except InputError as error:
        return _blocks(site, screen, status=status_of(error), typed=typed, fault=fault_of(error))


@router.post("/blocks/remove")
def unblock_form(site: Here, _: Admin, screen: Shown, name: Field = "") -> Response:
    site.clinic.unblock(name)
    return screen.redirect("/formulary/blocks")


def _blocks(site: Site, screen: Screen, **shown: Any) -> Response:
    values: dict[str, Any] = {"typed": {}, "fault": None, "done": None} | shown
    return screen.render("formulary/blocks.html", blocks=site.clinic.blocks(), **values)
