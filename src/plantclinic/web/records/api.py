from typing import Annotated

from fastapi import APIRouter, Form, Query, UploadFile
from pydantic import TypeAdapter, ValidationError

from plantclinic.errors import InputError, NotFoundError
from plantclinic.results.base import Language
from plantclinic.results.dashboard import Dashboard
from plantclinic.results.history import CheckedRecord, ListedConsultation, Verdict
from plantclinic.results.jobs import Job
from plantclinic.results.records import Record
from plantclinic.results.similar import SimilarCases
from plantclinic.store import consultations
from plantclinic.web.access.people import Admin, Doctor, Grower
from plantclinic.web.jobs.uploads import upload_router
from plantclinic.web.paging import Page, Paged
from plantclinic.web.records import actions
from plantclinic.web.records.inputs import (
    ConfirmationRequest,
    DateOrder,
    Id,
    Region,
    Searched,
    SearchedHistory,
    Selected,
    SimilarCasesRequest,
)
from plantclinic.web.site import Here
from plantclinic.web.turns import IN_TURN

router, uploads = APIRouter(tags=["records"]), upload_router()
_CONFIRMATION = "/consultations/{consultation_id}/confirmation"
_COLUMN_MAP = TypeAdapter(dict[str, str])


@router.get("/consultations")
def list_consultations(
    site: Here, person: Grower, search: SearchedHistory, window: Paged
) -> Page[ListedConsultation]:
    """The latest first. A grower gets only their own."""
    return actions.history(site, person, search, window)


@router.get(_CONFIRMATION)
def get_confirmation(site: Here, person: Grower, consultation_id: Id) -> Verdict:
    """What a plant doctor made of a consultation; not found until one has."""
    consultation = consultations.load(site.database, consultation_id, person.only_owner)
    if (verdict := site.parts.casebook.verdict(consultation)) is None:
        raise NotFoundError("No plant doctor has confirmed this consultation.")
    return verdict


@router.post(_CONFIRMATION)
def confirm_consultation(
    site: Here, _: Doctor, consultation_id: Id, said: ConfirmationRequest, lang: Language = "en"
) -> CheckedRecord:
    """Make a consultation a record, correct its diagnosis, or add the treatment or the outcome."""
    record = site.clinic.cases.confirm(consultation_id, **dict(said))
    return site.parts.casebook.checked(record.id, None, lang)


@router.delete(_CONFIRMATION, status_code=204)
def withdraw_confirmation(site: Here, _: Doctor, consultation_id: Id) -> None:
    """Take it out of the records. The consultation stays."""
    site.clinic.cases.withdraw(consultation_id)


@router.get("/cases")
def list_cases(site: Here, _: Doctor, search: Searched, window: Paged) -> Page[Record]:
    """The clinic's records without their treatments, the latest first and the undated last."""
    return actions.cases(site, search, window)


@router.post("/cases/similar", dependencies=IN_TURN)
def find_similar_cases(site: Here, _: Doctor, case: SimilarCasesRequest) -> SimilarCases:
    """What was diagnosed and prescribed in cases like this one. It is history, not advice."""
    return site.clinic.cases.similar(**case.model_dump(by_alias=True))


@uploads.post("/cases/imports", status_code=202, tags=["records"])
def import_cases(
    site: Here,
    person: Admin,
    file: UploadFile,
    columns: Annotated[str, Form(max_length=100_000, description="A JSON object: heading to field.")] = "{}",
    date_order: Annotated[DateOrder, Form()] = None,
    encoding: Annotated[str | None, Form(max_length=40)] = None,
) -> Job:
    """Start to import a table of records."""
    try:
        mapped = _COLUMN_MAP.validate_json(columns)
    except ValidationError:
        raise InputError('columns: give a JSON object, such as {"Seen on": "crop"}.') from None
    return actions.start_import(site, person, file, columns=mapped, date_order=date_order, encoding=encoding)


@router.get("/cases/{case_id}")
def get_case(
    site: Here, _: Doctor, case_id: Id, region: Region = None, lang: Language = "en"
) -> CheckedRecord:
    """A record, and how the pesticides that it names stand today."""
    return site.parts.casebook.checked(case_id, region, lang)


@router.get("/dashboard")
def get_dashboard(
    site: Here,
    _: Doctor,
    selected: Selected,
    everything: Annotated[bool, Query(description="With no period: all cases, the undated too.")] = False,
    region: Region = None,
    lang: Language = "en",
) -> Dashboard:
    """Problems by week, crop and district, unusual rises, and advice that is banned or not registered."""
    return site.parts.casebook.dashboard(selected, everything=everything, region=region or None, lang=lang)
