from pathlib import Path
from typing import Annotated, get_args

import typer
from typer import Argument, Option

from plantclinic.cli.layout import plain_table
from plantclinic.cli.session import (
    AsJson,
    console,
    counted,
    open_clinic,
    print_json,
    print_outcome,
    print_warnings,
    printable,
)
from plantclinic.results.entities import Architecture, EntityScores, TaggedText, TaggerInfo

app = typer.Typer(help="Find the names of pests, diseases, plants and places in text.", no_args_is_help=True)
evaluate_app = typer.Typer()
Files = Annotated[
    list[Path],
    Argument(metavar="FILE...", help="BIO, brat (a folder or zip) or Label Studio.", readable=False),
]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The files', such as gb18030.")]
Renames = Annotated[list[str] | None, Option(metavar="OLD=NEW", help="Respell a type. OLD=O drops it.")]
Count = Annotated[int | None, Option(metavar="N")]
_UNTRAINED = "No tagger is trained: names from the vocabulary and the fact sheets do the tagging."


@app.command()
def train(
    files: Files,
    architecture: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help=f"{', '.join(get_args(Architecture))}. Default: the first, or crf without PyTorch.",
        ),
    ] = None,
    encoder: Annotated[str | None, Option(help="A hub name, a folder, bert or ernie.")] = None,
    layers: Annotated[int | None, Option(metavar="N", help="Use the encoder's lowest N layers.")] = None,
    fine_tune: Annotated[
        bool | None, Option("--fine-tune/--frozen", help="Train the encoder too: slow without a GPU.")
    ] = None,
    known_names: Annotated[bool, Option(help="Tell the model where a name of the files stands.")] = True,
    epochs: Count = None,
    batch_size: Count = None,
    learning_rate: float | None = None,
    encoder_learning_rate: float | None = None,
    dropout: float | None = None,
    held_out: Annotated[
        float | None, Option(metavar="SHARE", help="Of the texts, kept for the score.")
    ] = None,
    seed: Count = None,
    rename: Renames = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Train a tagger on labelled texts, in place of any earlier one. Run it again to resume."""
    options = {
        "architecture": architecture and architecture.lower(),
        "encoder": encoder,
        "layers": layers,
        "fine_tune": fine_tune,
        "known_names": known_names,
        "epochs": epochs,
        "batch_size": batch_size,
        "learning_rate": learning_rate,
        "encoder_learning_rate": encoder_learning_rate,
        "dropout": dropout,
        "held_out": held_out,
        "seed": seed,
    }
    given, renames = {name: value for name, value in options.items() if value is not None}, _renames(rename)
    with open_clinic(as_json) as clinic:
        training = clinic.entities.train(files, encoding=encoding, rename=renames, **given)
    if as_json:
        print_json(training)
    else:
        _print_info(training)
        print_warnings(training.warnings)


@app.command()
def tag(
    text: Annotated[str | None, Argument()] = None,
    file: Annotated[
        Path | None, Option("--from", metavar="FILE", help="A text on each line.", readable=False)
    ] = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Find the entities in a text of any length."""
    from plantclinic.readers.lines import read_lines

    if (text is None) == (file is None):
        raise typer.BadParameter("give either a text or --from FILE.")
    with open_clinic(as_json) as clinic:
        results = clinic.entities.tag_each(read_lines(file, encoding) if file else [text or ""])
    if as_json:
        for result in results:
            print_json(result)
    else:
        _print_entities(results, numbered=file is not None)


@app.command()
def info(as_json: AsJson = False) -> None:
    """Describe the trained tagger."""
    with open_clinic(as_json) as clinic:
        found = clinic.entities.info()
    if as_json:
        print_json({"tagger": found})
    elif found:
        _print_info(found)
    else:
        typer.echo(_UNTRAINED)


@app.command()
def remove(as_json: AsJson = False) -> None:
    """Delete the trained tagger, and its copy of the training texts."""
    with open_clinic(as_json) as clinic:
        removed = clinic.entities.remove()
    print_outcome({"removed": removed}, "The tagger is removed." if removed else _UNTRAINED, as_json)


@evaluate_app.command()
def entities(
    files: Files, rename: Renames = None, encoding: Encoding = None, as_json: AsJson = False
) -> None:
    """Score the entity tagger on labelled texts, by strict span."""
    renames = _renames(rename)
    with open_clinic(as_json) as clinic:
        result = clinic.entities.evaluate(files, encoding=encoding, rename=renames)
    if as_json:
        print_json(result)
        return
    typer.echo(
        f"Tagged {counted(result.texts, 'text')}, at {result.characters_per_second:,.0f} characters a second."
    )
    _print_scores(result)
    if result.unseen_recall is not None:
        typer.echo(f"Recall on names that are in no training file: {result.unseen_recall:.3f}")
    print_warnings(result.warnings)


def _renames(given: list[str] | None) -> dict[str, str]:
    pairs = [[name.strip() for name in each.split("=")] for each in given or ()]
    if not all(len(pair) == 2 and all(pair) for pair in pairs):
        raise typer.BadParameter("write it as OLD=NEW.", param_hint="--rename")
    return dict(pairs)


def _print_info(tagger: TaggerInfo) -> None:
    options = tagger.options
    encoder = f" on {counted(options.layers or 0, 'layer')} of {options.encoder}" if options.encoder else ""
    typer.echo(printable(f"In use: {options.architecture}{encoder}, for {', '.join(tagger.types)}."))
    typer.echo(
        f"Trained on {tagger.entities:,} entities in {tagger.sentences:,} sentences, "
        f"in {tagger.seconds:,.0f} s."
    )
    if tagger.held_out:
        typer.echo(f"On {tagger.held_out.texts:,} held-out texts, by strict span:")
        _print_scores(tagger.held_out)


def _print_scores(scores: EntityScores) -> None:
    rows = [
        (name, each.expected, f"{each.precision:.3f}", f"{each.recall:.3f}", f"{each.f1:.3f}")
        for name, each in (*scores.types.items(), ("all", scores.overall))
    ]
    console().print(plain_table(("type", "entities", "precision", "recall", "F1"), rows))


def _print_entities(results: list[TaggedText], *, numbered: bool) -> None:
    skipped = 0 if numbered else 1
    rows = [
        (line, each.start, each.end, each.type, each.text)[skipped:]
        for line, result in enumerate(results, 1)
        for each in sorted((*result.entities, *result.regions), key=lambda each: each.start)
    ]
    console().print(
        plain_table(("line", "start", "end", "type", "text")[skipped:], rows) if rows else "No entities."
    )
