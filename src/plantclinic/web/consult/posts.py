"""A filled form. A script is answered in JSON; without one, a refused form comes back as it was typed."""

import hashlib
from dataclasses import replace
from typing import Annotated

from fastapi import Depends, Form, Request, Response
from fastapi.responses import JSONResponse
from starlette.datastructures import FormData

from plantclinic.clinic.sending import Sending, receive
from plantclinic.errors import NotFoundError, PlantClinicError
from plantclinic.web.access.people import Grower, Person
from plantclinic.web.consult import forms
from plantclinic.web.consult.pages import consult_page
from plantclinic.web.consult.receiving import KEY_PATTERN, ConsultationId, files_of, photo_router, seen_by
from plantclinic.web.failures import wants_json
from plantclinic.web.rendering import Screen, Shown
from plantclinic.web.site import Here, Site
from plantclinic.web.turns import IN_TURN

router = photo_router(dependencies=IN_TURN)


async def _filled(request: Request, key: Annotated[str | None, Form(pattern=KEY_PATTERN)] = None) -> FormData:
    # As a field is declared, the body has been read within the route's limits, and before a turn was taken.
    return await request.form()


Filled = Annotated[FormData, Depends(_filled)]


@router.post("/consultations")
def send_case(site: Here, person: Grower, screen: Shown, form: Filled) -> Response:
    return _answer(site, person, screen, form, None)


@router.post("/consultations/{consultation_id}")
def send_reply(
    site: Here, person: Grower, screen: Shown, consultation_id: ConsultationId, form: Filled
) -> Response:
    return _answer(site, person, screen, form, consultation_id)


def _answer(site: Site, person: Person, screen: Screen, form: FormData, continues: str | None) -> Response:
    try:
        result = receive(site.parts, _sending(person, screen, form, continues))
    except PlantClinicError as error:
        screen.worded(error)
        if wants_json(screen.request) or isinstance(error, NotFoundError):
            raise
        kept = seen_by(site, person, continues) if continues else None
        has_photos = bool(files_of(form.getlist("photos")))
        return consult_page(
            site, screen, kept, typed=forms.typed_in(form), error=error, lost_photos=has_photos
        )
    if result.owner == person.name:
        screen.remember_region(result.case.region)
    address = f"/consultations/{result.id}"
    if wants_json(screen.request):
        return screen.remembering(JSONResponse({"id": result.id, "address": address}))
    return screen.redirect(address)


def _sending(person: Person, screen: Screen, form: FormData, continues: str | None) -> Sending:
    typed = forms.typed_in(form)
    details = ({} if continues else {"lang": screen.language}) | forms.details_of(typed)
    reply = forms.reply_of(continues, typed) if continues else None
    photos, key = files_of(form.getlist("photos")), typed.get("key")
    sending = Sending(person.name, person.only_owner, details, photos, reply, key)
    if key and not wants_json(screen.request):
        # With no script to make a new key, a person can go back and send another case from the same page.
        return replace(sending, key=hashlib.sha256(f"{key} {sending.digest()}".encode()).hexdigest())
    return sending
