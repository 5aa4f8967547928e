"""What the pages and the API both ask of the clinic's documents."""

import datetime
from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from fastapi import Path, Query, UploadFile
from pydantic import BaseModel, Field

from plantclinic.clinic.parts import checked, checked_region
from plantclinic.errors import InputError
from plantclinic.knowledge.documents.drafts import Options
from plantclinic.knowledge.documents.stretches import Volume
from plantclinic.knowledge.retrieval import queries
from plantclinic.results.base import Language
from plantclinic.results.documents import UPLOAD, Document, Kind
from plantclinic.results.history import OrBlank, Words
from plantclinic.results.jobs import Job
from plantclinic.results.search import SearchResult
from plantclinic.store import documents
from plantclinic.web.access.people import Person
from plantclinic.web.discretion import without_path
from plantclinic.web.jobs.submitting import submit
from plantclinic.web.jobs.uploads import file_name, is_chosen
from plantclinic.web.paging import Page, Window
from plantclinic.web.site import Site

MAX_OFFSET = 2**31 - 1
DocumentId = Annotated[int, Path(ge=1, le=MAX_OFFSET)]
Offset = Annotated[int | None, Query(ge=0, le=MAX_OFFSET)]
Short = Annotated[str, Query(max_length=200)]
EntityName = Annotated[str, Query(min_length=1, max_length=500)]
AnyKind = Annotated[Kind | None, OrBlank]


class Filters(BaseModel):
    q: Words = Field(None, description="Any part of a title.")
    kind: AnyKind = None
    region: Words = None
    upload: Annotated[Annotated[str, Field(max_length=300)] | None, OrBlank] = Field(
        None, description="The name of an uploaded file."
    )
    starter: bool = Field(False, description="The starter profiles, in place of what was added.")


Filtered = Annotated[Filters, Query()]


def region_or_none(text: str | None) -> str | None:
    return checked_region(text) if text and text.strip() else None


def search(site: Site, register: str | None, language: Language | None, **given: object) -> SearchResult:
    fields = {name: value for name, value in given.items() if value not in ("", None)}
    query = checked(queries.Query, queries.defaults_from(site.parts.settings) | fields)
    found = site.parts.library.search(query, register, language)
    hits = [hit.model_copy(update={"document": without_path(hit.document)}) for hit in found.hits]
    return found.model_copy(update={"hits": hits})


def listed(site: Site, filters: Filters, window: Window) -> Page[Document]:
    with site.database.reading() as connection:
        found = documents.listed(
            connection,
            window.cursor,
            window.limit + 1,
            starter=filters.starter,
            title=filters.q or "",
            kind=filters.kind,
            region=region_or_none(filters.region),
            origin=UPLOAD + filters.upload if filters.upload else None,
        )
    return window.keyed([(each.id, without_path(each)) for each in found])


def remove(site: Site, document_id: int, whole_file: bool) -> list[Document]:
    with site.database.reading() as connection:
        document = Volume(connection, document_id).document
    if document.is_starter:
        raise InputError("A starter profile cannot be removed here.")
    return site.clinic.knowledge.remove(document.origin if whole_file else document.id)


def upload(
    site: Site, person: Person, files: Sequence[UploadFile], date: datetime.date | None, **said: str | None
) -> Job:
    options = checked(
        Options, {name: (value or "").strip() or None for name, value in said.items()} | {"date": date}
    )
    names = Counter(file_name(each.filename) for each in files if is_chosen(each))
    if not names:
        raise InputError("Choose a file.")
    if names.total() > 1 and (options.title or options.url):
        raise InputError(f"A title or a web address is for one file, and these are {names.total()}.")
    if twice := [name for name, count in names.items() if count > 1]:
        raise InputError(f'Two files are named "{twice[0]}", and one would replace the other. Rename one.')
    return submit(site, person, "documents", options.given(), [*filter(is_chosen, files)])
