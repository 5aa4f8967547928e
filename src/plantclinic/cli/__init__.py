"""The command line: parse, call the clinic, show the result."""

import atexit
import gc
import io
import sys

import typer

from plantclinic.cli import (
    answer_evaluation,
    ask,
    bans,
    case_training,
    cases,
    consultations,
    doctor,
    entities,
    formulary,
    homes,
    indexing,
    knowledge,
    photo_evaluation,
    photos,
    registers,
    serve,
    users,
)

app = typer.Typer(
    help="Diagnose a plant from photos, and prescribe from the official register.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(serve.app)
app.add_typer(consultations.app)
app.add_typer(ask.app)
app.add_typer(doctor.app)
app.add_typer(homes.app)
app.add_typer(users.app, name="users")
app.add_typer(indexing.app)
app.add_typer(photos.app, name="photos")
app.add_typer(registers.app, name="register")
app.add_typer(formulary.app, name="formulary")
app.add_typer(bans.app, name="bans")
cases.app.add_typer(case_training.train_app)
app.add_typer(cases.app, name="cases")
app.add_typer(knowledge.app, name="knowledge")
app.add_typer(entities.app, name="entities")
case_training.evaluate_app.add_typer(photo_evaluation.evaluate_app)
case_training.evaluate_app.add_typer(entities.evaluate_app)
case_training.evaluate_app.add_typer(answer_evaluation.evaluate_app)
app.add_typer(case_training.evaluate_app, name="evaluate")


def main() -> None:
    # What a command loads stays to its end, so looking for garbage only delays it.
    gc.set_threshold(500_000 if sys.argv[1:2] == ["consult"] else 50_000)
    atexit.register(gc.freeze)
    # A Windows pipe would otherwise take the local code page, and fail on Chinese.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    app()
