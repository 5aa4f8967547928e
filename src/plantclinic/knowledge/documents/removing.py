"""Removing documents, and clearing away what is hidden."""

import os
from collections.abc import Sequence
from pathlib import Path

from plantclinic.errors import NotFoundError
from plantclinic.results.documents import Document
from plantclinic.store import document_writes, documents
from plantclinic.store.database import Database

LOCK = "documents"
_DOCUMENTS_AT_ONCE = 200


def origin_of(path: Path) -> str:
    return os.path.realpath(path.expanduser()).encode(errors="backslashreplace").decode()


def remove_documents(database: Database, targets: Sequence[int | str]) -> list[Document]:
    """All or none. A target is an id, or the file, folder or address that documents came from."""
    with database.lock(LOCK):
        sweep(database)  # Also where none is found: their removal may have been cut short.
        with database.reading() as connection:
            stored = documents.described(connection)
        chosen = {version: stored[version] for target in targets for version in _versions(stored, target)}
        if chosen:
            with database.writing() as connection:
                document_writes.hide(connection, chosen)
                document_writes.mark_incomplete(connection, {document.origin for document in chosen.values()})
        sweep(database)
    return list(chosen.values())


def sweep(database: Database) -> None:
    """Deletes old versions and what a killed import left, a little at a time. The caller holds the lock."""
    more = True
    while more:
        with database.writing() as connection:
            more = document_writes.delete_hidden(connection, _DOCUMENTS_AT_ONCE)


def _versions(stored: dict[int, Document], target: int | str) -> list[int]:
    if isinstance(target, int):
        found = [version for version, document in stored.items() if document.id == target]
    else:
        found = [version for version, document in stored.items() if _is_from(document.origin, target)]
    if not found:
        what = f"has the id {target}" if isinstance(target, int) else f'came from "{target}"'
        raise NotFoundError(f"No document {what}. `plantclinic knowledge list` shows them.")
    return found


def _is_from(origin: str, place: str) -> bool:
    return bool(place) and (origin == place or origin.startswith(tuple(place.rstrip(s) + s for s in "/\\")))
