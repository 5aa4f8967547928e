"""The facts and names that were extracted from each document."""

from typing import Any

from alembic import op
from sqlalchemy import JSON, Boolean, Column, ForeignKey, Integer, String

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "extractions",
        *_of_document(),
        *_texts("recipe"),
        Column("lends", Boolean, nullable=False),
        *(Column(name, String) for name in ("lenders", "borrowed")),
        sqlite_autoincrement=True,
    )
    op.create_index("extractions_by_document", "extractions", ["version", "method"], unique=True)
    op.create_table(
        "facts",
        *_of_document(),
        *_texts("subject", "relation", "object", "extractor"),
        *(Column(name, Integer, nullable=False) for name in ("start", "end")),
        Column("page", Integer),
        Column("details", JSON, nullable=False),
        *_texts("subject_name", "object_name"),
    )
    _create_indexes("facts", "subject", "object")
    op.create_table(
        "entity_names",
        *_of_document(),
        *_texts("entity", "role", "name", "spelling"),
        Column("target", String),
    )
    _create_indexes("entity_names", "entity", "spelling")


def _create_indexes(table: str, *names: str) -> None:
    op.create_index(f"{table}_by_document", table, ["version"])
    for name in names:
        # PostgreSQL's B-tree refuses long values, and one odd document would then stop the whole graph.
        op.create_index(f"{table}_by_{name}", table, [name], postgresql_using="spgist")


def _of_document() -> list[Column[Any]]:
    return [
        Column("id", Integer, primary_key=True),
        Column("version", Integer, ForeignKey("documents.version", ondelete="CASCADE"), nullable=False),
        Column("method", String, nullable=False),
    ]


def _texts(*names: str) -> list[Column[str]]:
    return [Column(name, String, nullable=False) for name in names]
