"""Puts an edition of a register in force, in one step, and clears away the one before."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from sqlalchemy import Row, delete, insert, select, update

from plantclinic.errors import RegisterError
from plantclinic.formulary.records import Contents, Evidence, Use
from plantclinic.formulary.reviews import key_of
from plantclinic.formulary.written.cells import Record
from plantclinic.progress import Progress, silent
from plantclinic.store.database import Database
from plantclinic.store.tables import products, registers, uses

_BATCH = 500
T = TypeVar("T")


def install(
    database: Database,
    contents: Contents,
    packed: Sequence[str] = (),
    *,
    starter: bool,
    progress: Progress = silent,
) -> bool:
    """False where this edition is in force already. The starter and the imports never replace each other."""
    same_line = (
        (registers.c.region == contents.region)
        & (registers.c.series == contents.series)
        & (registers.c.starter == starter)
    )
    with database.lock("starter" if starter else "import"):
        _sweep(database, starter)
        with database.reading() as connection:
            current = connection.execute(select(registers).where(same_line & registers.c.active)).first()
        if current and current.digest == contents.digest:
            return _relabel(database, current, contents)
        if current and not starter and contents.as_of < current.as_of:
            raise RegisterError(
                f"This export, of {contents.as_of}, is older than the one in force, of {current.as_of}, "
                "and could bring withdrawn uses back."
            )
        register_id = _write_inactive(database, contents, packed, starter, progress)
        with database.writing() as connection:
            connection.execute(
                update(registers).where(same_line).values(active=registers.c.id == register_id)
            )
        _sweep(database, starter)
    return True


def _relabel(database: Database, current: Row[Any], contents: Contents) -> bool:
    if (current.as_of, current.source) == (contents.as_of, contents.source):
        return False
    correction = update(registers).values(as_of=contents.as_of, source=contents.source)
    with database.writing() as connection:
        connection.execute(correction.where(registers.c.id == current.id))
    return True


def _write_inactive(
    database: Database, contents: Contents, packed: Sequence[str], starter: bool, progress: Progress
) -> int:
    heading = contents.model_dump(include={"region", "series", "source", "as_of", "digest", "details"})
    with database.writing() as connection:
        register_id: int = connection.execute(
            insert(registers).values(**heading, starter=starter, active=False).returning(registers.c.id)
        ).scalar_one()
    for _, some_products in _batches(list(contents.products.items())):
        rows = [
            {"register_id": register_id, "registration": number, "statements": [*map(_stored, conditions)]}
            for number, conditions in some_products
        ]
        with database.writing() as connection:
            connection.execute(insert(products), rows)
    all_uses: list[tuple[Use, Evidence] | str] = [*contents.uses, *packed]
    for done, some_uses in _batches(all_uses):
        unpacked = (
            json.loads(each) if isinstance(each, str) else use_row(contents.region, *each)
            for each in some_uses
        )
        rows = [row | {"register_id": register_id} for row in unpacked]
        with database.writing() as connection:
            connection.execute(insert(uses), rows)
        progress("Storing uses", done, len(contents.uses) + len(packed))
    return register_id


def use_row(region: str, use: Use, evidence: Evidence) -> dict[str, Any]:
    crop_label, target_label = evidence.built_for or (use.crop_label, use.target_label)
    return {
        "registration": use.registration,
        "crop_label": crop_label,
        "target_label": target_label,
        "facts": _stored(use),
        "evidence": _stored(evidence),
        "key": key_of(region, evidence),
    }


def _sweep(database: Database, starter: bool) -> None:
    """Replaced editions, and what a killed import left. Of any series, as a first edition makes one up."""
    stale = select(registers.c.id).where(registers.c.starter == starter, ~registers.c.active)
    some_uses = select(uses.c.id).where(uses.c.register_id.in_(stale)).limit(_BATCH * 4)
    while True:
        with database.writing() as connection:
            if not connection.execute(delete(uses).where(uses.c.id.in_(some_uses))).rowcount:
                connection.execute(delete(products).where(products.c.register_id.in_(stale)))
                connection.execute(delete(registers).where(registers.c.id.in_(stale)))
                return


def _stored(record: Record) -> dict[str, Any]:
    return record.model_dump(mode="json", exclude_defaults=True)


def _batches(items: Sequence[T]) -> Iterator[tuple[int, Sequence[T]]]:
    for start in range(0, len(items), _BATCH):
        yield min(start + _BATCH, len(items)), items[start : start + _BATCH]
