"""Backing up a home as it was at one moment, without holding up its writers."""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic import SecretStr
from sqlalchemy import Connection, Table

from plantclinic.drafts import replacing
from plantclinic.errors import InputError, StoreError
from plantclinic.progress import Progress, silent
from plantclinic.store.backends import backend_for
from plantclinic.store.backends.base import Backend
from plantclinic.store.backends.pairing import Pairing
from plantclinic.store.backups.files import Mirror
from plantclinic.store.backups.format import (
    FORMAT,
    MANIFEST,
    Manifest,
    TableEntry,
    file_member,
    row_codec,
    table_member,
    tables_in,
)
from plantclinic.store.database import refuse_newer
from plantclinic.store.rows import Row, Tally, count_rows, last_key, read_rows
from plantclinic.store.schema import version_in

_TRIES, _PAUSE_SECONDS = 120, 0.5


def back_up(home: Path, url: SecretStr | None, file: Path, progress: Progress = silent) -> Manifest:
    """The database is not upgraded first, so that a backup can be made before an upgrade."""
    _check_places(home, file)
    with closing(backend_for(home, url)) as backend:
        with backend.explained():
            backend.check_home()
        try:
            with (
                replacing(file) as draft,
                TemporaryDirectory(prefix=".", dir=file.parent) as folder,
            ):
                draft.touch(mode=0o600)
                with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=3, strict_timestamps=False) as archive:
                    return _write(backend, Mirror(home, Path(folder)), archive, progress)
        except OSError as error:
            raise _unwritable(file, error) from error


def _check_places(home: Path, file: Path) -> None:
    if not Pairing(home).has_database:
        raise InputError(f"{home} holds no clinic to back up. Check PLANTCLINIC_HOME.")
    if file.resolve().is_relative_to(home.resolve()):
        raise InputError(f"{file} is inside the home, and would be lost with it. Choose another folder.")
    if file.exists():
        raise InputError(f"{file} exists already. Choose a new name.")


def _write(backend: Backend, mirror: Mirror, archive: ZipFile, progress: Progress) -> Manifest:
    with _snapshot(backend, mirror, progress) as (connection, version):
        made = datetime.now(UTC).replace(microsecond=0)
        try:
            tables = _write_tables(backend, connection, version, archive, progress)
        except OSError as error:
            raise _unwritable(Path(archive.filename or "").parent, error) from error
    for done, name in enumerate(mirror.names, start=1):
        archive.write(mirror.folder / name, file_member(name))
        progress("Packing files", done, len(mirror.names))
    manifest = Manifest(format=FORMAT, made=made, schema_version=version, tables=tables, files=mirror.names)
    archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


@contextmanager
def _snapshot(backend: Backend, mirror: Mirror, progress: Progress) -> Iterator[tuple[Connection, str]]:
    """A read that began while the files were as the mirror has them: rows and files refer to each other."""
    for _ in range(_TRIES):
        mirror.catch_up()
        with backend.reading() as connection:
            version = version_in(connection)
            refuse_newer(version, f"The database {backend.name}")
            if version is None:
                raise StoreError(f"The database {backend.name} holds no clinic to back up.")
            if mirror.is_current():
                yield connection, version
                return
        progress("Waiting for the home's files to stand still", 0, 0)
        time.sleep(_PAUSE_SECONDS)
    raise StoreError(
        f"Files in {backend.home} keep changing. Back up again when its training or upload has ended."
    )


def _write_tables(
    backend: Backend, connection: Connection, version: str, archive: ZipFile, progress: Progress
) -> dict[str, TableEntry]:
    tables = tables_in(connection, version)
    entries = {
        table.name: TableEntry(
            rows=count_rows(connection, table), last_key=last_key(backend, connection, table)
        )
        for table in tables
    }
    tally = Tally("Packing rows", sum(entry.rows for entry in entries.values()), progress)
    for table in tables:
        with closing(read_rows(connection, table)) as rows:
            _write_table(table, tally.of(rows), archive)
    return entries


def _write_table(table: Table, rows: Iterable[Row], archive: ZipFile) -> None:
    codec = row_codec(table)
    try:
        with archive.open(table_member(table.name), "w", force_zip64=True) as member:
            member.writelines(codec.dump_json(row, warnings="error") + b"\n" for row in rows)
    except (ValueError, TypeError) as error:
        # SQLite lets another program store anything anywhere. A restore would be too late to find that out.
        raise StoreError(f"The table {table.name} holds a value that does not fit its column.") from error


def _unwritable(place: Path, error: OSError) -> StoreError:
    about = f" ({error.filename})" if error.filename else ""
    return StoreError(f"Cannot back up to {place}: {error.strerror}{about}.")
