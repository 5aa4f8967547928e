"""Consultations are kept as they were shown, so that a later register does not change them."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from plantclinic.errors import InputError, NotFoundError, StoreError
from plantclinic.results.consultation import Consultation, ConsultationSummary
from plantclinic.store.database import Database
from plantclinic.store.tables import consultation_keys, consultation_photos, consultations

SNAPSHOT_VERSION = 1


class ClashError(InputError):
    code = "conflict"


class Receipt(NamedTuple):
    """A sender's key for one request, and a digest of what it held."""

    owner: str
    key: str
    digest: str


class Kept(NamedTuple):
    consultation: Consultation
    revision: int


def save(
    database: Database,
    consultation: Consultation,
    *,
    photos: Mapping[str, bytes] | None = None,
    receipt: Receipt | None = None,
    revision: int | None = None,
) -> str | None:
    """In place of an earlier state of it, which must still be `revision`.

    Where the receipt's request was stored before, nothing changes, and that one's id is returned.
    """
    with database.writing() as connection:
        if receipt and (first := _received(connection, receipt)):
            return first
        this = consultations.c.id == consultation.id
        if revision is not None:
            check_revision(revision, connection.scalar(select(consultations.c.sequence).where(this)))
        connection.execute(delete(consultations).where(this))
        connection.execute(insert(consultations).values(_row(consultation)))
        _keep_photos(connection, consultation, photos or {})
        if receipt:
            keyed = insert(consultation_keys).values(consultation=consultation.id, **receipt._asdict())
            connection.execute(keyed)
    return None


def check_revision(seen: int, stored: int | None) -> None:
    if seen != stored:
        raise ClashError("The consultation has changed meanwhile. Open it again, and then add to it.")


def received(database: Database, receipt: Receipt) -> str | None:
    with database.reading() as connection:
        return _received(connection, receipt)


def load(database: Database, consultation_id: str, owner: str | None = None) -> Consultation:
    return load_kept(database, consultation_id, owner).consultation


def load_kept(database: Database, consultation_id: str, owner: str | None = None) -> Kept:
    query = select(consultations).where(consultations.c.id == consultation_id.strip().lower())
    with database.reading() as connection:
        row = connection.execute(query).first()
    if row is None or owner not in (None, row.owner):
        raise NotFoundError(f'No consultation has the id "{consultation_id}".')
    if row.snapshot_version > SNAPSHOT_VERSION:
        raise StoreError(f"Consultation {row.id} was stored by a newer plantclinic. Upgrade to open it.")
    return Kept(Consultation.model_validate(row.snapshot), row.sequence)


def photos_kept(database: Database, consultation_id: str) -> set[str]:
    kept = consultation_photos.c
    with database.reading() as connection:
        return set(connection.scalars(select(kept.sha256).where(kept.consultation == consultation_id)))


def photo(database: Database, consultation_id: str, sha256: str, owner: str | None = None) -> bytes:
    kept = consultation_photos.c
    query = select(kept.jpeg, consultations.c.owner).where(
        kept.consultation == consultation_id, kept.sha256 == sha256, consultations.c.id == kept.consultation
    )
    with database.reading() as connection:
        row = connection.execute(query).first()
    if row is None or owner not in (None, row.owner):
        raise NotFoundError("No such photo is stored.")
    return bytes(row.jpeg)


def latest(database: Database, owner: str | None, limit: int) -> list[ConsultationSummary]:
    query = select(*(consultations.c[name] for name in ConsultationSummary.model_fields))
    if owner is not None:
        query = query.where(consultations.c.owner == owner)
    with database.reading() as connection:
        rows = connection.execute(query.order_by(consultations.c.sequence.desc()).limit(limit))
        return [ConsultationSummary.model_validate(dict(row)) for row in rows.mappings()]


def _row(consultation: Consultation) -> dict[str, object]:
    diagnosis = consultation.diagnosis
    return {
        "id": consultation.id,
        "owner": consultation.owner,
        "day": consultation.day,
        "status": consultation.status,
        "crop": diagnosis.crop if diagnosis else None,
        "problem": diagnosis.problem if diagnosis else None,
        "snapshot_version": SNAPSHOT_VERSION,
        "snapshot": consultation.model_dump(mode="json"),
    }


def _keep_photos(connection: Connection, consultation: Consultation, new: Mapping[str, bytes]) -> None:
    """One that the consultation no longer names is deleted."""
    kept, staying = consultation_photos.c, {each.sha256 for each in consultation.photos} - set(new)
    gone = delete(consultation_photos).where(
        kept.consultation == consultation.id, kept.sha256.not_in(staying)
    )
    connection.execute(gone)
    if rows := [
        {"consultation": consultation.id, "sha256": name, "jpeg": jpeg} for name, jpeg in new.items()
    ]:
        connection.execute(insert(consultation_photos), rows)


def _received(connection: Connection, receipt: Receipt) -> str | None:
    keys = consultation_keys.c
    query = select(keys.digest, keys.consultation).where(keys.owner == receipt.owner, keys.key == receipt.key)
    row = connection.execute(query).first()
    if row and row.digest != receipt.digest:
        # The first one's doses must not pass for this one's.
        raise ClashError("This key was used for a request with other content. Give each its own.")
    return row.consultation if row else None
