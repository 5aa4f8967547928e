"""`backup`, `restore` and `move`. No clinic is opened for them, as that would make or upgrade one."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from plantclinic.cli.session import AsJson, Bars, print_json, printable, report_error
from plantclinic.errors import InputError, PlantClinicError

if TYPE_CHECKING:
    from plantclinic.settings import Settings
    from plantclinic.store.backups.format import Manifest

app = typer.Typer()
Archive = Annotated[Path, typer.Argument(metavar="FILE.zip")]


@app.command()
def backup(file: Archive, as_json: AsJson = False) -> None:
    """Save the whole clinic in one file, also while it is in use."""
    from plantclinic.store.backups.writing import back_up

    with _running(as_json) as (settings, bars):
        manifest = back_up(settings.home, settings.database_url, file, bars)
    _tell(manifest, as_json, f"Saved {_held(manifest)} in {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@app.command()
def restore(file: Archive, as_json: AsJson = False) -> None:
    """Make a clinic from a backup, in an empty home."""
    from plantclinic.store.backups.restoring import restore

    with _running(as_json) as (settings, bars):
        manifest = restore(file, settings.home, settings.database_url, bars)
    done = f"Restored {_held(manifest)} of {manifest.made:%Y-%m-%d, %H:%M} UTC into {settings.home}."
    _tell(manifest, as_json, f"{done}\nNow build its indexes with `plantclinic index`.")


@app.command()
def move(as_json: AsJson = False) -> None:
    """Move the clinic from SQLite to the PostgreSQL database of PLANTCLINIC_DATABASE_URL."""
    from plantclinic.store.moving import move

    with _running(as_json) as (settings, bars):
        if settings.database_url is None:
            raise InputError("Set PLANTCLINIC_DATABASE_URL to an empty PostgreSQL database, and keep it set.")
        rows = move(settings.home, settings.database_url, bars)
    if as_json:
        print_json({"moved": rows is not None, "rows": rows or {}})
    elif rows is None:
        typer.echo("The clinic is in that database already.")
    else:
        typer.echo(
            f"Moved {sum(rows.values()):,} rows, and counted them again. Keep the setting from now on."
        )
        typer.echo(printable(f"{settings.home} is still needed. Its clinic.db is not, and is as it was."))


@contextmanager
def _running(as_json: bool) -> Iterator[tuple["Settings", Bars]]:
    from plantclinic.clinic.parts import checked
    from plantclinic.settings import Settings

    try:
        with closing(Bars()) as bars:
            yield checked(Settings, {}), bars
    except PlantClinicError as error:
        report_error(error, as_json)
        raise typer.Exit(1) from error


def _held(manifest: "Manifest") -> str:
    return f"{manifest.rows:,} rows and {len(manifest.files):,} file(s)"


def _tell(manifest: "Manifest", as_json: bool, message: str) -> None:
    if as_json:
        rows = {name: table.rows for name, table in manifest.tables.items()}
        print_json({"made": manifest.made.isoformat(), "rows": rows, "files": len(manifest.files)})
    else:
        typer.echo(printable(message))
