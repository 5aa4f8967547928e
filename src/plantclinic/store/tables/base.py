"""What all tables share."""

from functools import partial
from secrets import randbits

from sqlalchemy import BigInteger, Column, MetaData, String, Table

metadata = MetaData()

home_names = Table("home_names", metadata, Column("name", String, primary_key=True))


def mark() -> Column[int]:
    """For a log of changes: see `store/changes.py`."""
    return Column("mark", BigInteger, nullable=False, default=partial(randbits, 63), server_default="0")
