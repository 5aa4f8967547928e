"""A random mark on each change, and a random name for the home, by which its indexes are known as its own."""

from alembic import op
from sqlalchemy import BigInteger, Column, String

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    for log in ("record_changes", "document_changes"):
        op.add_column(log, Column("mark", BigInteger, nullable=False, server_default="0"))
    op.create_table("home_names", Column("name", String, primary_key=True))
