"""What a phone keeps, to install the clinic and take a case with no connection. None of it is private."""

import json
from functools import cache
from importlib.metadata import version

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from plantclinic.web import assets
from plantclinic.web.rendering import LANGUAGES, Shown

router = APIRouter()


@router.get("/manifest.webmanifest")
async def manifest() -> Response:
    icons = [
        {"src": assets.address(f"icon-{side}.png"), "sizes": f"{side}x{side}", "purpose": "any maskable"}
        for side in (192, 512)
    ]
    names = {"id": "/", "name": "plantclinic", "start_url": "/", "display": "standalone"}
    colours = {"theme_color": "#17452f", "background_color": "#f5f4ed"}
    return JSONResponse({**names, **colours, "icons": icons}, media_type="application/manifest+json")


@router.get("/service-worker.js")
async def service_worker() -> Response:
    return Response(_worker_script(), media_type="text/javascript")


@router.get("/offline")
def offline_page(screen: Shown) -> Response:
    return screen.render("offline/page.html", person=None)


@cache
def _worker_script() -> str:
    """A browser fetches the kept files again when this text changes."""
    release = {
        "name": f"{version('plantclinic')}-{assets.version()}",
        "languages": LANGUAGES,
        "assets": [assets.address(file.name) for file in sorted(assets.FOLDER.iterdir())],
    }
    script = (assets.FOLDER / "service-worker.js").read_text(encoding="utf-8")
    return f"const RELEASE = {json.dumps(release)};\n{script}"
