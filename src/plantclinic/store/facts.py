"""Reading facts and the names of their entities. Only those of active versions are seen.

An entity is `type:key`, as one document alone identifies it. Entities are merged when they are read.
"""

from collections.abc import Collection, Iterator
from functools import cache
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, bindparam, func, select

from plantclinic.batches import batched
from plantclinic.results.graph import Extractor, Relation
from plantclinic.store.documents import last_change, starter_versions
from plantclinic.store.documents import versions_changed as came_or_went
from plantclinic.store.tables import documents, entity_names, extractions, facts

Method = Literal["rules", "model"]
Role = Literal["title", "alias", "translation", "scientific", "short", "mention"]
"""A title is what its document is about. A short name leaves out the host."""
_MOST_VALUES = 5000
_CITED = ("id", "title", "url", "kind", "date", "text")
_LAST_EXTRACTION = select(func.max(extractions.c.id))


class StoredFact(NamedTuple):
    version: int
    subject: str
    relation: Relation
    object: str
    start: int
    end: int
    page: int | None
    extractor: Extractor
    details: dict[str, str]
    subject_name: str
    object_name: str


class StoredName(NamedTuple):
    version: int
    entity: str
    role: Role
    name: str
    spelling: str
    target: str | None = None
    """The entity that an alias would be on its own, where the two may be merged."""


def stamp(connection: Connection) -> tuple[int, int]:
    """Changes whenever the graph does."""
    return last_change(connection), last_extraction(connection)


def last_extraction(connection: Connection) -> int:
    return connection.scalar(_LAST_EXTRACTION) or 0


def versions_changed(connection: Connection, change: int, extraction: int) -> set[int]:
    """Those that appeared, went or were read after these."""
    read = connection.scalars(select(extractions.c.version).where(extractions.c.id > extraction))
    return {*read, *came_or_went(connection, change)}


def facts_where(connection: Connection, column: str, values: Collection[Any]) -> list[StoredFact]:
    return [StoredFact(*row) for row in _among(connection, facts, StoredFact._fields, column, values)]


def facts_of_kind(
    connection: Connection, end: str, entities: Collection[str], relations: Collection[Relation]
) -> list[StoredFact]:
    rows = _among(connection, facts, StoredFact._fields, end, entities, facts.c.relation.in_(relations))
    return [StoredFact(*row) for row in rows]


def all_facts(connection: Connection) -> list[StoredFact]:
    return [StoredFact(*row) for row in connection.execute(_visible(facts, StoredFact._fields))]


def facts_from(connection: Connection, version: int, method: Method) -> list[StoredFact]:
    chosen = facts.c.version == version, facts.c.method == method
    return [StoredFact(*row) for row in connection.execute(_visible(facts, StoredFact._fields, *chosen))]


def places(connection: Connection, entities: Collection[str]) -> set[tuple[int, int]]:
    """The version and start of each fact that has one of them as an end."""
    queries = (_distinct(facts, ("version", "start"), end) for end in ("subject", "object"))
    return {tuple(row) for query in queries for row in _in_batches(connection, query, entities)}


def subjects_of(connection: Connection, problems: Collection[str], plants: Collection[str]) -> set[str]:
    """Those of the problems that damage one of the plants."""
    if not problems:
        return set()
    chosen = facts.c.subject.in_(problems), facts.c.relation == "damages"
    rows = connection.execute(_visible(facts, ("subject", "object"), *chosen))
    return {problem for problem, plant in rows if plant in plants}


def names_where(connection: Connection, column: str, values: Collection[Any]) -> list[StoredName]:
    return [StoredName(*row) for row in _among(connection, entity_names, StoredName._fields, column, values)]


def entities_where(connection: Connection, column: str, values: Collection[str]) -> set[tuple[str, ...]]:
    """Each distinct value of the column, with an entity and the role that it has for it."""
    columns = column, "entity", "role"
    return {*map(tuple, _in_batches(connection, _distinct(entity_names, columns, column), values))}


def lent_names(connection: Connection) -> list[StoredName]:
    """Those that the rules found in fact sheets."""
    lenders = select(extractions.c.version).where(extractions.c.lends)
    chosen = entity_names.c.version.in_(lenders), entity_names.c.method == "rules"
    return [
        StoredName(*row) for row in connection.execute(_visible(entity_names, StoredName._fields, *chosen))
    ]


def cited(connection: Connection, versions: Collection[int]) -> dict[int, dict[str, Any]]:
    """The text of each version, with what a citation says of it."""
    rows = _among(connection, documents, ("version", *_CITED), "version", versions)
    starters = starter_versions(connection)
    return {
        version: dict(zip(_CITED, values, strict=True), starter=version in starters)
        for version, *values in rows
    }


def _among(
    connection: Connection,
    table: Table,
    columns: tuple[str, ...],
    column: str,
    values: Collection[Any],
    *also: ColumnElement[bool],
) -> Iterator[Any]:
    query = _with_values(table, columns, column)
    return _in_batches(connection, query.where(*also) if also else query, values)


def _in_batches(connection: Connection, query: Any, values: Collection[Any]) -> Iterator[Any]:
    for some in batched(sorted(values), _MOST_VALUES):
        yield from connection.execute(query, {"values": some}).all()


@cache
def _with_values(table: Table, columns: tuple[str, ...], column: str) -> Any:
    """Building a statement takes longer than running it, and a search runs several."""
    query = _visible(table, columns, table.c[column].in_(bindparam("values")))
    return query if column == "role" else query.order_by(None).order_by(table.c[column], *table.primary_key)


@cache
def _distinct(table: Table, columns: tuple[str, ...], column: str) -> Any:
    return _with_values(table, columns, column).order_by(None).distinct()


def _visible(table: Table, columns: Collection[str], *chosen: ColumnElement[bool]) -> Any:
    hidden = select(documents.c.version).where(~documents.c.active).correlate(None)
    query = select(*(table.c[name] for name in columns)).where(*chosen, table.c.version.not_in(hidden))
    return query.order_by(*table.primary_key)
