"""Users, their sessions and tokens, and recent attempts to sign in."""

from alembic import op
from sqlalchemy import Boolean, Column, ForeignKey, Integer, String

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "users",
        Column("name", String, primary_key=True),
        Column("role", String, nullable=False),
        Column("password_hash", String, nullable=False),
        Column("disabled", Boolean, nullable=False),
        Column("created", Integer, nullable=False),
    )
    op.create_table(
        "credentials",
        Column("digest", String, primary_key=True),
        Column("id", String, nullable=False),
        Column("owner", String, ForeignKey("users.name"), nullable=False),
        Column("kind", String, nullable=False),
        Column("label", String, nullable=False),
        Column("created", Integer, nullable=False),
        Column("used", Integer),
    )
    op.create_index("credentials_by_owner", "credentials", ["owner"])
    op.create_table(
        "sign_ins",
        Column("id", Integer, primary_key=True),
        Column("name_digest", String, nullable=False),
        Column("address", String, nullable=False),
        Column("succeeded", Boolean, nullable=False),
        Column("at", Integer, nullable=False),
    )
    op.create_index("sign_ins_by_name", "sign_ins", ["name_digest"])
    op.create_index("sign_ins_by_address", "sign_ins", ["address"])
    op.create_index("sign_ins_by_age", "sign_ins", ["succeeded", "at"])
