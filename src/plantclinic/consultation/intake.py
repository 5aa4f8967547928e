"""Turns what the user typed into a situation, or says what is wrong with it."""

from collections.abc import Collection
from datetime import date

from plantclinic.consultation.naming import crop_of, problem_of
from plantclinic.errors import InputError
from plantclinic.formulary.ephy.dialect import Dialect
from plantclinic.formulary.mixing import Job
from plantclinic.formulary.own_words import OwnWords
from plantclinic.formulary.situation import Situation
from plantclinic.formulary.written.active_names import read_actives
from plantclinic.results.case import Case
from plantclinic.vocabulary.quantities import read_area, read_tank, read_water_rate

_FLOWERING_STAGES = range(60, 70)


def situation_of(
    case: Case, today: date, dialect: Dialect, own_crops: Collection[str] = (), words: OwnWords | None = None
) -> Situation:
    """The vocabulary may lack `own_crops`, which the user trained photos for, and a register's `words`."""
    vocabulary = dialect.vocabulary
    crop = crop_of(case.crop, dialect, own_crops, words) if case.crop else None
    problem = None
    if case.problem:
        crop = crop or vocabulary.crop_named_in(case.problem)
        problem = problem_of(case.problem, crop, vocabulary, words)
    if case.harvest and case.harvest < today:
        raise InputError(f"harvest: {case.harvest} is in the past. Give the date of the next harvest.")
    # The user's day can be ahead of the server's by one.
    if case.onset and (case.onset - today).days > 1:
        raise InputError(f"onset: {case.onset} is in the future. Give the day on which it was first seen.")
    return Situation(
        today=today,
        region=case.region,
        crop=crop,
        crop_kind=dialect.kind_in(case.crop or ""),
        crop_placed=bool(crop and dialect.labels.crop_labels(crop.name)),
        problem=problem,
        stage=case.stage,
        harvest=case.harvest,
        setting=case.setting,
        user=case.user,
        flowering=_flowering(case),
        used=None if case.used is None else tuple(a for n in case.used for a in read_actives(n, vocabulary)),
        job=Job(
            area=read_area(case.area) if case.area else None,
            tank=read_tank(case.tank) if case.tank else None,
            water=read_water_rate(case.water) if case.water else None,
        ),
    )


def _flowering(case: Case) -> bool | None:
    """A later stage does not settle it: a tomato in fruit is still in flower."""
    if case.stage in _FLOWERING_STAGES:
        if case.flowering is False:
            raise InputError(f"Stage {case.stage} is flowering, but the crop is given as not in flower.")
        return True
    if case.flowering is None and case.stage is not None and case.stage < _FLOWERING_STAGES.start:
        return False
    return case.flowering
