"""Who brings an index up to date: the command that changed the data, and a query only where none is at it."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from filelock import Timeout

from plantclinic.errors import SearchUnavailableError
from plantclinic.results.base import Note
from plantclinic.store.database import Database
from plantclinic.wording import Wording

_PATIENCE_SECONDS = 2


@contextmanager
def kept_without_server(warnings: list[Note]) -> Iterator[None]:
    """What was stored stays, and is indexed once the server is back."""
    try:
        yield
    except SearchUnavailableError as error:
        warnings.append(Wording().note("index_postponed", reason=error))


class Upkeep:
    def __init__(self, database: Database, name: str) -> None:
        self._database, self._name = database, name
        self._thread = threading.local()

    @contextmanager
    def taken(self) -> Iterator[None]:
        """For a writer, from before its data is visible until it is indexed. It may be nested."""
        if self._is_held:
            yield
            return
        with self._database.lock(self._name), self._holding():
            yield

    @contextmanager
    def if_free(self) -> Iterator[bool]:
        """For a query. It never waits for a writer, and briefly for another query that is at the same job."""
        with ExitStack() as held:
            if not self._is_held:
                with suppress(Timeout), ExitStack() as locks:
                    queue = self._database.lock(f"{self._name}-queries")
                    locks.enter_context(queue.acquire(timeout=_PATIENCE_SECONDS))
                    locks.enter_context(self._database.lock(self._name).acquire(timeout=0))
                    locks.enter_context(self._holding())
                    held.push(locks.pop_all())
            yield self._is_held

    @property
    def _is_held(self) -> bool:
        return getattr(self._thread, "holds", False)

    @contextmanager
    def _holding(self) -> Iterator[None]:
        self._thread.holds = True
        try:
            yield
        finally:
            self._thread.holds = False
