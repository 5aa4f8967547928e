"""Adds one file: only what changed is stored, and it appears in one step."""

import hashlib
import os
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from plantclinic.errors import DocumentError, InputError, ModelError, PlantClinicError
from plantclinic.knowledge.documents.chunks import chunks_of
from plantclinic.knowledge.documents.drafts import Changes, Draft, Options, compare, draft_of
from plantclinic.knowledge.documents.removing import LOCK, sweep
from plantclinic.progress import Progress
from plantclinic.readers.documents.blocks import one_line, web_address
from plantclinic.readers.documents.formats import read_contents
from plantclinic.readers.files import read_bytes
from plantclinic.results.base import Note
from plantclinic.results.documents import UPLOAD, FileOutcome
from plantclinic.settings import ChunkSize
from plantclinic.store import document_writes as store
from plantclinic.store.database import Database
from plantclinic.wording import Wording

RECIPE = 4
"""Raise it when a reader improves, so that files are read again the next time that they are added."""
_DOCUMENTS_AT_ONCE = 200


@dataclass(frozen=True)
class Adder:
    database: Database
    size: ChunkSize
    today: date
    progress: Progress

    def tidy(self) -> None:
        """A killed import may have left old versions, though its file now counts as unchanged."""
        with self.database.lock(LOCK):
            sweep(self.database)

    def add(self, path: Path, origin: str, options: Options) -> FileOutcome:
        """A file that cannot be read leaves its earlier version as it is."""
        try:
            content = read_bytes(path)
        except InputError as error:
            return failure(origin, error)
        return self.add_content(path.name, content, origin, options)

    def add_content(self, name: str, content: bytes, origin: str, options: Options) -> FileOutcome:
        """The suffix of `name` tells the format. `origin` is a full path, an address, or a plain word."""
        try:
            with self.database.lock(LOCK):
                return self._add(Path(name), content, origin, options)
        except (InputError, ModelError) as error:
            return failure(origin, error)

    @property
    def _recipe(self) -> str:
        return f"{RECIPE} {self.size.characters}/{self.size.overlap}"

    def _add(self, path: Path, content: bytes, origin: str, given: Options) -> FileOutcome:
        sha256 = hashlib.sha256(content).hexdigest()
        source = self._source(origin, sha256)
        with self.database.reading() as connection:
            stored = store.stored_from(connection, source.id) if source else []
        options = Options(**{**_standing_options(source, sha256), **given.given()})
        copy = (
            [Wording().note("document_copy", origin=source.origin)]
            if source and source.origin != origin
            else []
        )
        if source and self._is_current(source, sha256, options):
            warnings = [Note(**warning) for warning in source.warnings]
            return FileOutcome(origin=origin, unchanged=len(stored), warnings=copy or warnings)

        contents = read_contents(path, content, options.encoding, self.progress)
        name = one_line(Path(path.name.removesuffix(".gz")).stem) or origin
        said = options.model_copy(
            update={"url": web_address(source.origin if source else origin) or options.url}
        )
        drafts = [draft_of(each, contents.format, said, name, str(self.size)) for each in contents.readings]
        changes = compare(drafts, stored)
        notes = [warning.model_dump() for warning in contents.warnings]
        state = {"sha256": sha256, "recipe": self._recipe, "options": options.given(), "warnings": notes}
        self._store(source.origin if source else origin, changes, state, path.name)
        return FileOutcome(
            origin=origin,
            added=len(changes.new),
            replaced=len(changes.replacing),
            unchanged=len(changes.unchanged),
            removed=len(changes.gone),
            warnings=[*copy, *contents.warnings],
        )

    def _source(self, origin: str, sha256: str) -> store.Source | None:
        """The file as it was last added: from here, from where it was moved, or as another copy."""
        with self.database.reading() as connection:
            if (known := store.source_at(connection, origin)) or not _is_place(origin):
                return known
            twins = store.sources_with(connection, sha256)
        source = next((twin for twin in twins if _is_place(twin.origin)), None)
        if source is None or web_address(source.origin) or os.path.exists(source.origin):  # noqa: PTH110
            return source
        with self.database.writing() as connection:
            store.update_source(connection, source.id, origin=origin)
        return source._replace(origin=origin)

    def _is_current(self, source: store.Source, sha256: str, options: Options) -> bool:
        if any(warning["code"] == "document_scanned_pages" for warning in source.warnings):
            from plantclinic.readers.documents.pdf import ocr

            if ocr.is_installed():
                return False
        return (source.sha256, source.recipe, source.options) == (sha256, self._recipe, options.given())

    def _store(self, origin: str, changes: Changes, state: dict[str, Any], name: str) -> None:
        sweep(self.database)
        with self.database.writing() as connection:
            known = store.source_at(connection, origin)
            source = known.id if known else store.open_source(connection, origin)
        self._write_hidden(source, changes, name)
        outdated = [*changes.gone, *(old for _, old in changes.replacing)]
        rows = {
            old.version: new.fields["row"] for new, old in changes.unchanged if new.fields["row"] != old.row
        }
        with self.database.writing() as connection:
            store.reveal(connection, source)
            store.hide(connection, [old.version for old in outdated])
            store.move_rows(connection, rows)
            store.update_source(connection, source, **state)
        if outdated:
            sweep(self.database)

    def _write_hidden(self, source: int, changes: Changes, name: str) -> None:
        pending: list[tuple[Draft, int | None]] = [(draft, old.id) for draft, old in changes.replacing]
        pending += [(draft, None) for draft in changes.new]
        for done in range(0, len(pending), _DOCUMENTS_AT_ONCE):
            if len(pending) > 1:
                self.progress(f"Storing {name}", done, len(pending))
            batch = [
                (d, id_, chunks_of(d.text, self.size)) for d, id_ in pending[done : done + _DOCUMENTS_AT_ONCE]
            ]
            with self.database.writing() as connection:
                for draft, document_id, chunks in batch:
                    fields = {**draft.fields, "id": document_id, "source_id": source, "added": self.today}
                    store.add_hidden(connection, fields, draft.text, chunks)
        if len(pending) > 1:
            self.progress(f"Storing {name}", len(pending), len(pending))


def _is_place(origin: str) -> bool:
    """Content with a plain word for its origin was never moved, and is no copy of a file."""
    return bool(web_address(origin)) or Path(origin).is_absolute()


def _standing_options(source: store.Source | None, sha256: str) -> dict[str, Any]:
    """A date and an encoding were said of one edition only. An upload's name may be another file's too."""
    if source is None or source.origin.startswith(UPLOAD):
        return {}
    outdated = () if source.sha256 == sha256 else ("date", "encoding")
    return {name: value for name, value in source.options.items() if name not in outdated}


def failure(origin: str, error: PlantClinicError) -> FileOutcome:
    code = DocumentError.code if error.code == "bad_table" else error.code
    # It may hold a file's name, which need not be text.
    message = Wording().cause(error).encode(errors="backslashreplace").decode()
    return FileOutcome(origin=origin, error=Note(code=code, message=message))
