"""A random name for a home, which tells it from the others on a server that they share."""

import uuid

from sqlalchemy import func, insert, select

from plantclinic.store.database import Database
from plantclinic.store.tables import home_names


def home_name(database: Database) -> str:
    stored = select(func.min(home_names.c.name))
    with database.reading() as connection:
        name = connection.scalar(stored)
    if name is None:
        with database.writing() as connection:
            if (name := connection.scalar(stored)) is None:
                connection.execute(insert(home_names).values(name=(name := uuid.uuid4().hex)))
    return str(name)
