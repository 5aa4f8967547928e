import os
from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from plantclinic.cli.session import AsJson, counted, open_clinic, print_json, printable
from plantclinic.results.exports import GraphExport

app = typer.Typer()
_FOLDER = "plantclinic-graph"


class Format(StrEnum):
    graphml = "graphml"
    csv = "csv"


@app.command()
def export(
    folder: Annotated[Path | None, Argument(help=f"Default: a new one, named {_FOLDER}.")] = None,
    form: Annotated[Format | None, Option("--format", case_sensitive=False, help="Default: both.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write the graph as GraphML, and as CSV with the Cypher that loads it into Neo4j."""
    with open_clinic(as_json) as clinic:
        written = clinic.knowledge.export(folder or _new_folder(), format=form and form.value)
    print_json(written) if as_json else _print_export(written)


def _new_folder() -> Path:
    names = (_FOLDER if number == 1 else f"{_FOLDER}-{number}" for number in count(1))
    return Path(next(name for name in names if not os.path.lexists(name)))


def _print_export(written: GraphExport) -> None:
    typer.echo(
        f"Exported {counted(written.nodes, 'entity', 'entities')} and {counted(written.edges, 'relation')}."
    )
    for what, path in (("GraphML", written.graphml), ("Cypher for Neo4j, beside its CSV", written.cypher)):
        if path:
            typer.echo(printable(f"{what}: {path}"))
    typer.echo("Pesticides and doses in it are quotations from documents, not advice.")
