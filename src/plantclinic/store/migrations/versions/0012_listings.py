"""Listings of records and consultations. They need the vocabulary, and so are filled on first use."""

from alembic import op
from sqlalchemy import Boolean, Column, ForeignKey, Integer, String

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("record_batches", Column("recipe", String))
    op.create_table(
        "record_listings",
        Column("place", Integer, primary_key=True, autoincrement=False),
        Column("record", Integer, ForeignKey("records.sequence", ondelete="CASCADE"), nullable=False),
        Column("batch_id", Integer, nullable=False),
        *(Column(name, String) for name in ("crop", "problem", "district", "region")),
        Column("described", Boolean, nullable=False),
        *(Column(name, String, nullable=False) for name in ("advised", "words")),
    )
    op.create_index("record_listings_by_record", "record_listings", ["record"], unique=True)
    of_consultation = ForeignKey("consultations.sequence", ondelete="CASCADE")
    op.create_table(
        "consultation_listings",
        Column("consultation", Integer, of_consultation, primary_key=True, autoincrement=False),
        Column("recipe", String, nullable=False),
        Column("place", Integer, nullable=False),
        *(Column(name, String) for name in ("crop", "problem", "district", "region", "excerpt")),
        Column("words", String, nullable=False),
    )
