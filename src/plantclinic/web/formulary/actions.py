"""What a page and the API both do."""

from fastapi import UploadFile

from plantclinic.clinic import entries
from plantclinic.clinic.browsing import Found, Listing, Search
from plantclinic.errors import InputError, RegisterError
from plantclinic.formulary import reviews
from plantclinic.formulary.ephy.importer import REGION
from plantclinic.results.base import Language
from plantclinic.results.formulary import Review
from plantclinic.results.jobs import Job
from plantclinic.web.access.people import Person
from plantclinic.web.formulary.inputs import BanListOptions, RegisterOptions, ReviewRequest
from plantclinic.web.jobs.submitting import submit
from plantclinic.web.jobs.uploads import is_chosen
from plantclinic.web.paging import Page, Window
from plantclinic.web.refusals import ConflictError
from plantclinic.web.site import Site

_FIGURES = ("dose", "phi_days", "phi_note", "first_stage", "last_stage", "max_applications", "grazing")


def listing(
    site: Site, person: Person, search: Search, window: Window, language: Language
) -> tuple[Listing, Page[Found]]:
    start = window.cursor or 0
    listed, end = site.parts.browser.page(search, start, window.limit, language), start + window.limit
    items = [as_seen_by(person, each) for each in listed.found]
    return listed, Page(items=items, next=str(end) if end < listed.total else None)


def as_seen_by(person: Person, found: Found) -> Found:
    """A grower is told that a use is withheld, and why, but not how it would be applied."""
    if found.use.withheld is None or person.is_at_least("doctor"):
        return found
    blanks: dict[str, object] = dict.fromkeys(_FIGURES) | {"conditions": [], "sources": {}}
    return found._replace(use=found.use.model_copy(update=blanks))


def review(site: Site, person: Person, entry: str, request: ReviewRequest, seen: str | None = None) -> Review:
    by = person.name if site.accounts else request.by
    if not by:
        raise InputError("Give your name, for the log: --by.")
    try:
        return entries.decide(site.parts, [entry], request.action, by, request.note, seen)[0]
    except entries.ChangedError as error:
        raise ConflictError(f"{error} Check it again.") from error


def review_log(
    site: Site, window: Window, region: str | None = None, entry: str | None = None
) -> Page[Review]:
    with site.database.reading() as connection:
        count, before = window.limit + 1, window.cursor
        return window.keyed(reviews.latest(connection, count, region=region, entry=entry, before=before))


def import_register(
    site: Site, person: Person, options: RegisterOptions, file: UploadFile | None, columns: UploadFile | None
) -> Job:
    files = [_chosen(file), *([columns] if columns and is_chosen(columns) else [])]
    return submit(site, person, "register_import", dict(options), files)


def update_register(site: Site, person: Person, region: str) -> Job:
    if region != REGION:
        raise RegisterError(f"Only the register of {REGION} can be downloaded.")
    return submit(site, person, "register_update", {"region": region})


def import_bans(site: Site, person: Person, options: BanListOptions, file: UploadFile | None) -> Job:
    return submit(site, person, "ban_import", dict(options), [_chosen(file)])


def _chosen(file: UploadFile | None) -> UploadFile:
    if file is None or not is_chosen(file):
        raise InputError("Choose the file to import.")
    return file
