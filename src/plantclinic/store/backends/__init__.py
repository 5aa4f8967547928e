"""SQLite and PostgreSQL, behind one set of guarantees."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import SecretStr

from plantclinic.errors import StoreError
from plantclinic.store.backends.base import Backend
from plantclinic.store.backends.sqlite import Sqlite

if TYPE_CHECKING:
    from plantclinic.store.backends.postgres import Postgres


def backend_for(home: Path, url: SecretStr | None) -> Backend:
    """Nothing is connected to yet, and no table is made."""
    return Sqlite(home) if url is None else postgres_at(home, url)


def postgres_at(home: Path, url: SecretStr) -> "Postgres":
    if not find_spec("psycopg"):
        raise StoreError(
            'PostgreSQL needs its driver. In your clone of plantclinic, run: pip install ".[postgres]"'
        )
    from plantclinic.store.backends.postgres import Postgres

    return Postgres(home, url)
