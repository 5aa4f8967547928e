"""Hands an evaluation's prescriptions to raters, and scores it again by their verdicts."""

from pathlib import Path

from pydantic import ValidationError

from plantclinic.drafts import save_text
from plantclinic.errors import InputError
from plantclinic.evaluation.comparison.judging import judged, needs_a_judge
from plantclinic.evaluation.comparison.scoring import scored
from plantclinic.evaluation.rating import Output, read_ratings, write_sheets
from plantclinic.evaluation.rating.layout import KEY
from plantclinic.evaluation.report.facts import case_in_words
from plantclinic.results.photo_outcomes import Judgement, PhotoOutcome, PhotoSystem
from plantclinic.results.photo_scores import FORMAT, Agreement, PhotoEvaluation
from plantclinic.wording import Wording

RUN = Path(KEY).with_name("evaluation.json")
"""Beside the key, since it too names the systems."""
_OF_THE_REGISTER = ("trial_unjudged", "trial_cannot_judge")


def write_for_raters(result: PhotoEvaluation, folder: Path) -> list[Path]:
    setup = result.setup
    context = f"{case_in_words(setup.case)}; today {setup.day}" if setup.case else ""
    outputs = [
        Output(system.system, _item(each), each.crop, each.problem, each.advice, context)
        for system in result.systems
        for each in system.outcomes
        if needs_a_judge(each)
    ]
    written = write_sheets(outputs, folder, setup.seed)
    save_text(folder / RUN, result.model_dump_json(), InputError)
    return [*written, folder / RUN]


def rated(folder: Path) -> PhotoEvaluation:
    earlier, ratings = _earlier_run(folder / RUN), read_ratings(folder)
    outcomes = {system.system: system.outcomes for system in earlier.systems}

    def verdict(system: PhotoSystem, outcome: PhotoOutcome) -> Judgement | None:
        return ratings.verdicts.get((system, _item(outcome)))

    agreement = Agreement(rows=ratings.rows, shares=ratings.agreement, kappa=ratings.kappa)
    setup = earlier.setup.model_copy(update={"judged_by": "raters", "raters": agreement})
    warnings = [each for each in earlier.warnings if each.code not in _OF_THE_REGISTER]
    if ratings.awaiting:
        sheets = ", ".join(map(str, ratings.arbiter_sheets))
        warnings.append(Wording().note("trial_awaiting", count=len(ratings.awaiting), sheets=sheets))
    return scored(setup, judged(outcomes, verdict), warnings)


def _item(outcome: PhotoOutcome) -> str:
    """Not the file's name, which a table might not give back letter for letter."""
    return f"{outcome.variant} {outcome.sha256}"


def _earlier_run(path: Path) -> PhotoEvaluation:
    try:
        earlier = PhotoEvaluation.model_validate_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}, which --sheets wrote: {error.strerror}.") from None
    except ValidationError:
        earlier = None
    if earlier is None or earlier.format != FORMAT:
        raise InputError(f"{path} is damaged, or was written by another version of plantclinic.")
    return earlier
