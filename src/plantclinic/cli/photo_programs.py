from pathlib import Path
from typing import Annotated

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
from plantclinic.results.vision import DEFAULT_BUDGET, PhotoOptimisation

_SHOWN = 5


def optimise(
    folder: Annotated[
        Path, Argument(help="Training photos, in CROP/PROBLEM/ or PROBLEM/ folders.", readable=False)
    ],
    crop: Annotated[str | None, Option(help="The crop to optimise for.")] = None,
    validation: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Photos that choose the winner; else half of FOLDER.", readable=False),
    ] = None,
    preset: Annotated[
        str | None, Option(metavar="wheat-six", help="A narrower set of labels. The rest count as other.")
    ] = None,
    budget: Annotated[
        int, Option(metavar="N", help="The most requests to send, retries included.")
    ] = DEFAULT_BUDGET,
    seed: Annotated[int, Option(metavar="N", help="For the split and the order of the photos.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Find a better prompt for the vision-language model. Run it again to resume."""
    with open_clinic(as_json) as clinic:
        try:
            report = clinic.optimise_photos(
                folder, crop=crop, validation=validation, preset=preset, budget=budget, seed=seed
            )
        except KeyboardInterrupt:
            typer.echo("Stopped. The replies so far are kept: run the same command again to go on.", err=True)
            raise
    if as_json:
        print_json(report)
    else:
        _print(report)


def programs(as_json: AsJson = False) -> None:
    """List the optimised programs."""
    with open_clinic(as_json) as clinic:
        saved = clinic.photo_programs()
    if as_json:
        print_json({"programs": saved})
    elif not saved:
        typer.echo("No optimised program is saved.")
    else:
        rows = [(each.crop, each.model, each.preset or "", each.winner, each.validation) for each in saved]
        console().print(plain_table(("crop", "model", "preset", "winner", "validation (optimistic)"), rows))
        for each in (each for each in saved if each.outdated):
            typer.echo(printable(f"The labels or signs of {each.crop} have changed since it was measured."))


def remove_program(crop: Annotated[str, Argument(metavar="CROP")], as_json: AsJson = False) -> None:
    """Go back to the unoptimised program for a crop."""
    with open_clinic(as_json) as clinic:
        clinic.remove_photo_program(crop)
    print_outcome({"removed": crop}, f"Removed the optimised program of {crop}.", as_json)


def _print(report: PhotoOptimisation) -> None:
    program = report.program
    typer.echo(f"The baseline on training photos: {report.training}")
    if report.confusions:
        confused = [(each.label, each.answer or "(unusable)", each.photos) for each in report.confusions]
        console().print(plain_table(("true label", "taken for", "photos"), confused[:_SHOWN]))
        if len(confused) > _SHOWN:
            typer.echo(f"and {counted(len(confused) - _SHOWN, 'more confusion')}, which --json lists.")
    typer.echo()
    rows = [(each.name, each.validation, each.unusable) for each in program.candidates]
    console().print(plain_table(("candidate", "right on validation photos", "unusable"), rows))
    typer.echo(printable(f"\nThe winner for {program.crop} is {program.winner}. Saved as {report.file}"))
    reused = counted(report.cached, "reply", "replies")
    typer.echo(f"Sent {report.calls} of at most {report.budget} requests, and reused {reused}.")
    for photo in report.skipped[:_SHOWN]:
        typer.echo(printable(f"Skipped {photo.path}: {photo.reason}"), err=True)
    if len(report.skipped) > _SHOWN:
        typer.echo(
            f"Skipped {counted(len(report.skipped) - _SHOWN, 'more file')}, which --json lists.", err=True
        )
    print_warnings(report.warnings)
