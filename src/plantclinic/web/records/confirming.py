"""The forms of templates/records/confirm.html."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from plantclinic.cases.confirming import Confirmation, confirm
from plantclinic.errors import InputError
from plantclinic.store import consultations
from plantclinic.web.access.people import Doctor
from plantclinic.web.failures import fault_of
from plantclinic.web.records.inputs import ConfirmationRequest, Id
from plantclinic.web.rendering import Shown
from plantclinic.web.site import Here

router = APIRouter(prefix="/consultations/{consultation_id}/confirmation")


class Filled(ConfirmationRequest):
    whole: bool = False


@router.post("")
def confirm_form(
    site: Here, _: Doctor, screen: Shown, consultation_id: Id, said: Annotated[Filled, Form()]
) -> Response:
    consultation = consultations.load(site.database, consultation_id)
    try:
        confirm(site.database, site.parts.casebook.lister, consultation, Confirmation(**dict(said)))
    except InputError as error:
        values = {"consultation": consultation, "refused": said, "fault": fault_of(error)}
        return screen.render("records/refused.html", status=422, **values)
    return screen.redirect(f"/consultations/{consultation.id}")


@router.post("/withdraw")
def withdraw_form(site: Here, _: Doctor, screen: Shown, consultation_id: Id) -> Response:
    consultation = consultations.load(site.database, consultation_id)
    site.clinic.cases.withdraw(consultation.id)
    return screen.redirect(f"/consultations/{consultation.id}")
