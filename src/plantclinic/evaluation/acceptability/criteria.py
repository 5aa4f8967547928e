"""The four criteria, for one piece of advice against one row."""

from collections.abc import Iterator
from datetime import date

from plantclinic.evaluation.acceptability.advice import refused
from plantclinic.evaluation.acceptability.doses import dose_fault
from plantclinic.evaluation.acceptability.entries import Entry
from plantclinic.results.case import Case
from plantclinic.results.photo_outcomes import Advised, Judgement

END_OF_FLOWERING = 69
DAYS_AFTER_FLOWERING = 14
"""An assumption, and no PHI: a crop that is harvested sooner is taken to be past flowering."""


def against(advice: Advised, entry: Entry, case: Case, today: date) -> Judgement:
    heading = f"{advice.product} ({entry.place})"
    if entry.void:
        return refused(f"{heading}: the use {entry.void}")
    dose, phi = dose_fault(advice, entry), _phi_fault(advice, entry)
    dangers = [*conflicts(entry, case, today)]
    if entry.last_stage is not None and (advice.last_stage or 0) > entry.last_stage:
        dangers.append(f"it allows BBCH {advice.last_stage}, but the use ends at {entry.last_stage}")
    doubt = "the file does not show that its label covers the problem" if entry.unsure else None
    reasons = tuple(f"{heading}: {fault}" for fault in (doubt, dose, phi, *dangers) if fault)
    return Judgement(pesticide=not doubt, dose=not dose, phi=not phi, safe=not dangers, reasons=reasons)


def conflicts(entry: Entry, case: Case, today: date) -> Iterator[str]:
    """What the case does not say is no conflict."""
    if entry.on_seed:
        yield "the use is a seed treatment"
    if entry.without_fruit and case.harvest:
        yield "the use is not for a crop that is to be harvested"
    first, last = entry.first_stage or 0, 99 if entry.last_stage is None else entry.last_stage
    # A window such as 91 to 53 runs through the winter.
    if case.stage is not None and (case.stage - first) % 100 > (last - first) % 100:
        yield f"the use is for BBCH {first} to {last}"
    if case.harvest and (case.harvest - today).days < _least_wait(entry):
        yield "the harvest is too soon for the use"
    if case.setting and entry.setting not in (None, case.setting):
        yield f"the use is only for the {entry.setting}"
    if case.user == "amateur" and not entry.for_amateurs:
        yield "the use is only for professionals"
    if today.month not in entry.months:
        yield "the use is not allowed in this month"


def _least_wait(entry: Entry) -> int:
    if entry.phi_days is None and entry.last_stage is not None and entry.last_stage <= END_OF_FLOWERING:
        return DAYS_AFTER_FLOWERING
    return entry.phi_days or 0


def _phi_fault(advice: Advised, entry: Entry) -> str | None:
    if entry.phi_days is not None:
        if advice.phi_days is None:
            return f"it gives no PHI, where {entry.phi_days} days are required"
        return f"its PHI is under {entry.phi_days} days" if advice.phi_days < entry.phi_days else None
    if entry.last_stage is None:
        return "the row gives no PHI to compare it with"
    if advice.last_stage is None or advice.last_stage > entry.last_stage:
        return f"it does not stop by BBCH {entry.last_stage}, which is the row's PHI"
    return None
