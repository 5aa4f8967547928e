"""Registers, the reviews of their entries, and bans."""

from sqlalchemy import JSON, Boolean, Column, Date, ForeignKey, Index, Integer, String, Table

from plantclinic.store.tables.base import metadata

registers = Table(
    "registers",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("region", String, nullable=False),
    Column("series", String, nullable=False),
    Column("source", String, nullable=False),
    Column("as_of", Date, nullable=False),
    Column("digest", String, nullable=False),
    Column("starter", Boolean, nullable=False),
    Column("active", Boolean, nullable=False),
    Column("details", JSON, nullable=False),
    sqlite_autoincrement=True,
)

products = Table(
    "products",
    metadata,
    Column("register_id", ForeignKey("registers.id"), primary_key=True),
    Column("registration", String, primary_key=True),
    Column("statements", JSON, nullable=False),
)

uses = Table(
    "uses",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("register_id", ForeignKey("registers.id"), nullable=False),
    Column("registration", String, nullable=False),
    Column("crop_label", String, nullable=False),
    Column("target_label", String, nullable=False),
    Column("facts", JSON, nullable=False),
    Column("evidence", JSON, nullable=False),
    Column("key", String),
    Index("uses_by_label", "register_id", "crop_label", "target_label"),
    Index("uses_by_key", "key"),
)

reviews = Table(
    "reviews",
    metadata,
    Column("sequence", Integer, primary_key=True),
    Column("entry", String, nullable=False),
    Column("action", String, nullable=False),
    Column("by", String, nullable=False),
    Column("at", String, nullable=False),
    Column("region", String, nullable=False),
    Column("summary", String, nullable=False),
    Column("note", String),
    Index("reviews_by_entry", "entry"),
    sqlite_autoincrement=True,
)

bans = Table(
    "bans",
    metadata,
    Column("region", String, primary_key=True),
    Column("active", String, primary_key=True),
    Column("source", String, primary_key=True),
    Column("since", Date),
)

ban_lists = Table(
    "ban_lists",
    metadata,
    Column("region", String, primary_key=True),
    Column("series", String, primary_key=True),
    Column("source", String, nullable=False),
    Column("as_of", Date, nullable=False),
    Column("bans", JSON, nullable=False),
)

blocks = Table(
    "blocks",
    metadata,
    Column("key", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("reason", String),
    Column("day", Date, nullable=False),
    Column("holds", JSON, nullable=False),
)
