"""An index by which a person's conversations are listed."""

from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_index("turns_by_owner", "turns", ["owner", "conversation", "sequence"])
