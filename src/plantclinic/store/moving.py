"""Moving a home's database from SQLite to PostgreSQL, in one transaction."""

from contextlib import closing
from pathlib import Path

from pydantic import SecretStr
from sqlalchemy import Connection

from plantclinic.errors import InputError, StoreError
from plantclinic.progress import Progress, silent
from plantclinic.store.backends import postgres_at
from plantclinic.store.backends.base import Backend
from plantclinic.store.backends.pairing import Pairing
from plantclinic.store.database import Database
from plantclinic.store.rows import Tally, count_rows, last_key, read_rows, write_rows
from plantclinic.store.schema import upgrade
from plantclinic.store.tables import metadata


def move(home: Path, url: SecretStr, progress: Progress = silent) -> dict[str, int] | None:
    """The rows of each table, or None where the home is in that database already."""
    pairing = Pairing(home)
    with closing(postgres_at(home, url)) as target, target.explained():
        if not pairing.has_database:
            raise InputError(f"{home} holds no clinic to move. A new one starts in PostgreSQL by itself.")
        with target.lock("schema"):
            found = target.clinic_id()
            if pairing.is_settled or (found and found == pairing.home_id()):
                target.check_home()
                return None
            pairing.withdraw()
            # Holding the source's turn to write keeps out what would be lost. Nothing is written with it.
            with closing(Database(home)) as source, source.writing() as old, target.founding() as new:
                upgrade(new)
                return _copy(source.backend, old, target, new, progress)


def _copy(
    source: Backend, old: Connection, target: Backend, new: Connection, progress: Progress
) -> dict[str, int]:
    counts = {table.name: count_rows(old, table) for table in metadata.sorted_tables}
    tally = Tally("Copying rows", sum(counts.values()), progress)
    for table in metadata.sorted_tables:
        with closing(read_rows(old, table)) as rows:
            write_rows(target, new, table, tally.of(rows), last_key(source, old, table))
        if (copied := count_rows(new, table)) != counts[table.name]:
            raise StoreError(
                f"Only {copied} of {counts[table.name]} rows of {table.name} arrived. Nothing was moved."
            )
    return counts
