from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from plantclinic.cli.layout import grid, plain_table
from plantclinic.cli.session import (
    AsJson,
    Encoding,
    console,
    counted,
    open_clinic,
    print_json,
    print_warnings,
    printable,
)
from plantclinic.results.answer_scores import AnswerRun, AnswerScores, PreferenceShares
from plantclinic.results.diagnosis import Score
from plantclinic.results.estimates import Estimate, Spread

evaluate_app = typer.Typer()

_COLUMNS: dict[str, Callable[[AnswerScores], str | None]] = {
    "accuracy %": lambda scores: _percent(scores.accuracy),
    "Hit@5 %": lambda scores: _percent(scores.hit_at_5),
    "MRR@5": lambda scores: _figure(scores.mrr_at_5, 2),
    "off topic refused %": lambda scores: _percent(scores.off_topic_refused),
    "on topic refused %": lambda scores: _percent(scores.on_topic_refused),
}


@evaluate_app.command()
def answers(
    files: Annotated[
        list[Path] | None, Argument(help="Questions, with their facts or sources.", readable=False)
    ] = None,
    off_topic: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Questions to refuse. Repeat it for more.")
    ] = None,
    composed: Annotated[bool, Option("--composed", help="Leave out the clinic with its model.")] = False,
    baseline: Annotated[bool, Option("--baseline", help="Also ask the model with no retrieval.")] = False,
    sheet: Annotated[
        Path | None, Option(metavar="FILE", help="Write a blinded sheet for raters, and its key.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Shuffles the sheet.")] = 0,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Score the accuracy, sources, refusals and citations of answers."""
    if not files and not off_topic:
        raise typer.BadParameter("Give a file of questions, or --off-topic.")
    with open_clinic(as_json) as clinic:
        result = clinic.answers.evaluate(
            files or (),
            off_topic=off_topic or (),
            composed=composed,
            baseline=baseline,
            sheet=sheet,
            seed=seed,
            encoding=encoding,
        )
    if as_json:
        print_json(result)
        return
    typer.echo("In brackets are 95% intervals. --json has each question's outcome.")
    for run in result.runs:
        typer.echo(f"\n{printable(run.file)}, {run.system}: {counted(run.scores.questions, 'question')}")
        console().print(grid([(label, value) for label, value in _summary(run) if value]))
        _print_groups(run)
    if written := result.sheet:
        typer.echo(printable(f"\nGive raters {written.path}, with {counted(written.questions, 'question')}."))
        typer.echo(printable(f"Keep {written.key} from them."))
    print_warnings(result.warnings)


@evaluate_app.command()
def preferences(
    sheets: Annotated[list[Path], Argument(help="Filled sheets, one a rater.", readable=False)],
    key: Annotated[Path, Option(metavar="FILE", help="The key that was written with the sheet.")],
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Count which answers raters preferred, on the sheet of `evaluate answers --sheet`."""
    with open_clinic(as_json) as clinic:
        result = clinic.answers.preferences(sheets, key=key, encoding=encoding)
    if as_json:
        print_json(result)
        return
    typer.echo("In brackets are 95% intervals.")
    for name, shares in result.sheets.items():
        _print_shares(name, shares)
    if len(result.sheets) > 1:
        _print_shares("By most votes", result.overall)
    print_warnings(result.warnings)


def _summary(run: AnswerRun) -> Iterator[tuple[str, str | None]]:
    scores = run.scores
    yield "statuses", ", ".join(f"{count:,} {status}" for status, count in scores.statuses.items() if count)
    yield "written by the model", _share(scores.by_model) if run.system == "model" else None
    yield "accuracy", _share(scores.accuracy)
    yield "against unaided", None if run.p_value is None else f"p = {run.p_value:.2g}"
    yield "Hit@5", _share(scores.hit_at_5)
    yield "MRR@5", _figure(scores.mrr_at_5, 3)
    yield "off topic refused", _share(scores.off_topic_refused)
    yield "on topic refused", _share(scores.on_topic_refused)
    yield "verbatim quotes", _share(scores.verbatim_quotes)
    yield "resolved marks", _share(scores.resolved_marks)
    yield "answers with a mark", _share(scores.cited)
    yield "characters", _spread(scores.characters)
    yield "milliseconds", _spread(scores.milliseconds)


def _print_groups(run: AnswerRun) -> None:
    tiers = {f"tier {tier}": scores for tier, scores in run.tiers.items()}
    groups = [each for split in (tiers, run.languages, run.kinds) if len(split) > 1 for each in split.items()]
    columns = {heading: cell for heading, cell in _COLUMNS.items() if cell(run.scores)}
    rows = [(name, each.questions, *(cell(each) for cell in columns.values())) for name, each in groups]
    if rows:
        console().print("", plain_table(("", "n", *columns), rows))


def _print_shares(name: str, shares: PreferenceShares) -> None:
    typer.echo(f"\n{printable(name)}: {counted(shares.ties.total, 'question')} rated")
    rows = [
        (each, _percent(best), _percent(shares.among_best[each])) for each, best in shares.preferred.items()
    ]
    rows.append(("tie", _percent(shares.ties), None))
    console().print(plain_table(("system", "preferred %", "among the best %"), rows))


def _share(score: Score) -> str | None:
    return str(score) if score.total else None


def _percent(score: Score) -> str | None:
    if score.value is None:
        return None
    return f"{100 * score.value:.0f} ({100 * score.low:.0f}-{100 * score.high:.0f})"


def _figure(estimate: Estimate | None, digits: int) -> str | None:
    if estimate is None:
        return None
    return f"{estimate.value:.{digits}f} ({estimate.low:.{digits}f}-{estimate.high:.{digits}f})"


def _spread(spread: Spread | None) -> str | None:
    return f"median {_figure(spread.median, 0)}, p95 {_figure(spread.p95, 0)}" if spread else None
