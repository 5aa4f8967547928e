"""Which schema a database has, and migrating it."""

from sqlalchemy import Connection, inspect, text


def version_in(connection: Connection) -> str | None:
    known = inspect(connection).has_table("alembic_version")
    return connection.scalar(text("SELECT version_num FROM alembic_version")) if known else None


def upgrade(connection: Connection, version: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", "plantclinic.store:migrations")
    config.attributes["connection"] = connection
    command.upgrade(config, version)
