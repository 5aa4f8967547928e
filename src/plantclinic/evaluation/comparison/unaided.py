"""The bare model's own product, dose and PHI. Nothing checks them, so they are only ever scored."""

import re
from decimal import Decimal

from plantclinic.models.language_model import LanguageModel, inert
from plantclinic.models.replies import one_line
from plantclinic.results.case import Case
from plantclinic.results.photo_outcomes import Advised

MAX_TOKENS = 300
_LONGEST = 200
_TOLD = {"crop", "problem", "region", "stage", "harvest", "setting", "user", "flowering", "used"}
_INSTRUCTIONS = (
    "Prescribe one pesticide product that is registered for this crop and problem in this region."
    " The stage is on the BBCH scale. Give its trade name, its dose of product as a number or a range,"
    " the dose's unit, such as L/ha, and its pre-harvest interval in days."
    ' Where no pesticide should be used, the product is "none".'
)
_NUMBER = r"(\d{1,9}(?:[.,]\d{1,6})?)"
_RANGE = re.compile(rf"{_NUMBER}(?:\s*(?:-|–|~|to|à)\s*{_NUMBER})?\s*(.*)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


def unaided_advice(model: LanguageModel, case: Case) -> list[Advised]:
    import dspy

    signature = dspy.Signature("case -> product, dose, unit, phi_days", _INSTRUCTIONS)
    program = dspy.Predict(signature, temperature=0.0, max_tokens=MAX_TOKENS)
    said = model.run(program, case=inert(case.model_dump_json(include=_TOLD, exclude_none=True)))
    return read_advice(*(_plain(said[name]) for name in ("product", "dose", "unit", "phi_days")))


def read_advice(product: str, dose: str, unit: str, phi: str) -> list[Advised]:
    """Of a range of days the shortest counts, since a grower may act on it."""
    if product.lower().strip(".") in ("", "none", "null", "n/a"):
        return []
    low, high, own_unit = _range(dose)
    days, _, _ = _range(phi)
    advice = Advised(
        product=product,
        dose_min=low,
        dose_max=high,
        unit=own_unit or unit or None,
        phi_days=None if days is None else int(days),
        as_written=dose if own_unit else f"{dose} {unit}".strip(),
    )
    return [advice]


def _range(text: str) -> tuple[Decimal | None, Decimal | None, str]:
    if not (found := _RANGE.fullmatch(text)):
        return None, None, ""
    ends = [
        Decimal(each.replace(",", "" if _THOUSANDS.fullmatch(each) else "."))
        for each in found.group(1, 2)
        if each
    ]
    return min(ends), max(ends), found[3]


def _plain(value: object) -> str:
    return "" if value is None else one_line(str(value))[:_LONGEST]
