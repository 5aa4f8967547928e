"""FastAPI, behind the gate."""

from typing import Any

from fastapi import FastAPI
from starlette.types import ASGIApp

from plantclinic.web.access.gate import Gate
from plantclinic.web.access.needs import is_public
from plantclinic.web.access.signing_in import hashing_turns

_BEARER = {
    "type": "http",
    "scheme": "bearer",
    "description": "A token from the account page or /api/v1/sign-in. A server without accounts needs none.",
}


class GuardedApp(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        """A middleware that is added sits inside FastAPI's own, whose 413 and 500 would pass it by."""
        self.state.hashing = hashing_turns()
        return Gate(super().build_middleware_stack(), self)

    def openapi(self) -> dict[str, Any]:
        schema = super().openapi()
        schema["components"]["securitySchemes"] = {"bearer": _BEARER}
        needed: list[dict[str, list[str]]] = [{"bearer": []}, *([] if self.state.site.accounts else [{}])]
        for path, operations in schema["paths"].items():
            for operation in operations.values():
                operation["security"] = [] if is_public(path) else needed
        return schema
