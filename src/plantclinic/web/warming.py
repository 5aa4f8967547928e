"""Does in the background what the first visitors would otherwise wait for. It stores no case."""

import gc
import logging
import threading
from contextlib import suppress

from fastapi import FastAPI
from PIL import Image

from plantclinic.clinic.browsing import Search
from plantclinic.errors import InputError, PlantClinicError
from plantclinic.knowledge.graph import digests
from plantclinic.results.case import Case
from plantclinic.results.history import Selection
from plantclinic.web.rendering import LANGUAGES, templates
from plantclinic.web.site import Site

_THREAD = "warm-up"
_log = logging.getLogger(__name__)


def start(app: FastAPI) -> None:
    threading.Thread(target=warm, args=(app.state.site,), name=_THREAD, daemon=True).start()


def is_running() -> bool:
    return any(thread.name == _THREAD for thread in threading.enumerate())


def warm(site: Site) -> None:
    _log.info("Loading the models. The first start downloads them.")
    is_whole = True
    for what, step in {
        "Pages": _pages,
        "Listings": _list,
        "Consultations": _consult,
        "Photos": _look,
        "Questions": _ask,
    }.items():
        try:
            step(site)
        except PlantClinicError as error:
            _log.warning("%s are not ready, and are tried again on first use. %s", what, error)
            is_whole = False
    # A full collection would otherwise walk all that was loaded, while every request waits.
    gc.collect()
    gc.freeze()
    if is_whole:
        _log.info("The models are loaded.")


def _pages(_: Site) -> None:
    for environment in map(templates, LANGUAGES):
        for name in environment.list_templates():
            environment.get_template(name)


def _list(site: Site) -> None:
    for region in site.parts.browser.holdings():
        site.parts.browser.page(Search(region), 0, 1, "en")
    site.parts.casebook.dashboard(Selection())


def _consult(site: Site) -> None:
    from plantclinic.clinic.consulting import consult
    from plantclinic.consultation.opening import opened

    case = Case(crop="tomato", symptoms="brown spots on the leaves")
    consult(site.parts, opened(case, site.parts.vocabulary), local=True)


def _look(site: Site) -> None:
    from plantclinic.readers.photos import Photo

    site.parts.classifier.is_usable(Photo("", "", Image.new("RGB", (224, 224))))


def _ask(site: Site) -> None:
    site.clinic.ask("Why do tomato leaves get brown spots?", keep=False, composed=True)
    with suppress(InputError):
        site.parts.reading_room.entity("aphids", digests.Selection(), None, "en")
