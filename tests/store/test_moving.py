import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from frozen_homes import WHOLE, thaw
from postgres_server import PASSWORD, execute
from stored_rows import DELETED_KEY, contents, next_change
from typer.testing import CliRunner

from plantclinic import InputError, StoreError
from plantclinic.cli import app
from plantclinic.store import moving
from plantclinic.store.backends.pairing import Pairing
from plantclinic.store.backends.postgres import Postgres
from plantclinic.store.database import Database
from plantclinic.store.moving import move
from plantclinic.store.tables import metadata

pytestmark = pytest.mark.parametrize("url", ["postgres"], indirect=True)


@pytest.fixture(autouse=True)
def _in_sqlite(filled, home):
    shutil.copytree(filled, home)


def test_every_table_arrives_and_the_old_file_is_closed_untouched(home, url):
    before, file = contents(home), (home / "clinic.db").read_bytes()
    with pytest.raises(StoreError, match="still in SQLite"):
        Database(home, url)
    result = CliRunner().invoke(app, ["move", "--json"])
    assert json.loads(result.stdout)["rows"] == dict.fromkeys(metadata.tables, 1)
    assert contents(home, url) == before
    assert next_change(home, url) == DELETED_KEY + 1
    with pytest.raises(StoreError, match="kept in PostgreSQL"):
        Database(home)
    again = CliRunner().invoke(app, ["move"])
    assert "already" in again.stdout
    assert next_change(home, url) == DELETED_KEY + 2
    assert (home / "clinic.db").read_bytes() == file
    assert PASSWORD not in result.output + again.output


def test_a_program_that_still_has_the_old_file_open_can_neither_write_nor_read(home, url):
    def write():
        with running.writing():
            pass

    with closing(Database(home)) as running, ThreadPoolExecutor(1) as pool:
        writes = []
        move(home, url, lambda *_: writes.append(pool.submit(write)))
        with pytest.raises(StoreError, match="PostgreSQL"):
            writes[0].result()
        with pytest.raises(StoreError, match="kept in PostgreSQL"), running.reading():
            pass


def test_a_move_that_is_killed_at_any_step_can_be_repeated(home, url, killed_at):
    before = contents(home)
    killed_at(Postgres, "set_last_key", move, home, url)
    assert contents(home) == before
    killed_at(Pairing, "propose", move, home, url, after=True)
    with pytest.raises(StoreError, match="has not ended"):
        Database(home)
    killed_at(Pairing, "settle", move, home, url)
    with pytest.raises(StoreError, match="has not ended"):
        Database(home)
    assert move(home, url) is None
    assert contents(home, url) == before


def test_a_target_that_is_not_empty_or_loses_rows_moves_nothing(home, url, monkeypatch, tmp_path):
    before = contents(home)
    with pytest.raises(InputError, match="no clinic to move"):
        move(tmp_path / "mistyped", url)
    execute(url.get_secret_value(), "CREATE TABLE invoices (id integer)")
    with pytest.raises(StoreError, match="not empty: it has the table invoices"):
        move(home, url)
    execute(url.get_secret_value(), "DROP TABLE invoices")
    monkeypatch.setattr(moving, "read_rows", lambda *_: (row for row in ()))
    with pytest.raises(StoreError, match="Only 0 of 1 rows"):
        move(home, url)
    assert execute(url.get_secret_value(), "SELECT * FROM pg_stat_user_tables") == []
    assert contents(home) == before


def test_the_same_command_builds_the_indexes_on_milvus(url, milvus, tmp_path, monkeypatch):
    thaw(WHOLE[-1], home := tmp_path / "furnished")
    monkeypatch.setenv("PLANTCLINIC_HOME", str(home))
    monkeypatch.setenv("PLANTCLINIC_MILVUS_URI", milvus.uri)
    with milvus.client() as client:
        before = set(client.list_collections())
        result = CliRunner().invoke(app, ["move"])
        assert result.stdout.endswith("Its indexes are on Milvus.\n")
        made = set(client.list_collections()) - before
        sizes = sorted(client.get_collection_stats(name)["row_count"] for name in made)
    # The document's, and that of the nine records.
    assert sizes[0] >= 1
    assert sizes[-1] >= 9
