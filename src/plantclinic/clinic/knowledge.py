"""A clinic's documents, their graph and their search: `Clinic.knowledge`."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from plantclinic.clinic.parts import Location, Parts, checked, checked_locations, checked_region
from plantclinic.errors import InputError, NotFoundError
from plantclinic.results.documents import UPLOAD, Document, DocumentImport, FullDocument, Kind
from plantclinic.results.exports import GraphExport
from plantclinic.results.graph import Entity
from plantclinic.results.search import SearchResult
from plantclinic.store import documents as store
from plantclinic.vocabulary.spelling import fold

if TYPE_CHECKING:
    from plantclinic.clinic.library import Library

_ADDRESS = re.compile(r"https?://", re.IGNORECASE)


class Knowledge:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def add(self, paths: Location | Sequence[Location], **options: Any) -> DocumentImport:
        """Add files and folders, in place of their earlier versions. It never fetches anything.

        `options` are region, kind, title, date, url and encoding. A bad file is reported, not raised.
        """
        from plantclinic.knowledge.documents.drafts import Options
        from plantclinic.knowledge.documents.folders import add_paths

        given = checked_locations(paths)
        if any(_ADDRESS.match(os.fspath(path)) for path in given):
            raise InputError("`add` takes files and folders. For a web address, use `collect`.")
        files, said = [Path(path).expanduser() for path in given], checked(Options, options)
        return self._library.add(lambda adder: add_paths(adder, files, said))

    def collect(self, address: str, *, pages: int = 1, **options: Any) -> DocumentImport:
        """Fetch a page and add it, or up to `pages` of its site. Pass only an address that you trust."""
        from plantclinic.knowledge.documents.collecting import collect
        from plantclinic.knowledge.documents.drafts import Options

        delay, said = self._parts.settings.crawl_delay_seconds, checked(Options, options)
        return self._library.add(lambda adder: collect(adder, address, pages, delay, said))

    def documents(
        self,
        *,
        title: str | None = None,
        kind: str | None = None,
        region: str | None = None,
        starter: bool = False,
    ) -> list[Document]:
        """In the order that they were first added. `title` is any part of one.

        With `starter`, the sheets that are made from problem profiles, in place of those that were added.
        """
        if kind not in (None, *get_args(Kind)):
            raise InputError(f"kind: give one of {', '.join(get_args(Kind))}.")
        code, part = checked_region(region) if region else None, fold(title or "")
        if starter:
            self._library.install_starter()
        with self._parts.database.reading() as connection:
            stored = store.described(connection).values()
        return [
            each
            for each in stored
            if each.is_starter == starter and kind in (None, each.kind) and code in (None, each.region)
            if not part or part in fold(each.title)
        ]

    def read(self, document_id: int) -> FullDocument:
        """The stored text, with its pages, sections, tables and chunks."""
        with self._parts.database.reading() as connection:
            if (version := store.version_of(connection, document_id)) is None:
                raise NotFoundError(
                    f"No document has the id {document_id}. `plantclinic knowledge list` shows them."
                )
            return store.load(connection, version)

    def remove(self, *targets: int | Location) -> list[Document]:
        """Delete documents, by id or by the file, folder or address that they came from."""
        from plantclinic.knowledge.documents.removing import origin_of, remove_documents

        def named(target: int | Location) -> int | str:
            if isinstance(target, int):
                return target
            text = os.fspath(target)
            is_no_path = not text or _ADDRESS.match(text) or text.startswith(UPLOAD)
            return text if is_no_path else origin_of(Path(text))

        chosen = [*map(named, targets)]
        self._refuse_starter(chosen)
        removed = remove_documents(self._parts.database, chosen)
        self._library.forget()
        return removed

    def search(self, query: str, *, register: str | None = None, **options: Any) -> SearchResult:
        """The documents that best fit, each with its best passages.

        `options` are crop, region, kind, limit, passages, weights and rerank. The pesticides in a passage are
        checked against `register`, a region code, or else against `region`.
        """
        from plantclinic.knowledge.retrieval.queries import Query, defaults_from

        given = {name: value for name, value in options.items() if value is not None}
        asked = checked(Query, {"query": query, **defaults_from(self._parts.settings), **given})
        return self._library.search(asked, checked_region(register) if register else asked.region)

    def show(self, name: str, *, region: str | None = None) -> Entity:
        """An entity with its relations and their sources. Pesticides are checked for `region`."""
        return self._library.show(name, checked_region(region) if region else None)

    def export(self, folder: Location, *, format: str | None = None) -> GraphExport:
        """Write the graph as "graphml", as "csv" with the Cypher that loads it, or by default as both."""
        from plantclinic.knowledge.export import export_graph

        self._library.update_graph()
        return export_graph(self._library.graph.whole(), Path(folder), format)

    @property
    def _library(self) -> "Library":
        return self._parts.library

    def _add_uploads(self, files: Sequence[Path], **options: Any) -> DocumentImport:
        """Each file is known by its name, and not by where it lies."""
        from plantclinic.knowledge.documents.drafts import Options
        from plantclinic.knowledge.documents.uploads import add_uploads

        said = checked(Options, options)
        return self._library.add(lambda adder: add_uploads(adder, files, said))

    def _refuse_starter(self, targets: Sequence[int | str]) -> None:
        with self._parts.database.reading() as connection:
            stored = store.described(connection).values()
        if any(each.is_starter and each.id in targets for each in stored):
            raise InputError(
                "That is a starter profile. Replace it with a profile of your own, or set "
                "PLANTCLINIC_STARTER_KNOWLEDGE=false to leave them all out."
            )
