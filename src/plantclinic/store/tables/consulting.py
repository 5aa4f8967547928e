"""Consultations with their photos, and conversations."""

from sqlalchemy import JSON, Column, Date, Index, Integer, LargeBinary, String, Table

from plantclinic.store.tables.base import metadata

consultations = Table(
    "consultations",
    metadata,
    Column("sequence", Integer, primary_key=True),
    Column("id", String, nullable=False, unique=True),
    Column("owner", String, nullable=False),
    Column("day", Date, nullable=False),
    Column("status", String, nullable=False),
    Column("crop", String),
    Column("problem", String),
    Column("snapshot_version", Integer, nullable=False),
    Column("snapshot", JSON, nullable=False),
    Index("consultations_by_owner", "owner", "sequence"),
    sqlite_autoincrement=True,
)

# Neither of these has a foreign key, as a continued consultation gets a new row.
consultation_photos = Table(
    "consultation_photos",
    metadata,
    Column("consultation", String, primary_key=True),
    Column("sha256", String, primary_key=True),
    Column("jpeg", LargeBinary, nullable=False),
)

consultation_keys = Table(
    "consultation_keys",
    metadata,
    Column("owner", String, primary_key=True),
    Column("key", String, primary_key=True),
    Column("digest", String, nullable=False),
    Column("consultation", String, nullable=False),
)

turns = Table(
    "turns",
    metadata,
    Column("sequence", Integer, primary_key=True),
    Column("conversation", String, nullable=False),
    Column("owner", String, nullable=False),
    Column("day", Date, nullable=False),
    Column("snapshot_version", Integer, nullable=False),
    Column("snapshot", JSON, nullable=False),
    Column("thread", JSON, nullable=False),
    Index("turns_by_conversation", "conversation", "sequence"),
    Index("turns_by_owner", "owner", "conversation", "sequence"),
    sqlite_autoincrement=True,
)
