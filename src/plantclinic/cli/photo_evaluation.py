from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from plantclinic.cli import case_flags
from plantclinic.cli.layout import grid, plain_table
from plantclinic.cli.session import (
    AsJson,
    console,
    open_clinic,
    print_json,
    print_warnings,
    printable,
)
from plantclinic.results.photo_scores import PhotoEvaluation

evaluate_app = typer.Typer()

Rows = Sequence[Sequence[str | None]]
Folder = Annotated[
    Path | None,
    Argument(help="Holds CROP/PROBLEM/ folders, or PROBLEM/ folders with --crop.", readable=False),
]
Crop = Annotated[str | None, Option(help="The crop of all the folders, or the one to take.")]
Other = Annotated[
    list[Path] | None, Option(metavar="FOLDER", help="Unlabelled photos on which uncertain is right.")
]
System = Annotated[
    list[str] | None,
    Option(
        metavar="NAME",
        help="bare, unoptimised, optimised, classifier or whole. Repeat it; by default all that run.",
    ),
]
Preset = Annotated[str | None, Option(metavar="NAME", help="Score its classes, and all else as other.")]
Sample = Annotated[int | None, Option(metavar="N", help="Take this many photos, from all classes.")]
Perturb = Annotated[
    list[str] | None,
    Option(
        metavar="NAME",
        help="Also try dark, bright, blur, jpeg (these four are paper), crop, occlusion, or all.",
    ),
]
Seed = Annotated[int, Option(metavar="N", help="For the sample, the bootstrap and the sheets.")]
Report = Annotated[Path | None, Option(metavar="FILE.html", help="Write one page with tables and plots.")]


@evaluate_app.command()
def photos(
    folder: Folder = None,
    crop: Crop = None,
    other: Other = None,
    system: System = None,
    preset: Preset = None,
    sample: Sample = None,
    perturb: Perturb = None,
    seed: Seed = 0,
    report: Report = None,
    as_json: AsJson = False,
) -> None:
    """Score and compare the diagnoses of labelled photos."""
    if folder is None and not other:
        raise typer.BadParameter("Give a folder of labelled photos, or --other.")
    with open_clinic(as_json) as clinic:
        result = clinic.evaluate_photos(
            folder,
            crop=crop,
            other=other or (),
            systems=system or (),
            preset=preset,
            sample=sample,
            perturb=perturb or (),
            seed=seed,
            report=report,
        )
    _print(result, as_json)


@evaluate_app.command()
def prescriptions(
    folder: Folder = None,
    region: case_flags.Region = None,
    register_file: Annotated[
        Path | None, Option(metavar="FILE", help="The register's own file, to judge against.")
    ] = None,
    sheets: Annotated[Path | None, Option(metavar="FOLDER", help="Write blinded sheets for raters.")] = None,
    ratings: Annotated[
        Path | None, Option(metavar="FOLDER", help="Score the run of --sheets by its filled sheets.")
    ] = None,
    stage: case_flags.Stage = None,
    harvest: case_flags.Harvest = None,
    setting: case_flags.Setting = None,
    user: case_flags.User = None,
    flowering: case_flags.Flowering = None,
    used: case_flags.Used = None,
    limit: case_flags.Limit = None,
    accept_old_register: case_flags.AcceptOldRegister = False,
    crop: Crop = None,
    other: Other = None,
    system: System = None,
    preset: Preset = None,
    sample: Sample = None,
    perturb: Perturb = None,
    seed: Seed = 0,
    report: Report = None,
    as_json: AsJson = False,
) -> None:
    """Score the pesticides, doses and pre-harvest intervals that follow from labelled photos.

    The details of the case are said with every photo, as in consult.
    """
    if ratings is None and not (region and (folder or other)):
        raise typer.BadParameter("Give a folder of labelled photos and --region, or --ratings.")
    with open_clinic(as_json) as clinic:
        options = {
            **case_flags.as_fields(
                region, stage, harvest, setting, user, flowering, used, limit, accept_old_register
            ),
            "register_file": register_file,
            "sheets": sheets,
            "ratings": ratings,
            "crop": crop,
            "other": other or None,
            "systems": system or None,
            "preset": preset,
            "sample": sample,
            "perturb": perturb or None,
            "seed": seed or None,
            "report": report,
        }
        given = {name: value for name, value in options.items() if value is not None}
        result = clinic.evaluate_prescriptions(folder, **given)
    _print(result, as_json)


def _print(result: PhotoEvaluation, as_json: bool) -> None:
    from plantclinic.evaluation.report import tables
    from plantclinic.evaluation.report.facts import INTERVALS, facts

    if as_json:
        print_json(result)
        return
    console().print(grid(facts(result.setup)), INTERVALS)
    for table in (
        tables.class_table(result),
        tables.diagnosis_table(result),
        *tables.prescription_tables(result),
        *tables.comparison_tables(result),
        *tables.robustness_tables(result),
    ):
        console().print(f"\n{table.title}", style="bold")
        console().print(plain_table(table.headings, _fitted(table.rows)))
        if table.note:
            console().print(table.note, style="dim")
    for file in result.files:
        typer.echo(printable(f"Wrote {file}"), err=True)
    for photo in result.setup.skipped:
        typer.echo(printable(f"Skipped {photo.path}: {photo.reason}"), err=True)
    print_warnings(result.warnings)


def _fitted(rows: Rows) -> Rows:
    """Counts, and then intervals, go under their figures in all cells or in none, as the width allows."""
    for old, new in (("\n", "  "), ("\n", "\n"), (" (", "\n(")):
        fitted = [[cell and cell.replace(old, new) for cell in row] for row in rows]
        lines = ("\n".join(filter(None, column)).split("\n") for column in zip(*fitted, strict=True))
        if sum(2 + max(map(len, each)) for each in lines) <= console().width:
            break
    return fitted
