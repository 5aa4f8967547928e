"""A case to try. It is worked out for each visit and never stored, so no history or dashboard counts it."""

from datetime import timedelta

from plantclinic.clinic.consulting import consult
from plantclinic.clinic.parts import Parts
from plantclinic.consultation.opening import opened
from plantclinic.results.base import Language
from plantclinic.results.case import Case
from plantclinic.web.consult.showing import Showing
from plantclinic.web.messages import text


def example(parts: Parts, language: Language) -> Showing:
    today = parts.today()
    case = Case(
        crop=parts.vocabulary.crop("tomato").display(language),
        symptoms=text(language, "consult_example_symptoms"),
        region="FR",
        setting="field",
        user="professional",
        stage=51,
        harvest=today + timedelta(days=45),
        used=(),
        area="1500 m²",
        tank="15 L",
        water="400 L/ha",
        limit=3,
        lang=language,
    )
    result = consult(parts, opened(case, parts.vocabulary), local=True)
    return Showing(result, language, today, is_example=True)
