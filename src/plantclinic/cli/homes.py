"""`backup`, `restore` and `move`. No clinic is opened first, as that would make or upgrade one."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from plantclinic.cli.session import (
    AsJson,
    Bars,
    counted,
    print_json,
    print_outcome,
    print_warnings,
    printable,
    report_error,
)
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
    """Move the clinic to PostgreSQL, and its indexes to Milvus where that is set.

    They are named by PLANTCLINIC_DATABASE_URL and PLANTCLINIC_MILVUS_URI.
    """
    from plantclinic.clinic.facade import Clinic
    from plantclinic.store.moving import move

    warnings = []
    with _running(as_json) as (settings, bars):
        if settings.database_url is None:
            raise InputError("Set PLANTCLINIC_DATABASE_URL to an empty PostgreSQL database, and keep it set.")
        rows = move(settings.home, settings.database_url, bars)
        # At once, since the move stands even if Milvus then fails.
        typer.echo(printable(_moved(rows, settings.home)), err=as_json)
        if settings.milvus_uri:
            with Clinic(progress=bars) as clinic:
                warnings = clinic.index()
    print_warnings(warnings)
    if as_json:
        print_json({"moved": rows is not None, "rows": rows or {}, "warnings": warnings})
    elif settings.milvus_uri and not warnings:
        typer.echo("Its indexes are on Milvus.")


def _moved(rows: dict[str, int] | None, home: Path) -> str:
    if rows is None:
        return "The clinic is in that database already."
    return (
        f"Moved {sum(rows.values()):,} rows to PostgreSQL. Keep PLANTCLINIC_DATABASE_URL set from now on.\n"
        f"{home} is still needed. Its clinic.db is no longer used, and you may delete it."
    )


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
    return f"{manifest.rows:,} rows and {counted(len(manifest.files), 'file')}"


def _tell(manifest: "Manifest", as_json: bool, message: str) -> None:
    rows = {name: table.rows for name, table in manifest.tables.items()}
    print_outcome(
        {"made": manifest.made.isoformat(), "rows": rows, "files": len(manifest.files)}, message, as_json
    )
