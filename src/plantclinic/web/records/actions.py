"""What the pages and the API share."""

from collections.abc import Mapping

from fastapi import UploadFile

from plantclinic.cases.columns import ColumnMap
from plantclinic.cases.showing import undosed
from plantclinic.errors import InputError
from plantclinic.results.history import ConsultationSearch, ListedConsultation, Search
from plantclinic.results.jobs import Job
from plantclinic.results.records import Record
from plantclinic.web.access.people import Person
from plantclinic.web.jobs.submitting import submit
from plantclinic.web.jobs.uploads import is_chosen
from plantclinic.web.paging import Page, Window
from plantclinic.web.site import Site


def history(
    site: Site, person: Person, search: ConsultationSearch, window: Window
) -> Page[ListedConsultation]:
    rows = site.parts.casebook.consultations(
        search, owner=person.only_owner, before=window.cursor, limit=window.limit + 1
    )
    return window.keyed(rows)


def cases(site: Site, search: Search, window: Window) -> Page[Record]:
    """Without their treatments: a pesticide is shown only beside its standing."""
    rows = site.parts.casebook.records(search, before=window.cursor, limit=window.limit + 1)
    return window.keyed([(key, undosed(record).model_copy(update={"actives": ()})) for key, record in rows])


def start_import(
    site: Site,
    person: Person,
    table: UploadFile | None,
    *,
    columns: Mapping[str, str],
    date_order: str | None,
    encoding: str | None,
    map_file: UploadFile | None = None,
) -> Job:
    if not is_chosen(table):
        raise InputError("Choose a file of records.")
    ColumnMap(columns)
    options = {"columns": columns, "date_order": date_order, "encoding": encoding}
    files = [each for each in (table, map_file) if each and is_chosen(each)]
    return submit(site, person, "records_import", options, files)
