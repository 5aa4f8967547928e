from typing import Annotated, Any

from fastapi import APIRouter, Form, Header, Response, UploadFile
from pydantic import ConfigDict, Field

from plantclinic.clinic.sending import Reply, Sending, receive
from plantclinic.results.base import Language
from plantclinic.results.case import Case, applications
from plantclinic.results.consultation import Consultation
from plantclinic.web.access.people import Grower, Person
from plantclinic.web.consult.receiving import (
    KEY_PATTERN,
    ConsultationId,
    PhotoDigest,
    files_of,
    photo_for,
    photo_router,
    seen_by,
    shown_to,
)
from plantclinic.web.site import Here, Site
from plantclinic.web.turns import IN_TURN

MAX_OPTIONS = 100

router = APIRouter(prefix="/consultations", tags=["consultations"])
uploads = photo_router(prefix="/consultations", tags=["consultations"], dependencies=IN_TURN)

Key = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        pattern=KEY_PATTERN,
        description="Your own random text. A repeat with it stores nothing, and gives the first result.",
    ),
]


class CaseDetails(Case):
    """What is left out or null takes its default, or in a reply stays as it was.

    Names may be English, Chinese or French. `region` is a code such as FR: without it no pesticide is given.
    `stage` is a BBCH code. `used` has one active for each application this season, and is empty for none.
    `area`, `tank` and `water` need their units, as in "2 ha", "15 L" and "200 L/ha".
    """

    model_config = ConfigDict(defer_build=False)

    limit: int | None = Field(default=None, ge=1, le=MAX_OPTIONS)  # type: ignore[assignment]
    lang: Language | None = None  # type: ignore[assignment]
    accept_old_register: bool | None = None  # type: ignore[assignment]


class CaseReply(CaseDetails):
    """`symptoms` is the reply to the questions. It, `notes` and `used` add to the case; the rest replace."""

    drop_photos: list[Annotated[str, Field(max_length=64)]] = Field(default=[], max_length=100)
    """The `sha256` of each photo to take out."""


class CaseWithPhotos(CaseDetails):
    """Give `used` once for each application, or as `none`."""

    photos: list[UploadFile]


Multipart = Annotated[CaseWithPhotos, Form(media_type="multipart/form-data")]


@router.post("", dependencies=IN_TURN)
def create_consultation(site: Here, person: Grower, case: CaseDetails, key: Key = None) -> Consultation:
    """Diagnose a case from its description or named problem, prescribe for it, and store it."""
    return _sent(site, person, case, key)


@uploads.post("/photos")
def create_consultation_with_photos(
    site: Here, person: Grower, case: Multipart, key: Key = None
) -> Consultation:
    """The same, with photos."""
    return _sent(site, person, case, key)


@router.get("/{consultation_id}")
def get_consultation(site: Here, person: Grower, consultation_id: ConsultationId) -> Consultation:
    """As it was last shown, after a warning `banned_since_then` for each pesticide that is forbidden now."""
    return seen_by(site, person, consultation_id).consultation


@router.post("/{consultation_id}/replies", dependencies=IN_TURN)
def continue_consultation(
    site: Here, person: Grower, consultation_id: ConsultationId, case: CaseReply, key: Key = None
) -> Consultation:
    """Answer its questions or add to its case. It is run again, and keeps its id and its owner."""
    return _sent(site, person, case, key, Reply(consultation_id, dropped=case.drop_photos))


@uploads.post("/{consultation_id}/photos")
def add_consultation_photos(
    site: Here,
    person: Grower,
    consultation_id: ConsultationId,
    case: Multipart,
    key: Key = None,
) -> Consultation:
    """Continue it with more photos, which are weighed with the earlier ones."""
    return _sent(site, person, case, key, Reply(consultation_id))


@router.get(
    "/{consultation_id}/photos/{sha256}",
    response_class=Response,
    responses={200: {"content": {"image/jpeg": {}}}},
)
def get_consultation_photo(
    site: Here, person: Grower, consultation_id: ConsultationId, sha256: PhotoDigest
) -> Response:
    """A photo as it is stored: shrunk, and without its metadata."""
    return photo_for(site, person, consultation_id, sha256)


def _sent(
    site: Site, person: Person, case: CaseDetails, key: str | None, reply: Reply | None = None
) -> Consultation:
    details: dict[str, Any] = case.model_dump(include=set(Case.model_fields), exclude_none=True)
    if case.used:
        details["used"] = applications(case.used)
    photos = files_of(case.photos) if isinstance(case, CaseWithPhotos) else []
    sending = Sending(person.name, person.only_owner, details, photos, reply, key)
    return shown_to(site, person, receive(site.parts, sending))
