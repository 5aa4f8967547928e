"""Reading a backup, which may be damaged or made to do harm."""

import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pydantic import ValidationError
from sqlalchemy import Table

from plantclinic.errors import InputError, StoreError, first_fault
from plantclinic.store.backups.files import is_kept
from plantclinic.store.backups.format import (
    FORMAT,
    MANIFEST,
    MAX_MANIFEST_BYTES,
    MAX_ROW_BYTES,
    Format,
    Manifest,
    file_member,
    row_codec,
    table_member,
)
from plantclinic.store.database import refuse_newer
from plantclinic.store.rows import Row

_ENCRYPTED = 0x1


class Archive:
    def __init__(self, file: Path) -> None:
        self.file = file
        try:
            with self._sound():
                self._zip = ZipFile(file)
        except OSError as error:
            raise InputError(f"Cannot read {file}: {error.strerror}.") from None
        try:
            self.manifest = self._read_manifest()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._zip.close()

    @property
    def files_size(self) -> int:
        """ZipFile gives no more of a member than its stated size."""
        with self._sound():
            return sum(self._zip.getinfo(file_member(name)).file_size for name in self.manifest.files)

    @property
    def size(self) -> int:
        return sum(member.file_size for member in self._zip.infolist())

    def rows(self, table: Table) -> Iterator[Row]:
        codec, count = row_codec(table), 0
        if table.name not in self.manifest.tables:
            raise self.damaged(f"it lacks the table {table.name}")
        with self._member(table_member(table.name)) as member:
            for line in iter(partial(BufferedReader(member).readline, MAX_ROW_BYTES), b""):  # type: ignore[type-var]
                yield codec.validate_json(line)
                count += 1
        if count != self.manifest.tables[table.name].rows:
            raise self.damaged(f"{table.name} has {count} rows, not {self.manifest.tables[table.name].rows}")

    def unpack(self, name: str, target: Path) -> None:
        """Always as a plain file that cannot be run. One that was private stays so."""
        with self._member(file_member(name)) as member:
            mode = self._zip.getinfo(file_member(name)).external_attr >> 16
            target.parent.mkdir(parents=True, exist_ok=True)
            target.touch(mode=mode & 0o664 | 0o600, exist_ok=False)
            with target.open("wb") as file:
                shutil.copyfileobj(member, file)
                file.flush()
                os.fsync(file.fileno())

    def damaged(self, fault: str) -> InputError:
        return InputError(f"{self.file} is damaged, or is no backup of plantclinic: {fault}.")

    def _read_manifest(self) -> Manifest:
        with self._member(MANIFEST) as member:
            written = member.read(MAX_MANIFEST_BYTES)
            if Format.model_validate_json(written).format > FORMAT:
                raise StoreError(f"{self.file} was written by a newer plantclinic. Upgrade to open it.")
            manifest = Manifest.model_validate_json(written)
        refuse_newer(manifest.schema_version, str(self.file))
        if stray := [name for name in manifest.files if not (_stays_inside(name) and is_kept(name))]:
            raise self.damaged(f"it would write to {stray[0][:200]!r}")
        return manifest

    @contextmanager
    def _member(self, name: str) -> Iterator[IO[bytes]]:
        with self._sound():
            about = self._zip.getinfo(name)
            if about.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or about.flag_bits & _ENCRYPTED:
                raise self.damaged(f"{name} is packed in an unknown way")
            with self._zip.open(about) as member:
                yield member

    @contextmanager
    def _sound(self) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            raise self.damaged(first_fault(error)[:200]) from None
        except (BadZipFile, EOFError, KeyError, NotImplementedError, ValueError, zlib.error) as error:
            raise self.damaged(str(error).strip("\"'")[:200] or "it ends too soon") from None


def _stays_inside(name: str) -> bool:
    path = Path(name)
    return path.as_posix() == name and not path.anchor and ".." not in path.parts and "\0" not in name
