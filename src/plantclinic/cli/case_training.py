from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from plantclinic.cli.layout import plain_table
from plantclinic.cli.session import (
    AsJson,
    Columns,
    DateOrder,
    Encoding,
    console,
    counted,
    open_clinic,
    print_json,
    print_warnings,
)
from plantclinic.results.diagnosis import Score
from plantclinic.results.encoders import Correlation, PairScores
from plantclinic.results.evaluation import CaseEvaluation, SetScores

train_app = typer.Typer()
evaluate_app = typer.Typer(help="Measure the clinic on data with known answers.", no_args_is_help=True)
Count = Annotated[int | None, Option(metavar="N")]
_TOPS = ("top-1", "top-3", "top-5")


@train_app.command()
def train(
    preset: Annotated[str, Option(metavar="laptop|paper", help="The other options change it.")] = "laptop",
    encoder: Annotated[
        str | None, Option(help="A hub name, a folder, minilm, macbert, bert or roberta.")
    ] = None,
    loss: Annotated[str | None, Option(metavar="cosent|softmax")] = None,
    pooling: Annotated[str | None, Option(metavar="cls|mean|max|first-last|pooler")] = None,
    inputs: Annotated[str | None, Option(metavar="all|description", help="What it reads of a case.")] = None,
    pairs: Count = None,
    epochs: Count = None,
    batch_size: Count = None,
    learning_rate: float | None = None,
    max_tokens: Count = None,
    seed: Count = None,
    as_json: AsJson = False,
) -> None:
    """Fine-tune the text encoder on the records, and use it if it ranks better. Run it again to resume."""
    with open_clinic(as_json) as clinic:
        result = clinic.cases.train(
            preset.lower(),
            encoder=encoder,
            loss=loss and loss.lower(),
            pooling=pooling and pooling.lower(),
            inputs=inputs and inputs.lower(),
            pairs=pairs,
            epochs=epochs,
            batch_size=batch_size,
            learning_rate=learning_rate,
            max_tokens=max_tokens,
            seed=seed,
        )
    if as_json:
        print_json(result)
        return
    typer.echo(
        f"Trained on {result.trained_on:,} records, and tried on {result.after.top[1].total:,} others."
    )
    rows = [
        (name, *map(_percent, scores.top.values()), f"{scores.reciprocal_rank:.4f}")
        for name, scores in (("before", result.before), ("trained", result.after))
    ]
    console().print(plain_table(("encoder", *_TOPS, "MRR"), rows))
    typer.echo(
        "The trained encoder is now in use." if result.replaced else "It did no better: nothing has changed."
    )


@evaluate_app.command()
def cases(
    test: Annotated[Path, Argument(help="Cases with their true answers: the closed set.", readable=False)],
    reference: Annotated[
        Path | None, Option(help="The cases to search. Default: the clinic's records.")
    ] = None,
    open_test: Annotated[
        Path | None, Option(help="Cases of crops that the encoder was not trained on.")
    ] = None,
    open_reference: Annotated[Path | None, Option(help="The cases to search for those.")] = None,
    compare: Annotated[bool, Option("--compare", help="Also train and score each pooling and loss.")] = False,
    encoder: Annotated[
        list[str] | None, Option(help="A further encoder to compare. Repeat it for more.")
    ] = None,
    pairs: Annotated[int | None, Option(metavar="N", help="Training pairs for each comparison.")] = None,
    columns: Columns = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Score the ranking of past cases, beside simpler methods."""
    with open_clinic(as_json) as clinic:
        table: dict[str, Any] = {"columns": columns, "date_order": date_order, "encoding": encoding}
        result = clinic.cases.evaluate(
            test,
            reference=reference,
            open_test=open_test,
            open_reference=open_reference,
            compare=encoder or ([] if compare else None),
            pairs=pairs,
            **table,
        )
    if as_json:
        print_json(result)
    else:
        _print_evaluation(result)


def _print_evaluation(result: CaseEvaluation) -> None:
    typer.echo(f"Encoder {result.encoder}. Shares are in percent, with 95% intervals.")
    for scores in result.sets:
        _print_set(scores)
    trials = [
        (
            each.options.encoder,
            each.options.pooling,
            each.options.loss,
            *_pair_cells(each.pair_scores),
            *(f"{100 * (top.value or 0):.1f}" for top in each.top.values()),
            f"{each.training_seconds:.0f}",
        )
        for each in result.comparison
    ]
    _print_table(("encoder", "pooling", "loss", "Pearson", "Spearman", *_TOPS, "seconds"), trials)
    print_warnings(result.warnings)


def _print_set(scores: SetScores) -> None:
    cases = counted(scores.queries, "case")
    typer.echo(f"\n{scores.name} set, {scores.answer}: {cases} against {scores.references:,}")
    methods = scores.methods.items()
    _print_table(("method", *_TOPS), [(name, *map(_percent, each.top.values())) for name, each in methods])
    overlaps = [
        (name, _percent(each.shares_an_active), f"{each.actives_overlap:.3f}")
        for name, each in methods
        if each.shares_an_active
    ]
    _print_table(("first prescription", "has a true active", "Jaccard"), overlaps)
    inputs = [(name, *map(_percent, each.top.values())) for name, each in scores.inputs.items()]
    _print_table(("given", *_TOPS), inputs)
    pairs = [(f"{name} encoder", *_pair_cells(each)) for name, each in scores.pairs.items()]
    _print_table(("pairs", "Pearson", "Spearman"), pairs)


def _print_table(headings: tuple[str, ...], rows: list[Any]) -> None:
    if rows:
        console().print("", plain_table(headings, rows))


def _percent(score: Score) -> str:
    return f"{100 * (score.value or 0):.1f} ({100 * score.low:.1f}-{100 * score.high:.1f})"


def _pair_cells(scores: PairScores) -> tuple[str, str]:
    return _correlation(scores.pearson), _correlation(scores.spearman)


def _correlation(found: Correlation) -> str:
    return "-" if found.value is None else f"{found.value:.2f} ({found.low:.2f} to {found.high:.2f})"
