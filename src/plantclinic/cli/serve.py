"""`serve`: the web app and the REST API."""

from typing import Annotated

import typer
from typer import Option

from plantclinic.cli.session import report_error
from plantclinic.errors import PlantClinicError

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str, Option(help="0.0.0.0 lets other machines in, and needs accounts.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    workers: Annotated[int, Option(min=1, max=64, help="Processes. Each loads its own models.")] = 1,
    accounts: Annotated[
        bool | None,
        Option(help="Ask people to sign in. Default: where there is an admin, or others can connect."),
    ] = None,
    warm_up: Annotated[bool, Option(help="Load the models at once, not on first use.")] = True,
) -> None:
    """Open the clinic in a browser, and to programs under /api/v1."""
    from plantclinic.web import serving

    try:
        serving.serve(host, port, workers=workers, accounts=accounts, warm_up=warm_up, say=typer.echo)
    except PlantClinicError as error:
        report_error(error, False)
        raise typer.Exit(1) from error
