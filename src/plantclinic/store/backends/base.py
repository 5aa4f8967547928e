"""What each engine must give."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from sqlalchemy import Column, Connection, Engine
from sqlalchemy.exc import DBAPIError

from plantclinic.errors import InputError, PlantClinicError, StoreError

BUSY_SECONDS = 60
# Reads nest, so threads that waited for a connection could be waiting for each other.
POOL: dict[str, Any] = {"pool_size": 10, "max_overflow": -1, "pool_use_lifo": True}
TOO_LARGE = "A number is too large for the database."

to_json = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))


class Lock(Protocol):
    def acquire(self, timeout: float | None = None) -> AbstractContextManager[object]:
        """Raises `filelock.Timeout`. With none, or a negative one, it waits for ever."""

    def release(self) -> None: ...

    def __enter__(self) -> object: ...

    def __exit__(self, kind: Any, error: Any, trace: Any, /) -> None: ...


class Backend(ABC):
    def __init__(self, home: Path, name: str, engine: Engine) -> None:
        self.home, self.name, self._engine = home, name, engine

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self.explained(), self._engine.begin() as connection:
            self._begin_reading(connection)
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self.explained(), self._engine.begin() as connection:
            self._begin_writing(connection)
            yield connection

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            raise self._explanation(error) from error
        except UnicodeEncodeError as error:
            raise InputError(
                "A value holds bytes that are not text. Check the terminal's encoding."
            ) from error
        except OSError as error:
            raise StoreError(f"Cannot use the home folder {self.home}: {error.strerror}.") from error

    @abstractmethod
    def lock(self, name: str) -> Lock: ...

    @abstractmethod
    def check_locks(self) -> None:
        """Raises a `StoreError` where this thread has lost one."""

    @abstractmethod
    def check_home(self) -> None:
        """Refuses a database that is not this home's."""

    @abstractmethod
    def founding(self) -> AbstractContextManager[Connection]:
        """The one transaction that gives an empty database its tables, and makes it this home's."""

    @abstractmethod
    def last_key(self, connection: Connection, key: Column[int]) -> int:
        """The highest that was ever given out, also if its row is gone."""

    @abstractmethod
    def set_last_key(self, connection: Connection, key: Column[int], last: int) -> None: ...

    @abstractmethod
    def _begin_reading(self, connection: Connection) -> None: ...

    @abstractmethod
    def _begin_writing(self, connection: Connection) -> None: ...

    @abstractmethod
    def _explanation(self, error: DBAPIError) -> PlantClinicError: ...
