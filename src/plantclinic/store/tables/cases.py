"""Case records, and the listings of records and consultations."""

from sqlalchemy import JSON, Boolean, Column, Date, ForeignKey, Index, Integer, String, Table

from plantclinic.store.tables.base import mark, metadata

record_batches = Table(
    "record_batches",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", String, nullable=False),
    Column("day", Date, nullable=False),
    Column("consultation_id", String, unique=True),
    Column("active", Boolean, nullable=False),
    Column("columns", JSON, nullable=False),
    Column("recipe", String),
    sqlite_autoincrement=True,
)

records = Table(
    "records",
    metadata,
    Column("sequence", Integer, primary_key=True),
    Column("batch_id", ForeignKey("record_batches.id"), nullable=False),
    Column("id", String, nullable=False),
    Column("fields", JSON, nullable=False),
    Column("cells", JSON, nullable=False),
    Index("records_by_batch", "batch_id"),
    Index("records_by_id", "id"),
    sqlite_autoincrement=True,
)

record_listings = Table(
    "record_listings",
    metadata,
    Column("place", Integer, primary_key=True, autoincrement=False),
    Column("record", ForeignKey("records.sequence", ondelete="CASCADE"), nullable=False),
    Column("batch_id", Integer, nullable=False),
    *(Column(name, String) for name in ("crop", "problem", "district", "region")),
    Column("described", Boolean, nullable=False),
    Column("advised", String, nullable=False),
    Column("words", String, nullable=False),
    Index("record_listings_by_record", "record", unique=True),
)

consultation_listings = Table(
    "consultation_listings",
    metadata,
    Column(
        "consultation",
        ForeignKey("consultations.sequence", ondelete="CASCADE"),
        primary_key=True,
        autoincrement=False,
    ),
    Column("recipe", String, nullable=False),
    Column("place", Integer, nullable=False),
    *(Column(name, String) for name in ("crop", "problem", "district", "region", "excerpt")),
    Column("words", String, nullable=False),
)

record_changes = Table(
    "record_changes",
    metadata,
    Column("sequence", Integer, primary_key=True),
    Column("batch_id", Integer, nullable=False),
    mark(),
    sqlite_autoincrement=True,
)
