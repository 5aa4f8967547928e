"""What a browser is told with every response."""

from starlette.datastructures import MutableHeaders
from starlette.types import Message, Send

POLICY = (
    "default-src 'self'; img-src 'self' blob:; object-src 'none'; frame-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_ALWAYS = {
    "content-security-policy": POLICY,
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    # With no-referrer, a browser would give the Origin of our own forms as null.
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "permissions-policy": "geolocation=(), microphone=()",
}
_UNDER_HTTPS = {"strict-transport-security": "max-age=31536000", "cross-origin-opener-policy": "same-origin"}
_RAW = {
    False: MutableHeaders(_ALWAYS).raw,
    True: MutableHeaders(_ALWAYS | _UNDER_HTTPS).raw,
}


def with_headers(send: Send, *, secure: bool) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*message.get("headers", ()), *_RAW[secure]]
            MutableHeaders(scope=message).setdefault("cache-control", "no-store")
        await send(message)

    return sending
