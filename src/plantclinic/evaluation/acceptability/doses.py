"""Compares an advised dose with a row's, in exact fractions and with its own table of units."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from plantclinic.evaluation.acceptability.advice import doses_of
from plantclinic.evaluation.acceptability.entries import Entry
from plantclinic.results.photo_outcomes import Advised
from plantclinic.vocabulary import fold

LEAST_SHARE = Fraction(1, 2)
"""A register's single figure is a maximum, and growers do use less. Far less is a slip of the unit."""

_SIZES: dict[str, tuple[str, Fraction | int]] = {
    **dict.fromkeys(("l", "litre", "liter", "升"), ("l", 1)),
    **dict.fromkeys(("ml", "毫升"), ("l", Fraction(1, 1000))),
    **dict.fromkeys(("kg", "千克", "公斤"), ("kg", 1)),
    **dict.fromkeys(("g", "gram", "克"), ("kg", Fraction(1, 1000))),
    **dict.fromkeys(("ha", "hectare", "hm2", "公顷"), ("m2", 10_000)),
    **dict.fromkeys(("mu", "亩"), ("m2", Fraction(10_000, 15))),
    "acre": ("m2", Fraction("4046.8564224")),
    "hl": ("l", 100),
    "m2": ("m2", 1),
}
_OF_ACTIVE = re.compile(r"\b(?:a\.? ?i|s\.?a)\b\.?|active(?: ingredient)?|有效成分")
_COUNTED = re.compile(r"([1-9]\d{0,5})?(\D.*?)s?")


class Rate(NamedTuple):
    size: Fraction
    kind: tuple[str, ...]
    """Such as litres for each square metre. Only rates of one kind compare."""


def rate(figure: Decimal, unit: str) -> Rate:
    """A unit that is not in the table compares only with itself."""
    sides = [_side(side.replace(" ", "")) for side in re.split("/| per | par ", fold(unit))]
    size = Fraction(figure) * sides[0][1]
    for _, divisor in sides[1:]:
        size /= divisor
    return Rate(size, tuple(kind for kind, _ in sides))


def dose_fault(advice: Advised, entry: Entry) -> str | None:
    figures = [*doses_of(advice), *([] if advice.dilution is None else [advice.dilution])]
    if not all(figure.is_finite() and figure > 0 for figure in figures):
        return "its dose is not a positive number"
    faults = []
    if doses_of(advice) and advice.unit:
        faults.append(
            _rate_fault([_of_product(dose, advice.unit, entry) for dose in doses_of(advice)], entry)
        )
    elif advice.dilution is None:
        return "it gives no dose with a unit"
    if advice.dilution is not None:
        faults.append(_dilution_fault(advice.dilution, entry))
    return next(filter(None, faults), None)


def _rate_fault(advised: Sequence[Rate], entry: Entry) -> str | None:
    if entry.dose is None or not entry.unit:
        return "the row gives no dose to compare it with"
    most, stated = rate(entry.dose, entry.unit), f"the row's {entry.dose:f} {entry.unit}"
    least = rate(entry.least_dose, entry.unit).size if entry.least_dose else most.size * LEAST_SHARE
    if any(dose.kind != most.kind for dose in advised):
        return f"its dose does not convert to {stated}"
    if max(dose.size for dose in advised) > most.size:
        return f"its dose is above {stated}"
    if min(dose.size for dose in advised) < least:
        return f"its dose is too far below {stated}"
    return None


def _dilution_fault(dilution: Decimal, entry: Entry) -> str | None:
    if entry.dilution is None:
        measure = rate(Decimal(1), entry.unit or "").kind[0]
        return _rate_fault([Rate(1 / Fraction(dilution), (measure, "l"))], entry)
    if not LEAST_SHARE <= Fraction(entry.dilution) / Fraction(dilution) <= 1:
        return f"its dilution is stronger or far weaker than the row's 1 in {entry.dilution:f}"
    return None


def _of_product(dose: Decimal, unit: str, entry: Entry) -> Rate:
    bare, of_active = _OF_ACTIVE.subn("", fold(unit))
    given = rate(dose, bare)
    if not of_active:
        return given
    only = entry.ingredients[0] if len(entry.ingredients) == 1 else None
    if only and only.grams and only.per and given.kind[0] == "kg":
        return Rate(given.size * 1000 / Fraction(only.grams), (only.per, *given.kind[1:]))
    return Rate(given.size, ("active", *given.kind))


def _side(text: str) -> tuple[str, Fraction]:
    match = _COUNTED.fullmatch(text)
    if match is None or match[2] not in _SIZES:
        return text, Fraction(1)
    kind, size = _SIZES[match[2]]
    return kind, Fraction(size) * int(match[1] or 1)
