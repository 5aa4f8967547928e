"""Opening, migrating and transacting."""

from contextlib import AbstractContextManager
from pathlib import Path

from pydantic import SecretStr
from sqlalchemy import Connection

from plantclinic.errors import StoreError
from plantclinic.store.backends import backend_for
from plantclinic.store.backends.base import Lock
from plantclinic.store.schema import upgrade, version_in

SCHEMA = "0013"
RESTORING_FILE = ".restoring"


class Database:
    """In the home's own file, or with `url` on PostgreSQL."""

    def __init__(self, home: Path, url: SecretStr | None = None) -> None:
        self.home = home
        self.backend = backend_for(home, url)
        try:
            self._open()
        except BaseException:
            self.close()
            raise

    def reading(self) -> AbstractContextManager[Connection]:
        """One unchanging view, whatever is imported meanwhile."""
        return self.backend.reading()

    def writing(self) -> AbstractContextManager[Connection]:
        """One writer at a time: what it reads stays true, and sequence numbers become visible in order."""
        return self.backend.writing()

    def lock(self, name: str) -> Lock:
        """Held across transactions and processes, and freed when its holder dies."""
        return self.backend.lock(name)

    def close(self) -> None:
        self.backend.close()

    def _open(self) -> None:
        with self.backend.explained():
            self.home.mkdir(parents=True, exist_ok=True)
            with self.lock("schema"):
                self.backend.check_home()
                self._migrate()

    def _migrate(self) -> None:
        with self.reading() as connection:
            found = version_in(connection)
        refuse_newer(found, f"The database {self.backend.name}")
        restoring = self.home / RESTORING_FILE
        if found is None and restoring.exists():
            raise StoreError(f"A restore into {self.home} was cut short. Run `plantclinic restore` again.")
        if found != SCHEMA:
            with self.writing() if found else self.backend.founding() as connection:
                upgrade(connection)
        if restoring.exists():
            restoring.unlink()


def refuse_newer(version: str | None, what: str) -> None:
    if version and version > SCHEMA:
        raise StoreError(f"{what} was written by a newer plantclinic. Upgrade to open it.")
