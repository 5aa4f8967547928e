"""Where a request comes from: which address, by which host name, and from which site's page."""

import re
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from fastapi import Request

from plantclinic.web.refusals import ForbiddenError

SAFE_METHODS = frozenset({"GET", "HEAD", "OPTIONS"})
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")
_PROXIES = re.compile(rb"forwarded|via|x-forwarded-.*|x-real-ip|.*-(connecting|client)-ip")


def address_of(request: Request) -> str:
    """For counting. An IPv6 subscriber has a whole /64 to choose from."""
    address = _ip(request.client.host if request.client else "")
    if isinstance(address, IPv6Address):
        return str(ip_network((int(address), 64), strict=False) if int(address) >> 64 else address)
    return str(address or "unknown")


def check_local(request: Request) -> None:
    """Without accounts, whoever gets through is the admin."""
    is_proxied = any(_PROXIES.fullmatch(name) for name, _ in request.scope["headers"])
    if is_proxied or not _is_loopback(request.client.host if request.client else ""):
        raise ForbiddenError(
            "This clinic runs without accounts, so it serves only its own machine, and not through a proxy. "
            "Start it with accounts."
        )
    # A hostile site can point its own name at 127.0.0.1, but the browser still sends that name.
    host = _name_in(request.headers.get("host", ""))
    if host != "localhost" and not _is_loopback(host):
        raise ForbiddenError(
            "This clinic runs without accounts, so it answers only to localhost and 127.0.0.1."
        )


def check_host(request: Request, public_url: str | None) -> None:
    """Addresses pass, as proxies use them, and no other site can have one for its name."""
    host = _name_in(request.headers.get("host", ""))
    is_known = (
        public_url is None or host in ("localhost", _name_in(public_url.partition("://")[2])) or _ip(host)
    )
    if not host or not is_known:
        raise ForbiddenError("This clinic does not answer to this host name.")


def check_site(request: Request, public_url: str | None, *, has_session: bool) -> None:
    """Another site may link to a page, and do nothing else."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    is_safe = request.method in SAFE_METHODS
    if site is not None:
        passes = site in ("same-origin", "none") or (
            is_safe and request.headers.get("sec-fetch-mode") == "navigate"
        )
    elif origin is not None:
        # Browsers send no Sec-Fetch-Site over plain HTTP, except to their own machine.
        passes = origin.lower() in (
            public_url,
            f"{request.scope['scheme']}://{request.headers['host'].lower()}",
        )
    else:
        passes = is_safe or not has_session
    if not passes:
        raise ForbiddenError(
            "This request does not come from the clinic's own pages. A program sends an API token."
        )


def _name_in(host: str) -> str:
    found = _HOST.fullmatch(host.lower())
    return found[1] or found[2] if found else ""


def _is_loopback(text: str) -> bool:
    address = _ip(text)
    return address is not None and address.is_loopback


@lru_cache(maxsize=256)
def _ip(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
