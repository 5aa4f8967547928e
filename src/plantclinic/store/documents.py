"""Reading the stored documents. Only active versions are seen.

A version never changes its text, so offsets into it hold for as long as it exists. Each version that
appears or goes is logged, so that an index can catch up. A table that refers to `documents.version` with
ON DELETE CASCADE loses its rows with the version.
"""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import groupby, islice
from typing import Any, NamedTuple

from sqlalchemy import Connection, RowMapping, Table, bindparam, func, select

from plantclinic.results.documents import STARTER, Chunk, Document, FullDocument
from plantclinic.store.tables import (
    chunks,
    document_changes,
    document_sources,
    document_tables,
    documents,
    sections,
)

_DESCRIBING = [documents.c[name] for name in Document.model_fields if name != "origin"]
# Worded so, SQLite does not take the index of states, which nearly all rows match, in place of that of ids.
_ACTIVE = documents.c.active.is_not(False)
_TEXTS_AT_ONCE = 10
_LAST_CHANGE = select(func.max(document_changes.c.sequence))


class Passage(NamedTuple):
    """A chunk with all that is needed to index or show it."""

    id: int
    """Never used again, once the chunk is gone."""
    version: int
    document: Document
    chunk: Chunk
    headings: list[str]
    field: str | None
    headers: str
    text: str


def described(connection: Connection) -> dict[int, Document]:
    """By version, in the order of their ids."""
    rows = connection.execute(_visible().order_by(documents.c.id)).mappings()
    return {row["version"]: Document.model_validate(dict(row)) for row in rows}


def listed(
    connection: Connection,
    before: int | None,
    limit: int,
    *,
    starter: bool = False,
    title: str | None = None,
    **equal: str | None,
) -> list[Document]:
    """The latest first, from below the id `before`. `equal` are a kind, a region or an origin."""
    query, is_starter = _visible(), document_sources.c.origin.startswith(STARTER)
    chosen = [query.selected_columns[name] == value for name, value in equal.items() if value is not None]
    chosen += [documents.c.title.icontains(title, autoescape=True)] if title else []
    chosen += [] if before is None else [documents.c.id < before]
    query = query.where(is_starter if starter else ~is_starter, *chosen).order_by(documents.c.id.desc())
    return [Document.model_validate(dict(row)) for row in connection.execute(query.limit(limit)).mappings()]


def description(connection: Connection, version: int) -> Document:
    row = connection.execute(_visible().where(documents.c.version == version)).mappings().one()
    return Document.model_validate(dict(row))


def count_from(connection: Connection, origin: str) -> int:
    query = select(func.count()).join_from(documents, document_sources)
    return connection.scalar(query.where(documents.c.active, document_sources.c.origin == origin)) or 0


def regions(connection: Connection) -> list[str]:
    held = select(documents.c.region).where(documents.c.active, documents.c.region.is_not(None))
    return sorted(connection.scalars(held.distinct()))


def version_of(connection: Connection, document_id: int) -> int | None:
    if not 0 < document_id < 2**63:
        return None
    query = select(documents.c.version).where(documents.c.id == document_id, _ACTIVE)
    version: int | None = connection.scalar(query)
    return version


def load(connection: Connection, version: int) -> FullDocument:
    query = _visible().add_columns(documents.c.text, documents.c.page_starts)
    row = connection.execute(query.where(documents.c.version == version)).mappings().one()

    def parts(table: Table) -> list[dict[str, Any]]:
        ordered = select(table).where(table.c.version == version).order_by(*table.primary_key)
        return [dict(part) for part in connection.execute(ordered).mappings()]

    held = {"sections": parts(sections), "tables": parts(document_tables), "chunks": parts(chunks)}
    return FullDocument.model_validate({**row, **held, "document": dict(row)})


def opening(connection: Connection, document_id: int, characters: int) -> str:
    start = select(func.substr(documents.c.text, 1, characters))
    return connection.scalar(start.where(documents.c.id == document_id, _ACTIVE)) or ""


def starter_versions(connection: Connection) -> set[int]:
    query = select(documents.c.version).join(document_sources)
    return set(connection.scalars(query.where(document_sources.c.origin.startswith(STARTER))))


def last_change(connection: Connection) -> int:
    return connection.scalar(_LAST_CHANGE) or 0


def versions_changed(connection: Connection, since: int) -> set[int]:
    """Those that appeared or went."""
    return set(connection.scalars(_changed(since)))


def count_changed(connection: Connection, since: int, most: int) -> int:
    """The chunks of the versions that appeared, counted no further than `most`."""
    some = select(chunks.c.id).where(chunks.c.version.in_(_changed(since))).limit(most)
    return connection.scalar(select(func.count()).select_from(some.subquery())) or 0


def passages_changed(connection: Connection, since: int) -> Iterator[Passage]:
    """Of the versions that appeared and are still there."""
    changed = _chunks_in_order().where(chunks.c.version.in_(_changed(since)))
    return _passages(connection, changed)


def passages(connection: Connection, chunk_ids: Collection[int]) -> dict[int, Passage]:
    return {passage.id: passage for passage in _passages(connection, _chunks_by_id(), ids=[*chunk_ids])}


def _passages(connection: Connection, query: Any, **values: object) -> Iterator[Passage]:
    rows = connection.execute(query, values).mappings()
    by_version = ((version, [*group]) for version, group in groupby(rows, lambda row: row["version"]))
    while some := dict(islice(by_version, _TEXTS_AT_ONCE)):
        for found in connection.execute(_with_texts(), {"versions": [*some]}).mappings().all():
            document = Document.model_validate(dict(found))
            yield from (_passage(row, document, found["text"]) for row in some[found["version"]])


def _passage(row: RowMapping, document: Document, text: str) -> Passage:
    chunk = Chunk.model_validate(dict(row))
    headers, body = "\n".join(text[start:end] for start, end in chunk.headers), text[chunk.start : chunk.end]
    return Passage(row["id"], row["version"], document, chunk, row["headings"], row["field"], headers, body)


@cache
def _chunks_in_order() -> Any:
    """Building a statement takes longer than running it, and a search runs these."""
    in_section = (sections.c.version == chunks.c.version) & (sections.c.number == chunks.c.section)
    return (
        select(chunks, sections.c.headings, sections.c.field).join(sections, in_section).order_by(chunks.c.id)
    )


@cache
def _chunks_by_id() -> Any:
    return _chunks_in_order().where(chunks.c.id.in_(bindparam("ids")))


@cache
def _with_texts() -> Any:
    chosen = _visible().add_columns(documents.c.text).where(documents.c.version.in_(bindparam("versions")))
    return chosen.order_by(documents.c.version)


def _changed(since: int) -> Any:
    return select(document_changes.c.version).where(document_changes.c.sequence > since)


def _visible() -> Any:
    columns = select(documents.c.version, *_DESCRIBING, document_sources.c.origin)
    return columns.join_from(documents, document_sources).where(_ACTIVE)
