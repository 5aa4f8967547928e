"""Search, and an entity's page."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Response

from plantclinic.errors import InputError, NotFoundError
from plantclinic.knowledge.documents.stretches import Volume
from plantclinic.knowledge.graph.digests import Selection
from plantclinic.knowledge.graph.grouping import name_in
from plantclinic.knowledge.graph.suggesting import NoEntityError
from plantclinic.knowledge.retrieval.passages import may_hold_a_dose
from plantclinic.knowledge.retrieval.queries import MAX_QUERY
from plantclinic.results.documents import Kind
from plantclinic.results.search import FoundPassage, Hit, SearchResult
from plantclinic.web.access.people import Grower
from plantclinic.web.failures import fault_of
from plantclinic.web.knowledge import library, picture
from plantclinic.web.knowledge.library import EntityName, Filters, Short, region_or_none
from plantclinic.web.knowledge.reading import Block, Layout
from plantclinic.web.paging import Page, Paged, Window
from plantclinic.web.rendering import Shown
from plantclinic.web.site import Here, Site
from plantclinic.web.turns import IN_TURN

router = APIRouter(prefix="/knowledge")
_HITS, _MOST_HITS, _LATEST = 8, 40, 5


async def _region(screen: Shown, region: Annotated[str | None, Query(max_length=20)] = None) -> str | None:
    """A page that checks pesticides for it shows it, in a field that can change it."""
    if region is None:
        return screen.region
    screen.remember_region(chosen := region_or_none(region))
    return chosen


Region = Annotated[str | None, Depends(_region)]


@dataclass(frozen=True)
class Sought:
    q: Annotated[str, Query(max_length=MAX_QUERY)] = ""
    crop: Short = ""
    kind: Kind | Literal[""] = ""
    local: bool = False
    """Only documents that were added for the chosen country."""
    limit: Annotated[int, Query(ge=1, le=_MOST_HITS)] = _HITS


@router.get("")
def knowledge_page(
    site: Here, _: Grower, screen: Shown, region: Region, sought: Annotated[Sought, Depends()]
) -> Response:
    if sought.q.strip():
        return screen.redirect("/knowledge/search", **dict(screen.request.query_params))
    latest = library.listed(site, Filters(), Window(_LATEST, None)).items
    return screen.render("knowledge/home.html", sought=sought, region=region, latest=latest)


@router.get("/search", dependencies=IN_TURN)
def search_page(
    site: Here, _: Grower, screen: Shown, region: Region, sought: Annotated[Sought, Depends()]
) -> Response:
    if not sought.q.strip():
        return screen.redirect("/knowledge")
    filters = {"crop": sought.crop.strip(), "kind": sought.kind, "region": region if sought.local else None}
    shared: dict[str, Any] = {"sought": sought, "region": region}
    try:
        found = library.search(site, region, screen.language, query=sought.q, limit=sought.limit, **filters)
    except InputError as error:
        fault = fault_of(screen.worded(error))
        return screen.render("knowledge/search.html", status=422, found=None, fault=fault, **shared)
    return screen.render(
        "knowledge/search.html",
        found=found,
        may_hold_a_dose=may_hold_a_dose,
        named=_named(found),
        tables=[[_laid_out(site, hit, passage) for passage in hit.passages] for hit in found.hits],
        more=min(_MOST_HITS, 2 * sought.limit) if len(found.hits) == sought.limit < _MOST_HITS else None,
        **shared,
    )


@router.get("/entity")
def entity_page(
    site: Here, _: Grower, screen: Shown, name: EntityName, region: Region, window: Paged, part: Short = ""
) -> Response:
    selection = Selection(part, window.cursor or 0, window.limit) if part else Selection()
    try:
        digest = site.parts.reading_room.entity(name, selection, region, screen.language)
    except NoEntityError as error:
        return screen.render("knowledge/unknown.html", status=404, name=name, near=error.suggestions)
    end = selection.start + selection.limit
    has_more = part and any(end < group.total for group in digest.groups)
    return screen.render(
        "knowledge/entity.html",
        digest=digest,
        others=[(node, name_in(node, screen.language == "zh")) for node in digest.entity.others],
        part=part,
        page=Page[None](items=[], next=str(end) if has_more else None),
        picture=None if part else picture.picture_of(digest),
        sizes=picture,
        region=region,
    )


def _named(found: SearchResult) -> dict[str, tuple[str, str]]:
    """By what its page is found by: the words and the type of each entity that the query names."""
    return {
        each.written if each.nodes[1:] else each.nodes[0]: (each.written, each.type)
        for each in found.entities
    }


def _laid_out(site: Site, hit: Hit, passage: FoundPassage) -> list[Block] | None:
    """One with a table, which cannot be read as plain text."""
    if " | " not in passage.quote:
        return None
    try:
        with site.database.reading() as connection:
            volume = Volume(connection, hit.document.id)
            stretch = volume.stretch((passage.start, passage.end))
    except NotFoundError:
        return None
    return Layout(stretch).blocks() if volume.document.sha256 == hit.document.sha256 else None
