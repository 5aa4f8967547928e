import secrets
from datetime import date
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from plantclinic.clinic.consulting import MAX_PHOTOS
from plantclinic.errors import PlantClinicError
from plantclinic.store import consultations
from plantclinic.store.consultations import Kept
from plantclinic.web.access.people import Grower
from plantclinic.web.consult import forms
from plantclinic.web.consult.example import example
from plantclinic.web.consult.prescription import Prescription
from plantclinic.web.consult.receiving import ConsultationId, PhotoDigest, photo_for, seen_by
from plantclinic.web.consult.showing import Showing
from plantclinic.web.failures import fault_of
from plantclinic.web.refusals import status_of
from plantclinic.web.rendering import Screen, Shown
from plantclinic.web.site import Here, Site
from plantclinic.web.turns import IN_TURN

router = APIRouter()

Given = Annotated[str, Query(max_length=200)]
Chosen = Annotated[int, Query(ge=1, le=1_000_000)]


@router.get("/")
def front_page(
    site: Here, _: Grower, screen: Shown, region: Given = "", crop: Given = "", problem: Given = ""
) -> Response:
    """Another page may link here with the form partly filled."""
    typed = {"region": region or screen.region, "crop": crop, "problem": problem}
    return consult_page(site, screen, None, typed=typed)


@router.get("/consultations/{consultation_id}")
def consultation_page(site: Here, person: Grower, screen: Shown, consultation_id: ConsultationId) -> Response:
    return consult_page(site, screen, seen_by(site, person, consultation_id))


@router.get("/consultations/{consultation_id}/print")
def prescription_page(
    site: Here,
    person: Grower,
    screen: Shown,
    consultation_id: ConsultationId,
    option: Chosen = 1,
    sprayed: date | None = None,
) -> Response:
    shown = Showing(seen_by(site, person, consultation_id).consultation, screen.language, site.parts.today())
    return screen.render("consult/print.html", sheet=Prescription.of(shown, option, sprayed))


@router.get("/consultations/{consultation_id}/photos/{sha256}")
def photo_page(site: Here, person: Grower, consultation_id: ConsultationId, sha256: PhotoDigest) -> Response:
    return photo_for(site, person, consultation_id, sha256)


@router.get("/example", dependencies=IN_TURN)
def example_page(site: Here, _: Grower, screen: Shown) -> Response:
    shown = example(site.parts, screen.language)
    return screen.render("consult/example.html", shown=shown, consultation=shown.result)


@router.get("/example/print", dependencies=IN_TURN)
def example_prescription_page(
    site: Here, _: Grower, screen: Shown, option: Chosen = 1, sprayed: date | None = None
) -> Response:
    sheet = Prescription.of(example(site.parts, screen.language), option, sprayed)
    return screen.render("consult/print.html", sheet=sheet)


def consult_page(
    site: Site,
    screen: Screen,
    kept: Kept | None,
    *,
    typed: dict[str, Any] | None = None,
    error: PlantClinicError | None = None,
    lost_photos: bool = False,
) -> Response:
    with site.parts.shelf() as shelf:
        regions = sorted({source.edition.region for source in shelf.sources()})
    values = {
        "typed": typed or {},
        "regions": regions,
        "key": secrets.token_hex(16),
        "max_photos": MAX_PHOTOS,
    }
    values |= {"fault": error and fault_of(error), "lost_photos": lost_photos}
    if kept:
        result = kept.consultation
        stored = consultations.photos_kept(site.database, result.id) if result.photos else set()
        # After a clash, what was typed was about an earlier state.
        again = {} if error and error.code == "conflict" else typed or {}
        values |= {
            "consultation": result,
            "shown": Showing(result, screen.language, site.parts.today()),
            "revision": kept.revision,
            "photos": [each for each in result.photos if each.sha256 in stored],
            "typed": forms.typed_of(result.case) | again,
        }
    template = "consult/consultation.html" if kept else "consult/front.html"
    return screen.render(template, status=status_of(error) if error else 200, **values)
