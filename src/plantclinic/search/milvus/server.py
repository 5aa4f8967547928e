"""One home's connection to Milvus. Every failure of it is a SearchUnavailableError."""

import hashlib
import logging
import threading
import time
from collections.abc import Collection
from functools import cached_property
from importlib.util import find_spec
from typing import Any

from plantclinic.errors import SearchUnavailableError
from plantclinic.settings import Settings
from plantclinic.store.database import Database
from plantclinic.store.home_names import home_name

_HOW_TO_INSTALL = 'In your clone of plantclinic, run: pip install ".[milvus]"'
_READ, _WRITE = 10, 100
"""So many times the timeout are allowed for these, once the server has answered."""
_SLOW_SECONDS, _REST_SECONDS = 0.5, 5
_REFUSED = "refuses this token. Check PLANTCLINIC_MILVUS_TOKEN"
_OUTAGES = {
    "UNAVAILABLE": "cannot be reached",
    "DEADLINE_EXCEEDED": "did not answer in time",
    "UNAUTHENTICATED": _REFUSED,
    "PERMISSION_DENIED": _REFUSED,
}


class Milvus:
    """Threads may share it."""

    def __init__(self, settings: Settings, database: Database) -> None:
        self.database, self.uri = database, settings.milvus_uri or ""
        self._token = settings.milvus_token.get_secret_value() if settings.milvus_token else ""
        self._seconds = settings.milvus_timeout_seconds
        self._client: Any = None
        self._connecting = threading.Lock()
        self._failure = 0.0, ""
        """Until when it is taken to be down, and why. Otherwise every query would wait for its timeout."""

    @cached_property
    def prefix(self) -> str:
        """Of this home's collections. A copy of the home has the same name, but another database."""
        own = f"{home_name(self.database)} {self.database.backend.name}".encode(errors="replace")
        return f"plantclinic_{hashlib.sha256(own).hexdigest()[:16]}_"

    def ask(self, method: str, *arguments: Any, **options: Any) -> Any:
        return self._call(method, arguments, options, self._seconds)

    def read(self, method: str, *arguments: Any, **options: Any) -> Any:
        return self._call(method, arguments, options, _READ * self._seconds)

    def write(self, method: str, *arguments: Any, **options: Any) -> Any:
        return self._call(method, arguments, options, _WRITE * self._seconds)

    def collections(self, family: str = "") -> list[str]:
        return sorted(name for name in self.ask("list_collections") if name.startswith(self.prefix + family))

    def drop(self, family: str, but: Collection[str] = ()) -> None:
        for name in self.collections(family):
            if name not in but:
                self.write("drop_collection", name)

    def close(self) -> None:
        with self._connecting:
            client, self._client = self._client, None
        if client is not None:
            client.close()

    def _call(self, method: str, arguments: tuple[Any, ...], options: dict[str, Any], seconds: float) -> Any:
        client, began = self._connected(), time.monotonic()
        try:
            return getattr(client, method)(*arguments, timeout=seconds, **options)
        except Exception as error:  # pymilvus lets gRPC's errors through, and some of Python's.
            if _outage(error) and client is self._client:
                self.close()
            raise self._failed(error, began) from error

    def _connected(self) -> Any:
        with self._connecting:
            until, reason = self._failure
            if time.monotonic() < until:
                raise SearchUnavailableError(reason)
            if self._client is None:
                connect, began = _client_class(), time.monotonic()
                try:
                    self._client = connect(self.uri, token=self._token, timeout=self._seconds, dedicated=True)
                except Exception as error:
                    raise self._failed(error, began) from error
            return self._client

    def _failed(self, error: Exception, began: float) -> SearchUnavailableError:
        outage, words = _outage(error), " ".join(str(getattr(error, "message", error)).split())
        said = outage or f"failed: {words.replace(self._token or chr(0), '***')[:300].rstrip('.')}"
        reason = f"Cannot search: Milvus at {self.uri} {said}."
        if outage and (now := time.monotonic()) - began > min(_SLOW_SECONDS, self._seconds / 2):
            self._failure = now + _REST_SECONDS, reason
        return SearchUnavailableError(reason)


def _client_class() -> Any:
    if not find_spec("pymilvus"):
        raise SearchUnavailableError(f"Cannot search: Milvus needs its client. {_HOW_TO_INSTALL}")
    from pymilvus import MilvusClient

    # It would print a traceback for each failure, which is reported anyway.
    for name in ("pymilvus", "pymilvus.milvus_client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    return MilvusClient


def _outage(error: BaseException) -> str | None:
    """None where the server was reached, and turned down this one call."""
    import grpc

    links = [error]
    while context := links[-1].__context__:  # Not __cause__: pymilvus raises an error from itself.
        links.append(context)
    return next((_OUTAGES.get(link.code().name) for link in links if isinstance(link, grpc.RpcError)), None)
