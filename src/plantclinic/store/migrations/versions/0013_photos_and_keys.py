"""The photos of consultations, and the keys by which a case that is sent twice is stored once."""

from alembic import op
from sqlalchemy import Column, LargeBinary, String

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "consultation_photos",
        *(Column(name, String, primary_key=True) for name in ("consultation", "sha256")),
        Column("jpeg", LargeBinary, nullable=False),
    )
    op.create_table(
        "consultation_keys",
        *(Column(name, String, primary_key=True) for name in ("owner", "key")),
        *(Column(name, String, nullable=False) for name in ("digest", "consultation")),
    )
