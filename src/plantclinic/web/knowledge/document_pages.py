"""The list of documents, the reader, uploads and removal."""

import datetime
from dataclasses import asdict, dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Query, Response, UploadFile

from plantclinic.errors import InputError
from plantclinic.knowledge.documents.stretches import LONGEST, Volume
from plantclinic.readers.documents.formats import SUFFIXES
from plantclinic.results.documents import Span
from plantclinic.store import documents
from plantclinic.web.access.people import Admin, Grower
from plantclinic.web.discretion import without_path
from plantclinic.web.failures import Fault, fault_of
from plantclinic.web.jobs.uploads import MAX_FILES, MAX_UPLOAD_BYTES, upload_router
from plantclinic.web.knowledge import library
from plantclinic.web.knowledge.library import DocumentId, Filtered, Offset
from plantclinic.web.knowledge.pages import Region
from plantclinic.web.knowledge.reading import Layout
from plantclinic.web.paging import Paged
from plantclinic.web.passages import seal_of
from plantclinic.web.rendering import Screen, Shown
from plantclinic.web.site import Here

router = APIRouter(prefix="/documents")
uploads = upload_router()
_MOST_HEADINGS = 400


@dataclass(frozen=True)
class Place:
    """A passage to mark, from `start` to `end`; or a `page`; or the offset to read on from."""

    start: Offset = None
    end: Offset = None
    seal: Annotated[int | None, Query(ge=0, le=2**32)] = None
    page: Offset = None
    at: Offset = None

    def passage(self, volume: Volume) -> Span | None:
        """None also where the document has changed, and has other words there."""
        if self.start is None or self.end is None or not self.start < self.end <= volume.length:
            return None
        is_checked = self.seal is not None and self.end - self.start <= LONGEST
        is_stale = is_checked and seal_of(volume.text((self.start, self.end))) != self.seal
        return None if is_stale else (self.start, self.end)

    def span(self, volume: Volume, passage: Span | None) -> Span:
        if self.page is not None:
            return volume.onward(volume.start_of_page(self.page))
        return volume.around(*passage) if passage and self.at is None else volume.onward(self.at or 0)


@dataclass(frozen=True)
class Said:
    kind: Annotated[str, Form(max_length=20)] = "reference"
    region: Annotated[str, Form(max_length=20)] = ""
    title: Annotated[str, Form(max_length=500)] = ""
    date: Annotated[datetime.date | None, Form()] = None
    url: Annotated[str, Form(max_length=2000)] = ""
    encoding: Annotated[str, Form(max_length=40)] = ""


@router.get("")
def documents_page(
    site: Here,
    _: Grower,
    screen: Shown,
    filters: Filtered,
    window: Paged,
    removed: Offset = None,
) -> Response:
    page = library.listed(site, filters, window)
    return screen.render("knowledge/documents.html", page=page, filters=filters, removed=removed)


@router.get("/upload")
def upload_page(_: Admin, screen: Shown) -> Response:
    return _upload_form(screen, Said())


@uploads.post("/documents/upload")
def upload_from_page(
    site: Here,
    person: Admin,
    screen: Shown,
    said: Annotated[Said, Depends()],
    files: list[UploadFile] | None = None,
) -> Response:
    try:
        job = library.upload(site, person, files or [], **asdict(said))
    except InputError as error:
        return _upload_form(screen, said, fault_of(error))
    return screen.redirect(f"/jobs/{job.id}")


@router.get("/{document_id}")
def document_page(
    site: Here,
    person: Grower,
    screen: Shown,
    document_id: DocumentId,
    place: Annotated[Place, Depends()],
    region: Region,
) -> Response:
    with site.database.reading() as connection:
        volume = Volume(connection, document_id)
        passage = place.passage(volume)
        stretch = volume.stretch(place.span(volume, passage))
        (start, end), pages = stretch.span, volume.page_starts
        is_counted = person.is_at_least("admin") and volume.document.row is not None
        values: dict[str, Any] = {
            "previous": volume.start_before(start) if start else None,
            "next": end if end < volume.length else None,
            "siblings": documents.count_from(connection, volume.document.origin) if is_counted else 1,
        }
    return screen.render(
        "knowledge/document.html",
        document=without_path(volume.document),
        blocks=Layout(stretch, pages, passage or (0, 0)).blocks(),
        within=stretch.sections[0].headings if stretch.sections and stretch.sections[0].start < start else [],
        page=place.page
        or max((number for at, number in pages if at <= (passage or stretch.span)[0]), default=1),
        is_stale=passage is None and place.seal is not None,
        checked=site.parts.reading_room.check(stretch, region, screen.language),
        region=region,
        **values,
    )


@router.get("/{document_id}/contents")
def contents_page(site: Here, _: Grower, screen: Shown, document_id: DocumentId) -> Response:
    """As many levels of headings as make a list that can be scanned."""
    with site.database.reading() as connection:
        volume = Volume(connection, document_id)
        headed = [each for each in volume.sections() if each.headings and each.body > each.start]
    depths = sorted(len(each.headings) for each in headed)
    too_deep = max(depths[_MOST_HEADINGS], depths[0] + 1) if depths[_MOST_HEADINGS:] else None
    shown = [each for each in headed if too_deep is None or len(each.headings) < too_deep]
    return screen.render("knowledge/contents.html", document=without_path(volume.document), sections=shown)


@router.post("/{document_id}/remove")
def remove_from_page(
    site: Here, _: Admin, screen: Shown, document_id: DocumentId, whole_file: Annotated[bool, Form()] = False
) -> Response:
    return screen.redirect("/documents", removed=len(library.remove(site, document_id, whole_file)))


def _upload_form(screen: Screen, said: Said, fault: Fault | None = None) -> Response:
    return screen.render(
        "knowledge/upload.html",
        status=422 if fault else 200,
        said=said,
        fault=fault,
        suffixes=sorted({*SUFFIXES, ".gz"}),
        limits={"files": MAX_FILES, "megabytes": MAX_UPLOAD_BYTES // 10**6},
    )
