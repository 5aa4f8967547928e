"""What the pages and the API share."""

from collections.abc import Sequence
from typing import Annotated, Any, BinaryIO

from fastapi import APIRouter, Path, Response
from starlette.datastructures import UploadFile

from plantclinic.clinic.bans import consultation_today
from plantclinic.results.consultation import Consultation
from plantclinic.results.records import Record
from plantclinic.results.similar import SimilarCase
from plantclinic.store import consultations
from plantclinic.store.consultations import Kept
from plantclinic.vocabulary import Vocabulary
from plantclinic.web.access.people import Person
from plantclinic.web.site import Site

MAX_CASE_BYTES = 200_000_000
KEY_PATTERN = r"^[!-~]{1,200}$"

ConsultationId = Annotated[str, Path(max_length=64)]
PhotoDigest = Annotated[str, Path(max_length=64, description="The `sha256` of one of its `photos`.")]


def photo_router(**options: Any) -> APIRouter:
    # Above the clinic's own limits on photos and text, whose refusals are the clearer.
    return APIRouter(
        max_body_size=MAX_CASE_BYTES, form_limits={"max_files": 100, "max_part_size": 100_000}, **options
    )


def files_of(uploads: Sequence[object]) -> list[BinaryIO]:
    """A browser sends a file field that was left empty as an empty file with no name."""
    return [each.file for each in uploads if isinstance(each, UploadFile) and (each.filename or each.size)]


def seen_by(site: Site, person: Person, consultation_id: str) -> Kept:
    """With a warning for what has been banned since."""
    stored, revision = consultations.load_kept(site.database, consultation_id, person.only_owner)
    return Kept(shown_to(site, person, consultation_today(stored, site.parts)), revision)


def shown_to(site: Site, person: Person, consultation: Consultation) -> Consultation:
    """A grower learns what similar cases had and were given, but not whose they are or what they wrote."""
    if person.is_at_least("doctor"):
        return consultation
    cases = [_anonymous(each, site.parts.vocabulary) for each in consultation.similar_cases]
    return consultation.model_copy(update={"similar_cases": cases})


def _anonymous(case: SimilarCase, vocabulary: Vocabulary) -> SimilarCase:
    """A crop or a diagnosis that is no known name is free text, and may tell whose case it was."""
    said = case.record
    crop = vocabulary.find_crop(said.crop) if said.crop else None
    is_known = said.diagnosis and vocabulary.find_problem(said.diagnosis, crop)
    names = {"crop": said.crop if crop else None, "diagnosis": said.diagnosis if is_known else None}
    record = Record(id="", **said.model_dump(include={"outcome", "actives"}), **names)
    return case.model_copy(update={"id": "", "matched_fields": [], "matched_words": [], "record": record})


def photo_for(site: Site, person: Person, consultation_id: str, sha256: str) -> Response:
    jpeg = consultations.photo(site.database, consultation_id, sha256, person.only_owner)
    return Response(jpeg, media_type="image/jpeg")
