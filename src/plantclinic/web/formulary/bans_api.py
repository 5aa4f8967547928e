"""Lists of bans, and the clinic's own blocks."""

from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, Form, UploadFile

from plantclinic.results.bans import BanList, Block, Blocking
from plantclinic.results.jobs import Job
from plantclinic.results.registers import Ban
from plantclinic.web.access.people import Admin, Grower
from plantclinic.web.formulary import actions
from plantclinic.web.formulary.inputs import BanListOptions, BlockRequest, Name, Region, Words
from plantclinic.web.jobs.uploads import upload_router
from plantclinic.web.paging import Page, Paged
from plantclinic.web.site import Here
from plantclinic.web.turns import IN_TURN

router, uploads = APIRouter(tags=["bans"]), upload_router()


@router.get("/bans")
def list_bans(site: Here, _: Grower, window: Paged, region: Region) -> Page[Ban]:
    """Those of the region's own lists, by active. With none, its bans are unchecked."""
    return window.of(site.clinic.bans(region))


@router.get("/ban-lists")
def list_ban_lists(site: Here, _: Grower, window: Paged, region: Region | None = None) -> Page[BanList]:
    """The lists in force with their sources, then the conventions."""
    return window.of(site.clinic.ban_lists(region))


@uploads.post("/ban-lists", status_code=202, tags=["bans"])
def import_ban_list(
    site: Here,
    person: Admin,
    file: UploadFile,
    region: Annotated[Region, Form()],
    source: Annotated[Words, Form()],
    as_of: Annotated[date, Form()],
    date_order: Annotated[Literal["dmy", "mdy"] | None, Form()] = None,
    encoding: Annotated[Name | None, Form()] = None,
) -> Job:
    """Put a list in force, in place of that source's last. The job's result is a `BanImport`."""
    options = BanListOptions(
        region=region, source=source, as_of=as_of, date_order=date_order, encoding=encoding
    )
    return actions.import_bans(site, person, options, file)


@router.delete("/ban-lists", status_code=204)
def remove_ban_list(site: Here, _: Admin, region: Region, source: Words) -> None:
    """Lift the bans of an imported list."""
    site.clinic.remove_ban_list(source, region=region)


@router.get("/blocks")
def list_blocks(site: Here, _: Grower, window: Paged) -> Page[Block]:
    """What the clinic stops in every region."""
    return window.of(site.clinic.blocks())


@router.post("/blocks", status_code=201, dependencies=IN_TURN)
def add_block(site: Here, _: Admin, request: BlockRequest) -> Blocking:
    """Stop a pesticide at once. The result says how many uses that stops."""
    return site.clinic.block(request.name, reason=request.reason)


@router.delete("/blocks", status_code=204)
def remove_block(site: Here, _: Admin, name: Words) -> None:
    """Lift a block."""
    site.clinic.unblock(name)
