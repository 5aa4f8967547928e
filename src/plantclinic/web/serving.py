"""Runs the app, in one process or several, until it is told to stop."""

import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import uvicorn
from starlette.types import ASGIApp
from uvicorn.supervisors import Multiprocess

from plantclinic.clinic.facade import Clinic
from plantclinic.errors import InputError, PlantClinicError
from plantclinic.web import warming
from plantclinic.web.access.users import has_admin
from plantclinic.web.app import create_app
from plantclinic.web.lane import Lane
from plantclinic.web.listening import Address

_GRACE_SECONDS = 10
# A thread gives way for each row that it reads. At Python's 5 ms, a page would crawl behind any long request.
_SWITCH_SECONDS = 0.0005
# No request is logged: an address holds what was searched for.
_LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"format": "%(asctime)s %(levelname)s %(message)s", "datefmt": "%Y-%m-%d %H:%M:%S"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "loggers": {
        "plantclinic": {"handlers": ["stderr"], "level": "INFO", "propagate": False},
        "uvicorn": {"handlers": ["stderr"], "level": "WARNING", "propagate": False},
    },
}


def serve(
    host: str, port: int, *, workers: int, accounts: bool | None, warm_up: bool, say: Callable[[str], None]
) -> None:
    address = Address.of(host)
    with Clinic() as clinic:
        settings = clinic._parts.settings
        accounts = needs_accounts(clinic, address, accounts)
        with address.listen(port) as listener:
            config = uvicorn.Config(
                partial(_app, clinic if workers == 1 else None, accounts, warm_up),
                factory=True,
                workers=workers,
                ws="none",
                lifespan="on",
                forwarded_allow_ips=settings.trusted_proxies,
                log_config=_LOGGING,
                access_log=False,
                server_header=False,
                timeout_graceful_shutdown=_GRACE_SECONDS,
                # A worker that is loading a model can be silent for longer than uvicorn's five seconds.
                timeout_worker_healthcheck=120,
            )
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            with suppress(KeyboardInterrupt):
                say(greeting(address, listener.getsockname()[1], settings.public_url))
                _run(config, listener)
    if warming.is_running():
        # Python would wait for the download, or abort in the middle of ONNX Runtime.
        os._exit(0)


def needs_accounts(clinic: Clinic, address: Address, wanted: bool | None) -> bool:
    """A home with an admin asks for them on loopback too, where a proxy may be bringing in strangers."""
    is_shared = not address.is_loopback or clinic._parts.settings.public_url is not None
    if is_shared and wanted is False:
        raise InputError("--no-accounts is only for 127.0.0.1, with no PLANTCLINIC_PUBLIC_URL.")
    if has_admin(clinic._parts.database):
        return wanted is not False
    if is_shared or wanted:
        raise InputError(
            "To be reached from other machines, the clinic needs accounts, and it has no admin yet. "
            "Make one with: plantclinic users add NAME --role admin"
        )
    return False


def greeting(address: Address, port: int, public_url: str | None) -> str:
    own = address.url(port)
    lines = [f"Open {public_url} (served at {own})" if public_url else f"Open {own}"]
    if address.is_every_address and not public_url:
        lines.append(f"Other machines use this one's name or address, with port {port}.")
    if not address.is_loopback and not (public_url or "").startswith("https:"):
        lines.append("This is plain HTTP: passwords travel unencrypted. Put a proxy with HTTPS in front.")
    return "\n".join([*lines, "Press Ctrl+C to stop."])


def _app(clinic: Clinic | None, accounts: bool, warm_up: bool) -> ASGIApp:
    """A worker is given no clinic, and opens its own."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    clinic = clinic or Clinic()
    app = create_app(clinic, accounts=accounts)
    if warm_up:
        warming.start(app)
    return Lane(app)


def _run(config: uvicorn.Config, listener: socket.socket) -> None:
    if config.workers == 1:
        uvicorn.Server(config).run([listener])
        return
    supervisor = Multiprocess(config, [listener])
    supervisor.run()
    if any(worker.exitcode == uvicorn.config.STARTUP_FAILURE for worker in supervisor.processes):
        raise PlantClinicError("A worker could not start.")
