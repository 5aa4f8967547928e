import datetime
from typing import Annotated

from fastapi import APIRouter, Form, Query, UploadFile

from plantclinic.errors import InputError
from plantclinic.knowledge.documents.stretches import LONGEST, USUAL, Volume
from plantclinic.knowledge.retrieval.queries import MAX_QUERY
from plantclinic.results.base import Language, Note, Result
from plantclinic.results.documents import Document, Kind
from plantclinic.results.graph import Entity
from plantclinic.results.history import Words
from plantclinic.results.jobs import Job
from plantclinic.results.search import SearchResult
from plantclinic.results.similar import ActiveCheck
from plantclinic.web.access.people import Admin, Grower
from plantclinic.web.discretion import without_path
from plantclinic.web.jobs.uploads import upload_router
from plantclinic.web.knowledge import library
from plantclinic.web.knowledge.library import (
    AnyKind,
    DocumentId,
    EntityName,
    Filtered,
    Offset,
    region_or_none,
)
from plantclinic.web.paging import Page, Paged
from plantclinic.web.site import Here
from plantclinic.web.turns import IN_TURN

router = APIRouter(tags=["knowledge"])
uploads = upload_router()
CheckedFor = Annotated[Words, Query(description="The country that pesticides are checked for.")]


class Excerpt(Result):
    """`text` is that of the document from `start` to `end`. A dose in it is a quotation, and no advice."""

    document: Document
    text: str
    start: int
    end: int
    length: int
    """Of the whole text."""
    page_starts: list[tuple[int, int]]
    """The offset and the number of each page that it touches."""
    pesticides: list[ActiveCheck]
    warnings: list[Note]


@router.get("/search", dependencies=IN_TURN)
def search_documents(
    site: Here,
    _: Grower,
    q: Annotated[str, Query(min_length=1, max_length=MAX_QUERY)],
    crop: Words = None,
    kind: AnyKind = None,
    region: Annotated[Words, Query(description="Only documents added for it.")] = None,
    register: CheckedFor = None,
    limit: Annotated[int, Query(ge=1, le=50)] = 5,
    passages: Annotated[int, Query(ge=1, le=10)] = 2,
    lang: Language | None = None,
) -> SearchResult:
    """The documents that best fit, each with its best passages."""
    given = {"crop": crop, "kind": kind, "region": region, "limit": limit, "passages": passages}
    return library.search(site, region_or_none(register or region), lang, query=q, **given)


@router.get("/entities", dependencies=IN_TURN)
def get_entity(site: Here, _: Grower, name: EntityName, region: CheckedFor = None) -> Entity:
    """An entity, by any of its names or by its id, with its relations and their quotes."""
    return site.clinic.knowledge.show(name, region=region_or_none(region))


@router.get("/documents")
def list_documents(site: Here, _: Grower, filters: Filtered, window: Paged) -> Page[Document]:
    """The latest first."""
    return library.listed(site, filters, window)


@router.get("/documents/{document_id}")
def read_document(
    site: Here,
    _: Grower,
    document_id: DocumentId,
    start: Offset = None,
    end: Offset = None,
    region: CheckedFor = None,
    lang: Language = "en",
) -> Excerpt:
    """Its text from `start`: to `end`, or else some pages of it. Offsets count characters."""
    start = start or 0
    if end is not None and not start <= end <= start + LONGEST:
        raise InputError(f"end: give one from `start` to {LONGEST:,} characters after it.")
    with site.database.reading() as connection:
        volume = Volume(connection, document_id)
        end = volume.end_after(start + USUAL) if end is None else min(end, volume.length)
        start = min(start, end)
        stretch, pages = volume.stretch((start, end)), volume.page_starts
    return Excerpt(
        document=without_path(volume.document),
        text=stretch.text(start, end),
        start=start,
        end=end,
        length=volume.length,
        page_starts=[each for each in pages if each[0] <= start][-1:]
        + [each for each in pages if start < each[0] < end],
        **site.parts.reading_room.check(stretch, region_or_none(region), lang)._asdict(),
    )


@router.delete("/documents/{document_id}", status_code=204)
def remove_document(site: Here, _: Admin, document_id: DocumentId, whole_file: bool = False) -> None:
    """Remove it, or with `whole_file` every fact sheet of its table."""
    library.remove(site, document_id, whole_file)


@uploads.post("/documents", status_code=202, tags=["knowledge"])
def upload_documents(
    site: Here,
    person: Admin,
    files: list[UploadFile],
    name: Annotated[
        str | None, Form(max_length=200, description="Of one file, where the client cannot set it.")
    ] = None,
    kind: Annotated[Kind, Form()] = "reference",
    region: Annotated[str | None, Form(max_length=200)] = None,
    title: Annotated[str | None, Form(max_length=500)] = None,
    date: Annotated[datetime.date | None, Form()] = None,
    url: Annotated[
        str | None, Form(max_length=2000, description="Where it is published. It is never fetched.")
    ] = None,
    encoding: Annotated[str | None, Form(max_length=40)] = None,
) -> Job:
    """Add files, as a job. A file replaces the earlier upload of its name."""
    for each in files if name else ():
        each.filename = name
    said = {"kind": kind, "region": region, "title": title, "url": url, "encoding": encoding}
    return library.upload(site, person, files, date, **said)
