"""The server's jobs."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Column, Date, Integer, String

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "jobs",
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
        sqlite_autoincrement=True,
    )
    op.create_index("jobs_by_state", "jobs", ["state"])
