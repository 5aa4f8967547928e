"""Where a swept home keeps its tables, and how they are put back before each trial."""

import os
import sqlite3
from contextlib import closing

from postgres_server import execute


class InSqlite:
    """The database is one of the home's files, and is saved and put back with them."""

    def __init__(self, home):
        self._file = home / "clinic.db"
        os.environ.pop("PLANTCLINIC_DATABASE_URL", None)

    def save(self):
        pass

    def put_back(self):
        pass

    def tables(self):
        assert self.rows("PRAGMA quick_check") == [("ok",)]
        return self.rows("SELECT name FROM sqlite_schema WHERE type = 'table'")

    def rows(self, query):
        with closing(sqlite3.connect(self._file)) as database:
            return database.execute(query).fetchall()


class InPostgres:
    def __init__(self, server):
        self._server = server
        self._administer(
            "DROP DATABASE IF EXISTS saved", "DROP DATABASE IF EXISTS live", "CREATE DATABASE live"
        )
        os.environ["PLANTCLINIC_DATABASE_URL"] = server.url("live")

    def save(self):
        self._administer("CREATE DATABASE saved TEMPLATE live")

    def put_back(self):
        self._administer("DROP DATABASE live", "CREATE DATABASE live TEMPLATE saved")

    def tables(self):
        return self.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")

    def rows(self, query):
        return execute(self._server.url("live"), query)

    def _administer(self, *statements):
        for statement in statements:
            execute(self._server.url("postgres"), statement)
