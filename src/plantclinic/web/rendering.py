"""Pages, in the reader's language. Every value is escaped: no template marks one as safe."""

import re
from functools import cache, partial
from typing import Annotated, get_args
from urllib.parse import urlencode

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from jinja2 import Environment, PackageLoader, StrictUndefined

from plantclinic.errors import PlantClinicError
from plantclinic.results.base import Language
from plantclinic.results.case import REGION_CODE
from plantclinic.web import assets, cards, places
from plantclinic.web.access.people import person_of
from plantclinic.web.fragments import remembered
from plantclinic.web.messages import own_messages, text, without_flags
from plantclinic.web.passages import passage_address
from plantclinic.web.translating import translated
from plantclinic.wording import Wording, percent

LANGUAGES: tuple[Language, ...] = get_args(Language)
_YEAR_SECONDS = 365 * 24 * 3600
_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)


@cache
def templates(language: Language) -> Environment:
    """One for each language, so that an imported macro needs no context."""
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        lang=language, t=partial(text, language), wording=Wording(language), static=assets.address
    )
    environment.globals.update(cards=cards, remembered=remembered, places=places)
    environment.filters["percent"] = percent
    environment.globals["passage_address"] = passage_address
    environment.filters["said"] = partial(without_flags, language=language)
    environment.tests["web_address"] = lambda address: bool(_WEB_ADDRESS.match(address or ""))
    environment.tests["worded"] = lambda code: code in own_messages()
    return environment


class Screen:
    """One request's browser, and what it remembers."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.language = _language_of(request)
        self._remembered: dict[str, str] = {"lang": self.language} if "lang" in request.query_params else {}

    @property
    def region(self) -> str | None:
        """The last one chosen in this browser. It fills in a form, and is never applied unseen."""
        last = self.request.cookies.get("region", "")
        return last if REGION_CODE.fullmatch(last) else None

    def remember_region(self, region: str | None) -> None:
        if region and REGION_CODE.fullmatch(region):
            self._remembered["region"] = region

    def text(self, code: str, /, **values: object) -> str:
        return text(self.language, code, **values)

    def worded(self, error: PlantClinicError) -> PlantClinicError:
        """The same error, with its message as this reader needs it."""
        vocabulary = self.request.app.state.site.parts.vocabulary
        error.args = (without_flags(translated(error, self.language, vocabulary), self.language),)
        return error

    def html(self, template: str, /, **values: object) -> str:
        shared = {"screen": self, "person": person_of(self.request), "site": self.request.app.state.site}
        return templates(self.language).get_template(template).render(shared | values)

    def render(self, template: str, /, *, status: int = 200, **values: object) -> Response:
        page = self.html(template, **values).encode(errors="replace")
        return self.remembering(HTMLResponse(page, status))

    def redirect(self, path: str, /, **query: object) -> Response:
        given = urlencode({name: value for name, value in query.items() if value is not None})
        return self.remembering(RedirectResponse(f"{path}?{given}" if given else path, 303))

    def link(self, **changes: object) -> str:
        """To this page, with these in its query. None takes one out."""
        if self.request.method != "GET":
            return f"/?{urlencode(changes)}"
        kept = [pair for pair in self.request.query_params.multi_items() if pair[0] not in changes]
        return f"?{urlencode([*kept, *(pair for pair in changes.items() if pair[1] is not None)])}"

    def remembering(self, response: Response) -> Response:
        for name, value in self._remembered.items():
            response.set_cookie(name, value, max_age=_YEAR_SECONDS, samesite="lax")
        return response


def _language_of(request: Request) -> Language:
    accepted = (each.strip()[:2].lower() for each in request.headers.get("accept-language", "").split(","))
    wishes = (request.query_params.get("lang"), request.cookies.get("lang"), *accepted)
    return next((known for wish in wishes for known in LANGUAGES if known == wish), "en")


async def _screen(request: Request) -> Screen:
    return Screen(request)


Shown = Annotated[Screen, Depends(_screen)]
