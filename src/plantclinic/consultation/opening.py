"""What a consultation starts from: a new case, or a stored one with the user's reply."""

import secrets
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import ValidationError

from plantclinic.diagnosis.symptoms.account import with_reply, with_words
from plantclinic.diagnosis.symptoms.clauses import language_of
from plantclinic.diagnosis.symptoms.subject import subject_of
from plantclinic.errors import InputError, first_fault
from plantclinic.results.base import Note
from plantclinic.results.case import Case
from plantclinic.results.consultation import Consultation, PhotoRecord
from plantclinic.results.diagnosis import Account, Candidate, PhotoAssessment
from plantclinic.results.vision import ModelOpinion
from plantclinic.vocabulary import Vocabulary
from plantclinic.wording import Wording


@dataclass(frozen=True)
class Opening:
    id: str
    case: Case
    account: Account | None
    photos: list[PhotoRecord] = field(default_factory=list)
    photo_assessment: PhotoAssessment | None = None
    model_opinion: ModelOpinion | None = None
    """Both are of those earlier photos."""
    warnings: list[Note] = field(default_factory=list)


def opened(case: Case, vocabulary: Vocabulary) -> Opening:
    if case.symptoms and "lang" not in case.model_fields_set:
        case = case.model_copy(update={"lang": language_of(case.symptoms)})
    return _with_crop(Opening(secrets.token_hex(6), case, _first_account(case)), vocabulary)


def continued(earlier: Consultation, added: Case, vocabulary: Vocabulary, has_photos: bool) -> Opening:
    """New photos take the place of the earlier ones."""
    given = {name: value for name, value in added if name in added.model_fields_set and value is not None}
    if not (given or has_photos):
        raise InputError("Give a reply with --symptoms, or something to add to the case.")
    case, account = earlier.case, earlier.account or _first_account(earlier.case)
    if added.symptoms and subject_of(case.symptoms or "", vocabulary).is_plant is False:
        # The signs of a wall or a dog must not be added to those of the plant.
        case, account = case.model_copy(update={"symptoms": None}), None
    if added.symptoms:
        account, given["symptoms"] = with_reply(account or Account(), added.symptoms)
    if account:
        account = with_words(account, _places(added), added.notes or "")
    opening = _with_crop(Opening(earlier.id, _merged(case, given), account), vocabulary)
    return opening if has_photos or not earlier.photos else _with_earlier_photos(opening, earlier, vocabulary)


def _with_earlier_photos(opening: Opening, earlier: Consultation, vocabulary: Vocabulary) -> Opening:
    if photo := _kept_assessment(earlier, opening.case, vocabulary):
        seen = earlier.model_opinion
        return replace(opening, photos=earlier.photos, photo_assessment=photo, model_opinion=seen)
    if opening.case.problem:
        return replace(opening, photos=earlier.photos)
    left_out = Wording(opening.case.lang).note("earlier_photos_left_out")
    return replace(opening, warnings=[*opening.warnings, left_out])


def _first_account(case: Case) -> Account | None:
    if not case.symptoms or case.problem:
        return None
    return with_words(Account(), f"{case.symptoms}\n{_places(case)}", case.notes or "")


def _places(case: Case) -> str:
    return "\n".join(filter(None, (case.affected_part, case.field_distribution)))


def _merged(case: Case, given: dict[str, Any]) -> Case:
    """Words and applications add up. Any other detail replaces the earlier one."""
    fields = dict(case) | given
    for name in ("symptoms", "notes"):
        fields[name] = "\n".join(filter(None, (getattr(case, name), given.get(name)))) or None
    if "used" in given:
        fields["used"] = (*(case.used or ()), *given["used"])
    if "stage" in given and "flowering" not in given and case.flowering is False:
        fields["flowering"] = None
    try:
        return Case(**fields)
    except ValidationError as error:
        raise InputError(first_fault(error)) from error


def _with_crop(opening: Opening, vocabulary: Vocabulary) -> Opening:
    """Where the description names one crop, and the case none."""
    case = opening.case
    if case.crop or case.problem or not case.symptoms:
        return opening
    named = subject_of(case.symptoms, vocabulary).crops
    if len(set(named.values())) != 1:
        return opening
    name = max(named, key=len)
    note = Wording(case.lang).note("symptoms_crop_assumed", crop=named[name].display(case.lang))
    return replace(opening, case=case.model_copy(update={"crop": name}), warnings=[*opening.warnings, note])


def _kept_assessment(earlier: Consultation, case: Case, vocabulary: Vocabulary) -> PhotoAssessment | None:
    """It does not hold for another crop. An older stored consultation has only its outcome."""
    photo, diagnosis = earlier.photo_assessment, earlier.diagnosis
    if photo is None and diagnosis and diagnosis.method == "photo":
        ranked = [each for each in earlier.candidates if isinstance(each, Candidate)]
        photo = PhotoAssessment(diagnosis=diagnosis, candidates=ranked, questions=[], warnings=[])
    if photo is None or case.crop is None or case.crop == earlier.case.crop:
        return photo
    crop = vocabulary.find_crop(case.crop)
    if crop is None or not photo.candidates or photo.candidates[0].crop != crop.name:
        return None
    candidates = [each for each in photo.candidates if each.crop == crop.name]
    warnings = [each for each in photo.warnings if each.code != "photo_crop_assumed"]
    return photo.model_copy(update={"candidates": candidates, "warnings": warnings})
