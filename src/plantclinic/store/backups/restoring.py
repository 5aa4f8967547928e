"""Making a home from a backup. The database comes last, in one transaction: until then nothing opens it."""

import json
import shutil
from contextlib import closing, suppress
from pathlib import Path

from pydantic import SecretStr
from sqlalchemy import Connection, delete
from sqlalchemy.exc import DataError, IntegrityError

from plantclinic.drafts import replacing
from plantclinic.errors import InputError, StoreError
from plantclinic.progress import Progress, silent
from plantclinic.store.backends import backend_for
from plantclinic.store.backends.base import Backend
from plantclinic.store.backends.pairing import PENDING_FILE, SQLITE_FILE, Pairing
from plantclinic.store.backends.sqlite import Sqlite
from plantclinic.store.backups.archive import Archive
from plantclinic.store.backups.format import Manifest, tables_in
from plantclinic.store.database import RESTORING_FILE
from plantclinic.store.rows import Tally, write_rows
from plantclinic.store.schema import upgrade, version_in
from plantclinic.store.tables import home_names


def restore(file: Path, home: Path, url: SecretStr | None, progress: Progress = silent) -> Manifest:
    with closing(Archive(file)) as archive, closing(backend_for(home, url)) as backend, backend.explained():
        home.mkdir(parents=True, exist_ok=True)
        with backend.lock("schema"):
            _clear_unfinished(backend)
            _refuse_unfit(home, archive.size if url is None else archive.files_size)
            try:
                _fill(backend, archive, progress)
            except BaseException:
                with suppress(StoreError):
                    _clear_unfinished(backend)
                raise
            (home / RESTORING_FILE).unlink()
    return archive.manifest


def _refuse_unfit(home: Path, size: int) -> None:
    present = (each.name for each in sorted(home.iterdir()))
    if name := next((name for name in present if not name.startswith(".") and name != "lost+found"), None):
        raise InputError(f"{home} is not empty: it has {name}. Set PLANTCLINIC_HOME to a new folder.")
    if size > (free := shutil.disk_usage(home).free):
        raise StoreError(
            f"The backup unpacks to {size / 1e9:.2f} GB, and {home} has {free / 1e9:.2f} GB free."
        )


def _fill(backend: Backend, archive: Archive, progress: Progress) -> None:
    names = archive.manifest.files
    with replacing(backend.home / RESTORING_FILE) as draft:
        draft.write_text(json.dumps(names), "ascii")
    with backend.founding() as connection:
        _load(backend, connection, archive, progress)
        for done, name in enumerate(names, start=1):
            archive.unpack(name, backend.home / name)
            progress("Restoring files", done, len(names))


def _load(backend: Backend, connection: Connection, archive: Archive, progress: Progress) -> None:
    from alembic.util import CommandError

    manifest, tally = archive.manifest, Tally("Restoring rows", archive.manifest.rows, progress)
    try:
        upgrade(connection, manifest.schema_version)
        for table in tables_in(connection, manifest.schema_version):
            last = entry.last_key if (entry := manifest.tables.get(table.name)) else 0
            write_rows(backend, connection, table, tally.of(archive.rows(table)), last)
    except CommandError:
        raise archive.damaged(f"there was never a schema {manifest.schema_version}") from None
    except (DataError, IntegrityError):
        raise archive.damaged(f"the rows of {table.name} do not fit it") from None
    upgrade(connection)
    # The original may still be in use, and a copy under its name would write to its indexes.
    connection.execute(delete(home_names))


def _clear_unfinished(backend: Backend) -> None:
    """Removes what a restore wrote before it failed or was killed, and nothing else."""
    home, note = backend.home, backend.home / RESTORING_FILE
    if not note.exists():
        return
    if not _is_committed(backend):
        backend.close()
        database = (f"{SQLITE_FILE}{suffix}" for suffix in ("", "-wal", "-shm"))
        for name in (*json.loads(note.read_bytes()), *database, PENDING_FILE):
            with suppress(OSError):
                (home / name).unlink()
            for folder in Path(name).parents[:-1]:
                with suppress(OSError):
                    (home / folder).rmdir()
    note.unlink()


def _is_committed(backend: Backend) -> bool:
    """On either engine, whichever the restore was for."""
    if (backend.home / SQLITE_FILE).exists():
        with closing(Sqlite(backend.home)) as file, file.reading() as connection:
            return version_in(connection) is not None
    with suppress(StoreError):
        backend.check_home()
    return Pairing(backend.home).is_settled
