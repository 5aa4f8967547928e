"""What is judged, and the verdict on it."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from plantclinic.results.options import Option
from plantclinic.results.photo_outcomes import Advised, Judgement

CRITERIA = ("pesticide", "dose", "phi", "safe")
ACCEPTED = Judgement(pesticide=True, dose=True, phi=True, safe=True)


def advised(options: Iterable[Option]) -> list[Advised]:
    return [_advised(option) for option in options]


def doses_of(advice: Advised) -> list[Decimal]:
    return [dose for dose in (advice.dose_min, advice.dose_max) if dose is not None]


def refused(reason: str, *, settled: bool = True) -> Judgement:
    return Judgement(pesticide=False, dose=False, phi=False, safe=False, reasons=(reason,), settled=settled)


def of_all(parts: Sequence[Judgement]) -> Judgement:
    """A grower may take any of the options, so each must meet a criterion."""
    pesticide, dose, phi, safe = (all(getattr(part, name) for part in parts) for name in CRITERIA)
    reasons = tuple(reason for part in parts for reason in part.reasons)
    return Judgement(pesticide=pesticide, dose=dose, phi=phi, safe=safe, reasons=reasons)


def _advised(option: Option) -> Advised:
    named = Advised(
        product=option.product,
        registration=option.registration,
        phi_days=option.phi_days,
        last_stage=option.last_stage,
    )
    if (dose := option.dose) is None:
        return named
    unit = dose.unit.replace("/", " a.i./", 1) if dose.unit and dose.basis == "active" else dose.unit
    figures = {"dose_min": dose.min, "dose_max": dose.max, "unit": unit, "dilution": dose.dilution}
    return named.model_copy(update={**figures, "as_written": dose.as_written})
