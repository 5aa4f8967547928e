"""Storing what was extracted from a document, and telling which documents still wait."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, case, delete, exists, func, insert, literal, select, update

from plantclinic.store.facts import Method, StoredFact, StoredName
from plantclinic.store.tables import documents, entity_names, extractions, facts


class Run(NamedTuple):
    """That one method has read one version."""

    version: int
    method: Method
    recipe: str
    lends: bool = False
    """It is a fact sheet, whose names help to read other documents."""
    lenders: str | None = None
    """The fact sheets that there were when it was last read or checked."""
    borrowed: str | None = None
    """A digest of their names that it holds."""


class Waiting(NamedTuple):
    version: int
    format: str
    recipe: str


class Extracted(NamedTuple):
    run: Run
    facts: list[StoredFact]
    names: list[StoredName]


def waiting(connection: Connection, method: Method, recipes: Mapping[str | None, str]) -> list[Waiting]:
    """The versions that the recipe for their language has not read. None stands for any other language."""
    recipe: ColumnElement[str] = literal(recipes[None])
    if special := {language: each for language, each in recipes.items() if language}:
        recipe = case(special, value=documents.c.language, else_=recipe)
    same = extractions.c.version == documents.c.version, extractions.c.method == method
    query = select(documents.c.version, documents.c.format, recipe).order_by(documents.c.version)
    rows = connection.execute(
        query.where(documents.c.active, ~exists().where(*same, extractions.c.recipe == recipe))
    )
    return [Waiting(*row) for row in rows]


def lenders(connection: Connection) -> str:
    """Versions only rise, so their number and the last tell one set of them from any other."""
    hidden = select(documents.c.version).where(~documents.c.active)
    query = select(func.count(), func.max(extractions.c.version))
    count, last = connection.execute(
        query.where(extractions.c.lends, extractions.c.version.not_in(hidden))
    ).one()
    return f"{count}:{last}"


def outdated_borrowers(connection: Connection, present: str) -> dict[int, Run]:
    return _runs(connection, extractions.c.lenders != present)


def mark_checked(connection: Connection, versions: Collection[int], present: str) -> None:
    for version in versions:
        chosen = extractions.c.version == version, extractions.c.method == "rules"
        connection.execute(update(extractions).where(*chosen).values(lenders=present))


def outdate(connection: Connection, method: Method) -> None:
    """Every version then waits to be read again."""
    connection.execute(update(extractions).where(extractions.c.method == method).values(recipe=""))


def runs_of(connection: Connection, method: Method) -> dict[int, Run]:
    return _runs(connection, extractions.c.method == method)


def active_among(connection: Connection, versions: Collection[int]) -> set[int]:
    query = select(documents.c.version).where(documents.c.version.in_(versions), documents.c.active)
    return set(connection.scalars(query))


def replace(connection: Connection, batch: Sequence[Extracted]) -> None:
    """In place of what the same method found before. A version that was removed meanwhile is passed over."""
    present = active_among(connection, [each.run.version for each in batch])
    kept = [each for each in batch if each.run.version in present]
    for table in (extractions, facts, entity_names):
        for method in {each.run.method for each in kept}:
            versions = [each.run.version for each in kept if each.run.method == method]
            connection.execute(delete(table).where(table.c.version.in_(versions), table.c.method == method))
    for table, rows in (
        (extractions, [each.run._asdict() for each in kept]),
        (facts, [{**row._asdict(), "method": each.run.method} for each in kept for row in each.facts]),
        (entity_names, [{**row._asdict(), "method": each.run.method} for each in kept for row in each.names]),
    ):
        if rows:
            connection.execute(insert(table), rows)


def _runs(connection: Connection, chosen: ColumnElement[bool]) -> dict[int, Run]:
    query = select(*(extractions.c[name] for name in Run._fields)).where(chosen).order_by(extractions.c.id)
    return {row.version: Run(*row) for row in connection.execute(query)}
