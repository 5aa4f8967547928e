"""`knowledge show`: an entity with its relations and sources."""

from typing import Annotated

import typer
from typer import Argument, Option

from plantclinic.cli.layout import grid
from plantclinic.cli.session import AsJson, console, open_clinic, print_json, printable
from plantclinic.results.graph import Entity

app = typer.Typer()


@app.command()
def show(
    name: Annotated[str, Argument(help="A pest, disease, plant, region or pesticide, by any name.")],
    region: Annotated[str | None, Option(metavar="XX", help="Check pesticides for this country.")] = None,
    every: Annotated[bool, Option("--all", help="Shorten no list.")] = False,
    as_json: AsJson = False,
) -> None:
    """Print what the documents say of an entity, with their pages."""
    with open_clinic(as_json) as clinic:
        entity = clinic.knowledge.show(name, region=region)
    print_json(entity) if as_json else print_entity(entity, every)


def print_entity(entity: Entity, every: bool = False) -> None:
    from plantclinic.cli.graph_page import Page

    page, out = Page(entity, every), console()
    out.print(printable(f"{page.name(entity.node)} ({entity.node.type.replace('_', ' ')})"), style="bold")
    out.print(grid(list(page.rows())))
    for warning in entity.warnings:
        out.print(printable(f"\n{warning.message}"))
    if page.sources:
        out.print("\nSources", style="bold")
        out.print(grid([(f"[{number}]", source) for source, number in page.sources.items()]))
    if page.is_shortened:
        out.print("\nSome lists are shortened. --all shows everything.")
