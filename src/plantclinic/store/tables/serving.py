"""Accounts and jobs."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Date, ForeignKey, Index, Integer, String, Table

from plantclinic.store.tables.base import metadata

# In the tables of access, a time is in seconds since 1970.
users = Table(
    "users",
    metadata,
    Column("name", String, primary_key=True),
    Column("role", String, nullable=False),
    Column("password_hash", String, nullable=False),
    Column("disabled", Boolean, nullable=False),
    Column("created", Integer, nullable=False),
)

credentials = Table(
    "credentials",
    metadata,
    Column("digest", String, primary_key=True),
    Column("id", String, nullable=False),
    Column("owner", ForeignKey("users.name"), nullable=False),
    Column("kind", String, nullable=False),
    Column("label", String, nullable=False),
    Column("created", Integer, nullable=False),
    Column("used", Integer),
    Index("credentials_by_owner", "owner"),
)

sign_ins = Table(
    "sign_ins",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name_digest", String, nullable=False),
    Column("address", String, nullable=False),
    Column("succeeded", Boolean, nullable=False),
    Column("at", Integer, nullable=False),
    Index("sign_ins_by_name", "name_digest"),
    Index("sign_ins_by_address", "address"),
    Index("sign_ins_by_age", "succeeded", "at"),
)

jobs = Table(
    "jobs",
    metadata,
    Column("sequence", Integer, primary_key=True),
    Column("id", String, nullable=False, unique=True),
    Column("owner", String, nullable=False),
    Column("kind", String, nullable=False),
    Column("day", Date, nullable=False),
    Column("files", JSON, nullable=False),
    Column("options", JSON, nullable=False),
    Column("state", String, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("step", String),
    Column("done", BigInteger, nullable=False),
    Column("total", BigInteger, nullable=False),
    Column("result", JSON),
    Column("error", JSON),
    Index("jobs_by_state", "state"),
    sqlite_autoincrement=True,
)
