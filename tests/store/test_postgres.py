"""What can go wrong only with a server."""

import json
import random
import traceback
from contextlib import closing

import pytest
from fictional import TODAY
from postgres_server import PASSWORD, execute
from pydantic import SecretStr
from sqlalchemy import select
from typer.testing import CliRunner

from plantclinic import InputError, PlantClinicError, StoreError
from plantclinic.cli import app
from plantclinic.clinic.checkup import store as checks
from plantclinic.store import document_writes, records
from plantclinic.store.database import Database
from plantclinic.store.tables import record_batches

pytestmark = pytest.mark.parametrize("url", ["postgres"], indirect=True)


def add_batch(database):
    with database.writing() as connection:
        return records.open_batch(connection, "visits.csv", TODAY, {})


def test_a_stopped_server_is_named_and_a_restarted_one_is_used_again(database, postgres):
    first = add_batch(database)
    with database.lock("import"):
        postgres.stop()
        try:
            with pytest.raises(StoreError, match=r"Cannot use the database .* at "):
                add_batch(database)
        finally:
            postgres.start()
        # The lock went with the server, and another import may have swept this one's rows away since.
        for _ in range(2):
            with pytest.raises(StoreError, match="lost in the middle"):
                add_batch(database)
    with database.lock("import").acquire(timeout=0):
        assert add_batch(database) > first


def test_a_write_that_loses_its_connection_fails_whole(database, url):
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    with pytest.raises(StoreError, match="Cannot use the database"), database.writing() as connection:  # noqa: PT012
        records.open_batch(connection, "lost.csv", TODAY, {})
        execute(url.get_secret_value(), f"SELECT pg_terminate_backend(pid, 10000) {others}")
    add_batch(database)
    with database.reading() as connection:
        assert connection.scalars(select(record_batches.c.name)).all() == ["visits.csv"]


def test_its_limits_are_lifted_or_explained(database):
    batch = add_batch(database)
    with database.reading() as connection:
        among = select(record_batches.c.id).where(record_batches.c.id.in_(range(66_000)))
        assert connection.scalars(among).all() == [batch]
    with pytest.raises(InputError, match="too long"), database.writing() as connection:
        document_writes.open_source(connection, random.Random(0).randbytes(5000).hex())


def test_no_message_holds_the_password(home, url):
    right = url.get_secret_value()
    for wrong in (
        right.replace(PASSWORD, f"{PASSWORD}2"),
        right.replace(PASSWORD, f"x@{PASSWORD}"),
        right.replace("/clinic_", "/missing_"),
        right.replace("postgresql", "mysql"),
        right.replace("@", ""),
        f"{right}&no_such_option=1",
        f"{right}&connect_timeout=soon",
        f"password={PASSWORD}",
    ):
        with pytest.raises(PlantClinicError) as raised:
            Database(home, SecretStr(wrong))
        assert PASSWORD not in "".join(traceback.format_exception(raised.value))


def test_a_missing_driver_gives_the_command_that_installs_it(url, monkeypatch):
    monkeypatch.setattr("plantclinic.store.backends.find_spec", lambda name: None)
    result = CliRunner().invoke(app, ["cases", "list", "--json"])
    assert result.exit_code == 1
    assert 'pip install ".[postgres]"' in json.loads(result.stdout)["error"]["message"]


def test_a_home_and_its_database_open_only_together(database, home, url, new_url, tmp_path):
    empty, elsewhere = new_url("postgres"), tmp_path / "elsewhere"
    with pytest.raises(StoreError, match="Set PLANTCLINIC_DATABASE_URL"):
        Database(home)
    with pytest.raises(StoreError, match="Set PLANTCLINIC_DATABASE_URL"):
        list(checks.database(home / "clinic.db"))
    assert not (home / "clinic.db").exists()
    with pytest.raises(StoreError, match="holds no clinic"):
        Database(home, empty)
    assert execute(empty.get_secret_value(), "SELECT * FROM pg_stat_user_tables") == []
    with pytest.raises(StoreError, match="belongs to another home") as raised:
        Database(elsewhere, url)
    (elsewhere / "postgresql.id").write_text(str(raised.value).split("write ")[1].split()[0])
    Database(elsewhere, url).close()


def test_a_database_that_cannot_hold_every_language_is_refused(home, url, postgres):
    latin = postgres.new_url("TEMPLATE template0 ENCODING LATIN1 LOCALE_PROVIDER libc")
    with pytest.raises(StoreError, match="encoding LATIN1"):
        Database(home, SecretStr(latin))


def test_the_doctor_looks_without_changing(home, url):
    def told():
        return " ".join(f"{each.status}: {each.message}" for each in checks.server(home, url))

    assert "was empty" in told()
    with closing(Database(home, url)):
        assert told().startswith("ok: PostgreSQL")
    execute(url.get_secret_value(), "DROP TABLE blocks")
    with pytest.raises(StoreError, match="lacks the table blocks"):
        told()
    execute(url.get_secret_value(), "UPDATE alembic_version SET version_num = '0001'")
    assert told().startswith("warning: Its schema is 0001")
