from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from plantclinic.cli import case_flags
from plantclinic.cli.layout import plain_table
from plantclinic.cli.session import AsJson, console, open_clinic, print_json, read_date, report_error
from plantclinic.cli.sheet import Sheet
from plantclinic.errors import PhotoError
from plantclinic.results.consultation import Consultation

if TYPE_CHECKING:
    from plantclinic.clinic.facade import Clinic

app = typer.Typer()
Details = Annotated[bool, Option("--details", help="Also print rejected uses, sources and the trace.")]


@app.command()
def consult(
    photos: Annotated[list[Path] | None, Argument(help="Photos of one case.", readable=False)] = None,
    crop: Annotated[str | None, Option(help="The crop, by any known name.")] = None,
    symptoms: Annotated[str | None, Option(help="What you see; or with --continue, your reply.")] = None,
    continues: Annotated[
        str | None, Option("--continue", metavar="ID", help="Reply to a consultation, or add to its case.")
    ] = None,
    notes: Annotated[str | None, Option(help="Anything else, such as the weather.")] = None,
    severity: str | None = None,
    affected_part: str | None = None,
    field_distribution: Annotated[str | None, Option(help="Such as scattered, or along an edge.")] = None,
    district: str | None = None,
    onset: Annotated[str | None, Option(metavar="DATE", help="When it was first seen.")] = None,
    problem: Annotated[str | None, Option(help="The problem, if you know it. Skips diagnosis.")] = None,
    region: case_flags.Region = None,
    stage: case_flags.Stage = None,
    harvest: case_flags.Harvest = None,
    setting: case_flags.Setting = None,
    user: case_flags.User = None,
    flowering: case_flags.Flowering = None,
    used: case_flags.Used = None,
    area: Annotated[str | None, Option(help='Such as "2 ha", "20 m2", "5 acres" or "3 亩".')] = None,
    tank: Annotated[str | None, Option(help='Such as "15 L".')] = None,
    water: Annotated[str | None, Option(help='Such as "200 L/ha".')] = None,
    limit: case_flags.Limit = None,
    lang: Annotated[
        str | None,
        Option(metavar="en|zh|fr", help="Language of the result; by default that of the symptoms."),
    ] = None,
    accept_old_register: case_flags.AcceptOldRegister = False,
    local: Annotated[bool, Option("--local", help="Ask no language or vision model.")] = False,
    each: Annotated[bool, Option("--each", help="Take each photo as its own case.")] = False,
    details: Details = False,
    as_json: AsJson = False,
) -> None:
    """Diagnose a problem, and say what may be done about it."""
    if each and continues is not None:
        raise typer.BadParameter("--each starts new cases, so it does not go with --continue.")
    if photos and not problem:
        from plantclinic.diagnosis.classifier import load_ahead

        load_ahead()
    with open_clinic(as_json) as clinic:
        case: dict[str, Any] = {
            "crop": crop,
            "symptoms": symptoms,
            "notes": notes,
            "severity": severity,
            "affected_part": affected_part,
            "field_distribution": field_distribution,
            "district": district,
            "onset": read_date(onset, "onset"),
            "problem": problem,
            **case_flags.as_fields(
                region, stage, harvest, setting, user, flowering, used, limit, accept_old_register
            ),
            "area": area,
            "tank": tank,
            "water": water,
            "lang": lang and lang.lower(),
            "local": local,
        }
        case = {name: value for name, value in case.items() if value is not None}
        if each and photos:
            _consult_each(clinic, photos, case, details, as_json)
        else:
            _print(clinic.consult(photos or [], continues=continues, **case), details, as_json)


@app.command()
def show(
    consultation_id: Annotated[str, Argument(metavar="ID")], details: Details = False, as_json: AsJson = False
) -> None:
    """Print a stored consultation as it was last shown."""
    with open_clinic(as_json) as clinic:
        _print(clinic.consultation(consultation_id), details, as_json)


@app.command()
def history(
    limit: Annotated[int, Option(metavar="N", min=1, max=1_000_000)] = 20, as_json: AsJson = False
) -> None:
    """List stored consultations, the latest first."""
    with open_clinic(as_json) as clinic:
        found = clinic.consultations(limit=limit)
    if as_json:
        print_json({"consultations": found})
    else:
        rows = [(each.id, each.day, each.status, each.crop, each.problem) for each in found]
        console().print(plain_table(("id", "day", "status", "crop", "problem"), rows))


def _consult_each(
    clinic: "Clinic", photos: list[Path], case: dict[str, Any], details: bool, as_json: bool
) -> None:
    """A bad photo gives its own line, and the rest go on. Any other fault would repeat, and ends it."""
    failures = 0
    for photo in photos:
        try:
            _print(clinic.consult(photo, **case), details, as_json)
        except PhotoError as error:
            failures += 1
            report_error(error, as_json, {"photo": str(photo)})
    if failures == len(photos):
        raise typer.Exit(1)


def _print(consultation: Consultation, details: bool, as_json: bool) -> None:
    if as_json:
        print_json(consultation)
    else:
        console().print(Sheet(consultation, details))
