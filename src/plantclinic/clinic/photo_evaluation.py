"""`evaluate photos` and `evaluate prescriptions`. All that can be refused is, before any model is asked."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from plantclinic.clinic.parts import Location, Parts, checked, checked_locations
from plantclinic.clinic.photo_trial import Options, Trial
from plantclinic.errors import InputError
from plantclinic.evaluation import rating
from plantclinic.evaluation.acceptability import open_judge
from plantclinic.evaluation.comparison.cautions import unsettled
from plantclinic.evaluation.comparison.judging import judged, judged_by_register
from plantclinic.evaluation.comparison.raters import rated, write_for_raters
from plantclinic.evaluation.comparison.scoring import scored
from plantclinic.evaluation.report.page import check_writable, write_report
from plantclinic.readers.photos import printable
from plantclinic.results.case import Case
from plantclinic.results.photo_scores import PhotoEvaluation
from plantclinic.wording import Wording

_DETAILS = ("stage", "harvest", "setting", "user", "flowering", "used", "limit", "accept_old_register")

Writer = Callable[[PhotoEvaluation], list[Path]]


def evaluate_photos(
    parts: Parts, folder: Location | None, *, report: Location | None = None, **options: Any
) -> PhotoEvaluation:
    writers = _writers(report)
    trial = Trial(parts, _path(folder), checked(Options, options), Case())
    outcomes = trial.run()
    return _finished(scored(trial.setup(), outcomes, trial.warnings), writers, trial)


def evaluate_prescriptions(
    parts: Parts,
    folder: Location | None,
    *,
    ratings: Location | None = None,
    report: Location | None = None,
    **options: Any,
) -> PhotoEvaluation:
    if (sheets := _path(ratings)) is None:
        return _prescribed(parts, _path(folder), report, **options)
    if folder is not None or options:
        raise InputError("--ratings scores the run that wrote the sheets, and goes only with --report.")
    writers = _writers(report)
    return _finished(rated(sheets), writers)


def _prescribed(
    parts: Parts,
    folder: Path | None,
    report: Location | None,
    *,
    region: str | None = None,
    register_file: Location | None = None,
    sheets: Location | None = None,
    **options: Any,
) -> PhotoEvaluation:
    details = {name: options.pop(name) for name in _DETAILS if name in options}
    case, file = checked(Case, {"region": region, **details}), _path(register_file)
    writers = _writers(report, sheets)
    trial = Trial(parts, folder, checked(Options, options), case)
    judge = open_judge(file, case.region or "", parts.vocabulary, parts.today()) if file else None
    outcomes, setup = trial.run(), trial.setup()
    if file and judge:
        outcomes = judged_by_register(outcomes, judge, case)
        notes = unsettled(outcomes)
        setup = setup.model_copy(update={"judged_by": "register", "register_file": printable(file.name)})
    else:
        outcomes = judged(outcomes, lambda *_: None)
        notes = [] if sheets else [Wording().note("trial_unjudged")]
    return _finished(scored(setup, outcomes, [*trial.warnings, *notes]), writers, trial)


def _writers(report: Location | None, sheets: Location | None = None) -> list[Writer]:
    writers: list[Writer] = []
    if page := _path(report):
        check_writable(page)
        writers.append(partial(write_report, path=page))
    if folder := _path(sheets):
        rating.check_free(folder)
        # First, as they need an empty folder, and the report may go into it.
        writers.insert(0, partial(write_for_raters, folder=folder))
    return writers


def _finished(result: PhotoEvaluation, writers: list[Writer], trial: Trial | None = None) -> PhotoEvaluation:
    """Where a file cannot be written, the figures are still given, and the replies kept for another try."""
    files, faults = [], []
    for write in writers:
        try:
            files += [printable(str(path)) for path in write(result)]
        except InputError as error:
            faults.append(Wording().note("trial_not_written", cause=printable(str(error))))
    if trial and not faults:
        trial.journal.discard()
    return result.model_copy(update={"files": files, "warnings": [*result.warnings, *faults]})


def _path(location: Location | None) -> Path | None:
    return None if location is None else Path(checked_locations(location)[0])
