"""The current schema. A change here needs a migration."""

from functools import partial
from secrets import randbits

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
)

metadata = MetaData()


def _mark() -> Column[int]:
    return Column("mark", BigInteger, nullable=False, default=partial(randbits, 63), server_default="0")


home_names = Table("home_names", metadata, Column("name", String, primary_key=True))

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
    _mark(),
    sqlite_autoincrement=True,
)

document_sources = Table(
    "document_sources",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("origin", String, nullable=False, unique=True),
    Column("sha256", String),
    Column("recipe", String),
    Column("options", JSON, nullable=False),
    Column("warnings", JSON, nullable=False),
    Index("document_sources_by_hash", "sha256"),
    sqlite_autoincrement=True,
)

documents = Table(
    "documents",
    metadata,
    Column("version", Integer, primary_key=True),
    Column("id", Integer),
    Column("source_id", ForeignKey("document_sources.id"), nullable=False),
    Column("active", Boolean, nullable=False),
    Column("digest", String, nullable=False),
    Column("title", String, nullable=False),
    Column("kind", String, nullable=False),
    Column("region", String),
    Column("language", String),
    Column("date", Date),
    Column("url", String),
    Column("row", String),
    Column("format", String, nullable=False),
    Column("pages", Integer),
    Column("recognised_pages", JSON, nullable=False),
    Column("sha256", String, nullable=False),
    Column("added", Date, nullable=False),
    Column("page_starts", JSON, nullable=False),
    Column("text", String, nullable=False),
    Index("documents_by_id", "id"),
    Index("documents_by_source", "source_id"),
    Index("documents_by_state", "active"),
    sqlite_autoincrement=True,
)

sections = Table(
    "sections",
    metadata,
    Column("version", ForeignKey("documents.version", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("start", Integer, nullable=False),
    Column("body", Integer, nullable=False),
    Column("end", Integer, nullable=False),
    Column("page", Integer),
    Column("headings", JSON, nullable=False),
    Column("field", String),
)

document_tables = Table(
    "document_tables",
    metadata,
    Column("version", ForeignKey("documents.version", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("rows", JSON, nullable=False),
    Column("cells", JSON, nullable=False),
)

chunks = Table(
    "chunks",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("version", ForeignKey("documents.version", ondelete="CASCADE"), nullable=False),
    Column("section", Integer, nullable=False),
    Column("start", Integer, nullable=False),
    Column("end", Integer, nullable=False),
    Column("page", Integer),
    Column("last_page", Integer),
    Column("headers", JSON, nullable=False),
    Index("chunks_by_document", "version"),
    sqlite_autoincrement=True,
)

document_changes = Table(
    "document_changes",
    metadata,
    Column("sequence", Integer, primary_key=True),
    Column("version", Integer, nullable=False),
    _mark(),
    sqlite_autoincrement=True,
)

extractions = Table(
    "extractions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("version", ForeignKey("documents.version", ondelete="CASCADE"), nullable=False),
    Column("method", String, nullable=False),
    Column("recipe", String, nullable=False),
    Column("lends", Boolean, nullable=False),
    Column("lenders", String),
    Column("borrowed", String),
    Index("extractions_by_document", "version", "method", unique=True),
    sqlite_autoincrement=True,
)

facts = Table(
    "facts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("version", ForeignKey("documents.version", ondelete="CASCADE"), nullable=False),
    Column("method", String, nullable=False),
    Column("subject", String, nullable=False),
    Column("relation", String, nullable=False),
    Column("object", String, nullable=False),
    Column("start", Integer, nullable=False),
    Column("end", Integer, nullable=False),
    Column("page", Integer),
    Column("extractor", String, nullable=False),
    Column("details", JSON, nullable=False),
    Column("subject_name", String, nullable=False),
    Column("object_name", String, nullable=False),
    Index("facts_by_document", "version"),
    Index("facts_by_subject", "subject", postgresql_using="spgist"),
    Index("facts_by_object", "object", postgresql_using="spgist"),
)

entity_names = Table(
    "entity_names",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("version", ForeignKey("documents.version", ondelete="CASCADE"), nullable=False),
    Column("method", String, nullable=False),
    Column("entity", String, nullable=False),
    Column("role", String, nullable=False),
    Column("name", String, nullable=False),
    Column("spelling", String, nullable=False),
    Column("target", String),
    Index("entity_names_by_document", "version"),
    Index("entity_names_by_entity", "entity", postgresql_using="spgist"),
    Index("entity_names_by_spelling", "spelling", postgresql_using="spgist"),
)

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
