"""`serve`: the web app and the REST API."""

from typing import Annotated

import typer

from plantclinic.cli.session import open_clinic

app = typer.Typer()


@app.command()
def serve(port: Annotated[int, typer.Option(min=0, max=65535)] = 8000) -> None:
    """Open the clinic in a browser, and to programs under /api/v1."""
    import uvicorn

    from plantclinic.web.app import create_app

    with open_clinic(False) as clinic:
        uvicorn.run(create_app(clinic), host="127.0.0.1", port=port)
