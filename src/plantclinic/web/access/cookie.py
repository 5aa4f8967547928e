"""A browser's session."""

from fastapi import Request, Response

from plantclinic.web.access.credentials import MAX_SESSION_SECONDS


def is_secure(request: Request) -> bool:
    public_url = request.app.state.site.parts.settings.public_url or ""
    return request.scope["scheme"] == "https" or public_url.startswith("https:")


def name_for(request: Request) -> str:
    """With the prefix, a browser lets no neighbouring subdomain set it."""
    return "__Host-plantclinic" if is_secure(request) else "plantclinic"


def keep(request: Request, response: Response, secret: str | None) -> Response:
    """None takes it away."""
    age = MAX_SESSION_SECONDS if secret else 0
    response.set_cookie(
        name_for(request), secret or "", age, secure=is_secure(request), httponly=True, samesite="lax"
    )
    return response
