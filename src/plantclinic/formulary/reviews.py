"""The log of approvals and withdrawals. It only grows, and an entry's last line is its state."""

import hashlib
import json
from datetime import UTC, datetime

from sqlalchemy import BigInteger, Connection, insert, literal, select

from plantclinic.formulary.records import Entry, Evidence
from plantclinic.results.formulary import Review
from plantclinic.results.options import Decision
from plantclinic.store.tables import reviews

_KEY_LENGTH = 12


def key_of(region: str, evidence: Evidence) -> str | None:
    """A decision is about words, not places: it outlasts a new edition that moves the row, and lapses when
    one word changes. E-Phy's uses have no key."""
    written = evidence.written
    if written is None:
        return None
    cells = {name: (cell.text, cell.heading, cell.unit) for name, cell in written.cells.items()}
    notes, doubts = [cell.text for cell in written.notes], [fault.code for fault in written.doubts]
    said = json.dumps([region, evidence.built_for, cells, notes, doubts], sort_keys=True)
    return hashlib.sha256(said.encode()).hexdigest()[:_KEY_LENGTH]


def decisions(connection: Connection) -> dict[str, Decision]:
    rows = connection.execute(select(reviews.c.entry, reviews.c.action).order_by(reviews.c.sequence))
    return {row.entry: row.action for row in rows}


def record(connection: Connection, entry: Entry, action: Decision, by: str, note: str | None) -> Review:
    use, edition = entry.use, entry.register.edition
    dose = use.rate.as_written if use.rate else "-"
    phi = entry.evidence.cell("phi") or entry.evidence.cell("last_stage") or "-"
    review = Review(
        entry=entry.key or "",
        action=action,
        by=by,
        note=note,
        at=datetime.now(UTC).replace(microsecond=0),
        region=edition.region,
        summary=f"{use.product}, {' / '.join(entry.labels)}: {dose}, PHI {phi} ({edition.source})",
    )
    connection.execute(insert(reviews).values(review.model_dump(mode="json")))
    return review


def log(connection: Connection, region: str | None) -> list[Review]:
    rows = connection.execute(select(reviews).order_by(reviews.c.sequence)).mappings()
    return [Review.model_validate(dict(row)) for row in rows if region in (None, row["region"])]


def latest(
    connection: Connection, count: int, *, region: str | None, entry: str | None, before: int | None
) -> list[tuple[int, Review]]:
    """The newest first, each after its number in the log."""
    query = select(reviews).order_by(reviews.c.sequence.desc()).limit(count)
    query = query.where(reviews.c.region == region) if region else query
    query = query.where(reviews.c.entry == entry) if entry else query
    query = query if before is None else query.where(reviews.c.sequence < literal(before, BigInteger))
    return [
        (row["sequence"], Review.model_validate(dict(row))) for row in connection.execute(query).mappings()
    ]
