"""One consultation, from an opened case to its result. Nothing is stored here."""

from collections.abc import Sequence

from plantclinic.clinic.parts import Parts
from plantclinic.consultation.opening import Opening
from plantclinic.errors import InputError
from plantclinic.formulary.shelf import Shelf
from plantclinic.readers.photos import Photo
from plantclinic.results.case import Case
from plantclinic.results.consultation import Consultation
from plantclinic.store import records
from plantclinic.wording import Wording

MAX_PHOTOS = 20


def check_given(case: Case, photos: int, *, is_new: bool) -> None:
    if is_new and not (photos or case.problem or case.symptoms or case.notes):
        raise InputError("Give a photo, describe the symptoms, or name the problem.")
    if photos > MAX_PHOTOS:
        raise InputError(f"One case takes at most {MAX_PHOTOS} photos. (For separate cases, use --each.)")


def for_storing(consultation: Consultation) -> Consultation:
    """Only who ran it is told why a model failed. Doctors may open it in the web app."""
    warnings = map(Wording(consultation.case.lang).without_cause, consultation.warnings)
    return consultation.model_copy(update={"warnings": [*warnings]})


def consult(
    parts: Parts, opening: Opening, photos: Sequence[Photo] = (), *, owner: str = "local", local: bool = False
) -> Consultation:
    """With `local`, no configured model is asked."""
    case = opening.case
    with parts.classifier.looking_ahead(() if case.problem else photos):
        from plantclinic.consultation.graph import run
        from plantclinic.consultation.report import consultation_of
        from plantclinic.consultation.state import State, Tools

        dialect, profiles = parts.dialect, parts.profiles
        with parts.database.reading() as connection:
            cases = parts.case_index if records.last_change(connection) else None
    own_crops = {crop for crop, _ in parts.classifier.classes()} if photos or opening.photos else set()
    situation, seen = parts.situation(case, own_crops), None if local else opening.model_opinion
    state = State(case, situation, photos, opening.account, opening.photo_assessment, seen)
    with parts.database.reading() as connection:
        tools = Tools(
            vocabulary=parts.vocabulary,
            profiles=profiles,
            classifier=parts.classifier,
            matcher=parts.matcher,
            cases=cases,
            shelf=Shelf(connection, dialect),
            wording=Wording(case.lang),
            max_age_years=parts.settings.register_max_age_years,
            vision=None if local else parts.vision,
            vision_always=parts.settings.vlm_always,
            model=None if local else parts.agents_model,
        )
        return consultation_of(run(state, tools), tools, opening, owner)
