"""What was extracted from documents.

On PostgreSQL the indexes of names are SP-GiST. Only their migration says so, as it imports that dialect.
"""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Index, Integer, String, Table

from plantclinic.store.tables.base import metadata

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
    Index("facts_by_subject", "subject"),
    Index("facts_by_object", "object"),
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
    Index("entity_names_by_entity", "entity"),
    Index("entity_names_by_spelling", "spelling"),
)
