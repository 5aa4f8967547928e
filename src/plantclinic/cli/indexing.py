"""`index`."""

from typing import Annotated

import typer
from typer import Argument, Option

from plantclinic.cli.session import AsJson, open_clinic, print_outcome, print_warnings

app = typer.Typer()


@app.command()
def index(
    names: Annotated[
        list[str] | None,
        Argument(metavar="[cases|knowledge|graph]...", help="Which. By default, all.", show_default=False),
    ] = None,
    rebuild: Annotated[bool, Option("--rebuild", help="Make them anew from the database.")] = False,
    with_model: Annotated[
        bool, Option("--with-model", help="Have the language model read what it has not, for the graph.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Bring the indexes up to date, locally or on Milvus, or make them anew."""
    with open_clinic(as_json) as clinic:
        warnings = clinic.index(*names or (), rebuild=rebuild, with_model=with_model)
    print_warnings(warnings)
    if as_json or not warnings:
        print_outcome({"warnings": warnings}, "The indexes are up to date.", as_json)
