from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from plantclinic.cli import photo_programs
from plantclinic.cli.layout import plain_table
from plantclinic.cli.session import AsJson, console, open_clinic, print_json, print_warnings, printable
from plantclinic.results.diagnosis import PhotoTraining

app = typer.Typer(help="What photos can be diagnosed as, and teaching it more.", no_args_is_help=True)


@app.command()
def train(
    folder: Annotated[
        Path, Argument(help="Holds CROP/PROBLEM/ folders, or PROBLEM/ folders with --crop.", readable=False)
    ],
    crop: Annotated[str | None, Option(help="The crop of all the folders.")] = None,
    as_json: AsJson = False,
) -> None:
    """Add your own crops and problems to the shipped ones."""
    with open_clinic(as_json) as clinic:
        training = clinic.train_photos(folder, crop=crop)
    if as_json:
        print_json(training)
    else:
        _print(training)


@app.command()
def classes(as_json: AsJson = False) -> None:
    """List the crops and problems that a photo can be diagnosed as."""
    with open_clinic(as_json) as clinic:
        found = clinic.photo_classes()
    if as_json:
        print_json({"classes": [{"crop": crop, "problem": problem} for crop, problem in found]})
    else:
        console().print(plain_table(("crop", "problem"), found))


app.command()(photo_programs.optimise)
app.command()(photo_programs.programs)
app.command()(photo_programs.remove_program)


def _print(training: PhotoTraining) -> None:
    typer.echo(
        f"Used {training.photos_used} photos, {training.photos_new} of them new. "
        f"The classifier knows {training.classes_known} classes."
    )
    rows = [
        (each.crop, each.problem, "new" if each.added else "known", each.photos, each.held_out)
        for each in training.classes
    ]
    console().print(plain_table(("crop", "problem", "class", "photos", "held-out accuracy"), rows))
    typer.echo(f"Held-out accuracy on these classes: {training.held_out}")
    typer.echo(f"Held-out accuracy on all classes: {training.held_out_overall}")
    for photo in training.skipped:
        typer.echo(printable(f"Skipped {photo.path}: {photo.reason}"), err=True)
    print_warnings(training.warnings)
