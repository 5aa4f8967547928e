"""Puts the routes together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import APIRouter, FastAPI
from starlette.middleware.gzip import GZipMiddleware

from plantclinic.clinic.facade import Clinic
from plantclinic.web import health, offline
from plantclinic.web.access import api as access_api
from plantclinic.web.access import pages as access_pages
from plantclinic.web.access import user_pages
from plantclinic.web.access.guarded import GuardedApp
from plantclinic.web.ask import api as ask_api
from plantclinic.web.ask import pages as ask_pages
from plantclinic.web.assets import Assets
from plantclinic.web.consult import api as consult_api
from plantclinic.web.consult import names, sources
from plantclinic.web.consult import pages as consult_pages
from plantclinic.web.consult import posts as consult_posts
from plantclinic.web.failures import handle_failures
from plantclinic.web.formulary import routes as formulary
from plantclinic.web.jobs import api as jobs_api
from plantclinic.web.jobs import pages as jobs_pages
from plantclinic.web.jobs.dispatcher import Dispatcher
from plantclinic.web.knowledge import api as knowledge_api
from plantclinic.web.knowledge import document_pages
from plantclinic.web.knowledge import pages as knowledge_pages
from plantclinic.web.records import api as records_api
from plantclinic.web.records import confirming
from plantclinic.web.records import files as record_files
from plantclinic.web.records import pages as records_pages
from plantclinic.web.site import Site
from plantclinic.web.turns import model_turns

MAX_BODY_BYTES = 1_000_000
"""Of any request but an upload, whose route states its own."""
_DESCRIPTION = """\
A client that shows options must show `warnings` above them, and say that the label and local rules prevail.
An option or a listed use that is `withheld` must not be applied. A stored option can become so at any time.

A question's `message` may end with the command line's flags in brackets. They name the fields that answer it.
"""
# Given as a model, it would be listed under the media type of the route's success, such as a stream's.
_FAILURE = {
    "description": "A failure, with a stable `code`.",
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Failure"}}},
}

PAGES: list[APIRouter] = [
    consult_pages.router,
    consult_posts.router,
    names.router,
    sources.router,
    *formulary.PAGES,
    ask_pages.router,
    knowledge_pages.router,
    document_pages.uploads,
    document_pages.router,
    records_pages.router,
    confirming.router,
    record_files.router,
    record_files.uploads,
    jobs_pages.router,
    offline.router,
    access_pages.router,
    user_pages.router,
]
API: list[APIRouter] = [
    consult_api.router,
    consult_api.uploads,
    *formulary.API,
    ask_api.router,
    knowledge_api.router,
    knowledge_api.uploads,
    records_api.router,
    records_api.uploads,
    jobs_api.router,
    access_api.router,
]


@asynccontextmanager
async def _with_jobs(app: FastAPI) -> AsyncIterator[None]:
    with Dispatcher(app.state.site).running():
        yield


def create_app(clinic: Clinic, *, accounts: bool = False) -> FastAPI:
    app = GuardedApp(
        title="plantclinic",
        description=_DESCRIPTION,
        version=version("plantclinic"),
        # Both viewers of the schema load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        generate_unique_id_function=lambda route: route.name,
        max_body_size=MAX_BODY_BYTES,
        lifespan=_with_jobs,
    )
    app.state.site = site = Site(clinic, accounts)
    app.state.turns = model_turns(site.parts.settings)
    handle_failures(app)
    app.include_router(health.router)
    for router in PAGES:
        app.include_router(router, include_in_schema=False)
    for router in API:
        app.include_router(router, prefix="/api/v1", responses={"4XX": _FAILURE, "5XX": _FAILURE})
    app.mount("/static/{version}", Assets())
    app.add_middleware(GZipMiddleware, compresslevel=3)
    return app
