"""The imported files: listing them, and removing one with its records."""

from plantclinic.errors import NotFoundError
from plantclinic.results.records import RecordSource
from plantclinic.store import records as store
from plantclinic.store.database import Database

LOCK = "record-import"
_ROWS_AT_ONCE = 5_000


def list_sources(database: Database) -> list[RecordSource]:
    with database.reading() as connection:
        return store.imported_files(connection)


def remove_source(database: Database, source_id: int) -> RecordSource:
    with database.lock(LOCK):
        sweep(database)  # Also where the file is not found: its removal may have been cut short.
        source = next((each for each in list_sources(database) if each.id == source_id), None)
        if source is None:
            raise NotFoundError(
                f"No imported file has the id {source_id}. `plantclinic cases list` shows them."
            )
        with database.writing() as connection:
            store.set_active(connection, source.id, False)
        sweep(database)
    return source


def sweep(database: Database) -> None:
    """Deletes removed files and what a killed import left, a little at a time. The caller holds the lock."""
    more = True
    while more:
        with database.writing() as connection:
            more = store.delete_hidden(connection, _ROWS_AT_ONCE)
