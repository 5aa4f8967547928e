"""Documents, and how they are cut up."""

from sqlalchemy import JSON, Boolean, Column, Date, ForeignKey, Index, Integer, String, Table

from plantclinic.store.tables.base import mark, metadata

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
    mark(),
    sqlite_autoincrement=True,
)
