"""A home on PostgreSQL and its database hold the same id, so that neither is used without the other.

The home's file is written as pending just before the database commits its copy, and renamed after.
Whenever a process dies, the next can therefore tell how far it came.
"""

from pathlib import Path

from plantclinic.drafts import replacing
from plantclinic.errors import StoreError

SQLITE_FILE = "clinic.db"
ID_FILE, PENDING_FILE = "postgresql.id", "postgresql.pending"
_SETTING = "PLANTCLINIC_DATABASE_URL"


class Pairing:
    def __init__(self, home: Path) -> None:
        self._home, self._settled, self._pending = home, home / ID_FILE, home / PENDING_FILE

    @property
    def is_settled(self) -> bool:
        return self._settled.exists()

    @property
    def has_database(self) -> bool:
        return self.is_settled or (self._home / SQLITE_FILE).exists()

    def home_id(self) -> str | None:
        found = next((file for file in (self._settled, self._pending) if file.exists()), None)
        return found.read_text("ascii", "replace").strip() if found else None

    def propose(self, identity: str) -> None:
        with replacing(self._pending) as draft:
            draft.write_text(f"{identity}\n", "ascii")

    def withdraw(self) -> None:
        self._pending.unlink(missing_ok=True)

    def settle(self) -> None:
        if not self.is_settled:
            self._pending.replace(self._settled)

    def refuse_sqlite(self) -> None:
        if self._pending.exists():
            raise StoreError(
                f"The move of {self._home} to PostgreSQL has not ended. "
                f"Set {_SETTING}, and run `plantclinic move` again."
            )
        if self.is_settled:
            raise StoreError(f"The clinic of {self._home} is kept in PostgreSQL. Set {_SETTING} to open it.")

    def refuse_other(self, database: str, database_id: str | None) -> None:
        """`database_id` is None where the database holds no clinic."""
        if database_id is not None and database_id == self.home_id():
            return
        if self.is_settled:
            holds = "another clinic" if database_id else "no clinic"
            raise StoreError(
                f"The database {database} holds {holds}, so it is not that of {self._home}. Check {_SETTING}."
            )
        if (self._home / SQLITE_FILE).exists():
            raise StoreError(
                f"The clinic of {self._home} is still in SQLite. Run `plantclinic move`, or unset {_SETTING}."
            )
        if database_id is not None:
            raise StoreError(
                f"The database {database} belongs to another home folder than {self._home}. "
                "Set PLANTCLINIC_HOME to the one that all its processes share. "
                f"If that is lost, write {database_id} into {self._settled}."
            )
