"""Tells whether anything that a listing or a standing rests on has changed, in any process."""

import hashlib

from sqlalchemy import Connection, String, cast, select

from plantclinic.store import tables
from plantclinic.store.tables import ban_lists, document_changes, registers, reviews, uses

# A register's uses never change, but entries from documents come and go under one heading.
_OF_DOCUMENTS = select(registers.c.id).where(registers.c.series.startswith("documents:"))
_GROUNDS = (
    select(registers.c.id, registers.c.digest, registers.c.source, registers.c.as_of).where(
        registers.c.active
    ),
    select(uses.c.id, uses.c.register_id, uses.c.key).where(uses.c.register_id.in_(_OF_DOCUMENTS)),
    select(document_changes).order_by(document_changes.c.sequence.desc()).limit(1),
    select(reviews).order_by(reviews.c.sequence.desc()).limit(1),
    select(ban_lists.c.region, ban_lists.c.source, ban_lists.c.as_of, cast(ban_lists.c.bans, String)),
    select(tables.bans),
    select(tables.blocks),
)


def stamp(connection: Connection) -> bytes:
    grounds = [[*map(tuple, connection.execute(query))] for query in _GROUNDS]
    return hashlib.sha256(ascii(grounds).encode()).digest()
