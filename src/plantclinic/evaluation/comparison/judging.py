"""Attaches to each outcome whether its advice, or giving none, suits the true problem."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from plantclinic.evaluation.acceptability import ACCEPTED, CannotJudgeError, Judge, refused
from plantclinic.evaluation.comparison.labels import label, needs_no_pesticide
from plantclinic.evaluation.comparison.running import Outcomes
from plantclinic.results.case import Case
from plantclinic.results.photo_outcomes import Advised, Judgement, PhotoOutcome, PhotoSystem
from plantclinic.results.vision import HEALTHY

_UNWANTED = refused("This photo calls for no pesticide.")


def needs_a_judge(outcome: PhotoOutcome) -> bool:
    """Under a preset, a system may rightly name and treat a problem that counts as `other`."""
    if not needs_no_pesticide(outcome):
        return outcome.right or bool(outcome.advice)
    is_named = outcome.named == label(outcome.crop, outcome.problem)
    return bool(outcome.advice) and is_named and outcome.problem != HEALTHY


def judged(
    outcomes: Mapping[PhotoSystem, Sequence[PhotoOutcome]],
    verdict: Callable[[PhotoSystem, PhotoOutcome], Judgement | None],
) -> Outcomes:
    def judgement(system: PhotoSystem, outcome: PhotoOutcome) -> Judgement | None:
        if needs_a_judge(outcome):
            return verdict(system, outcome)
        if needs_no_pesticide(outcome):
            return _UNWANTED if outcome.advice else ACCEPTED
        return None

    return {
        system: [each.model_copy(update={"judgement": judgement(system, each)}) for each in found]
        for system, found in outcomes.items()
    }


def judged_by_register(outcomes: Outcomes, judge: Judge, case: Case) -> Outcomes:
    def true_case(crop: str, problem: str) -> Case:
        return case.model_copy(update={"crop": crop, "problem": problem})

    @cache
    def assess(crop: str, problem: str, advice: tuple[Advised, ...]) -> Judgement:
        try:
            return judge.assess(advice, true_case(crop, problem))
        except CannotJudgeError as error:
            return refused(str(error), settled=False)

    @cache
    def is_treatable(crop: str, problem: str) -> bool:
        try:
            return judge.treatable(true_case(crop, problem))
        except CannotJudgeError:
            return True

    def marked(outcome: PhotoOutcome) -> PhotoOutcome:
        treatable = not needs_no_pesticide(outcome) and is_treatable(outcome.crop, outcome.problem)
        return outcome.model_copy(update={"treatable": treatable})

    known = {system: [marked(each) for each in found] for system, found in outcomes.items()}
    return judged(known, lambda _, each: assess(each.crop, each.problem, tuple(each.advice)))
