"""Every failure as JSON for a program, and as a page for a person."""

import logging
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY

from plantclinic.errors import (
    InputError,
    NotFoundError,
    PlantClinicError,
    SearchUnavailableError,
    StoreError,
    UnknownNameError,
)
from plantclinic.results.base import Note, Result
from plantclinic.web.refusals import (
    FaultError,
    MethodError,
    Refusal,
    SignInError,
    over_the_limit,
    status_of,
)
from plantclinic.web.rendering import Screen

_log = logging.getLogger(__name__)


class Fault(Note):
    suggestions: list[str] = []  # noqa: RUF012
    """With `unknown_name`, the nearest known names."""


class Failure(Result):
    error: Fault


def fault_of(error: PlantClinicError) -> Fault:
    message = str(error)
    if status_of(error) == 503 and not isinstance(error, Refusal):
        # Its own words name the server's folders and endpoints.
        _log.error("%s", error)
        part = "store" if isinstance(error, StoreError) else "model or service"
        part = "search server" if isinstance(error, SearchUnavailableError) else part
        message = f"The clinic cannot use a {part} that this needs. The server's log says why."
    return Fault(
        code=error.code,
        message=message.encode(errors="replace").decode(),
        suggestions=list(error.suggestions) if isinstance(error, UnknownNameError) else [],
    )


def wants_json(request: Request) -> bool:
    accepted = request.headers.get("accept", "")
    return request.url.path.startswith("/api/") or accepted.startswith("application/json")


def respond(request: Request, error: PlantClinicError) -> Response:
    status, fault = status_of(error), fault_of(error)
    response: Response
    if wants_json(request):
        response = JSONResponse(Failure(error=fault).model_dump(), status)
    elif isinstance(error, SignInError) and request.method == "GET":
        wanted = request.url.path + (f"?{request.url.query}" if request.url.query else "")
        return RedirectResponse(f"/login?{urlencode({'next': wanted})}", 303)
    else:
        response = Screen(request).render("failure.html", status=status, fault=fault)
    if isinstance(error, Refusal) and error.retry_after:
        response.headers["Retry-After"] = str(error.retry_after)
    if isinstance(error, SignInError):
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def handle_failures(app: FastAPI) -> None:
    for kind in (PlantClinicError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _handle)


async def _handle(request: Request, raised: Exception) -> Response:
    response = respond(request, _as_ours(request, raised))
    if isinstance(raised, HTTPException):
        response.headers.update(raised.headers or {})
    return response


def _as_ours(request: Request, raised: Exception) -> PlantClinicError:
    match raised:
        case PlantClinicError():
            return raised
        case RequestValidationError():
            fault = raised.errors()[0]
            place = ".".join(map(str, fault["loc"][1:] or fault["loc"]))
            return InputError(f"{place}: {fault['msg'].removeprefix('Value error, ')}")
        case HTTPException(status_code=404):
            return NotFoundError("There is nothing at this address.")
        case HTTPException(status_code=405):
            return MethodError(f"This address does not take {request.method}.")
        case HTTPException(status_code=413):
            return over_the_limit(request.scope.get(MAX_BODY_SIZE_SCOPE_KEY, 0))
        case HTTPException(__cause__=OSError() as cause):
            return StoreError(f"Cannot keep an upload in the temporary folder: {cause.strerror}.")
        case HTTPException():
            return InputError(str(raised.detail))
    return FaultError("The clinic failed. The server's log says why.")
