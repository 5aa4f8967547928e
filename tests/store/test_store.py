import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from fictional import TODAY, blight, use

from plantclinic import Clinic, NotFoundError, StoreError
from plantclinic.formulary import starter


def execute(home, statement):
    with closing(sqlite3.connect(home / "clinic.db")) as database, database:
        database.execute(statement)


def test_a_consultation_is_stored_with_its_owner(clinic):
    mine, theirs = blight(clinic, owner="north", area="3 亩"), blight(clinic, owner="south")
    assert clinic.consultation(mine.id.upper()) == mine
    assert [each.id for each in clinic.consultations()] == [theirs.id, mine.id]
    assert [each.id for each in clinic.consultations(owner="north")] == [mine.id]
    with pytest.raises(NotFoundError):
        clinic.consultation("' OR 1=1 --")


def test_what_a_newer_release_stored_is_left_alone(clinic, home):
    stored = blight(clinic)
    execute(home, "UPDATE consultations SET snapshot_version = 99")
    with pytest.raises(StoreError, match="newer plantclinic"):
        clinic.consultation(stored.id)
    execute(home, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer plantclinic"):
        Clinic(home)


def test_an_unusable_home_is_explained(tmp_path):
    (tmp_path / "file").write_text("")
    with pytest.raises(StoreError, match="home folder"):
        Clinic(tmp_path / "file")
    (tmp_path / "clinic.db").write_text("not a database " * 100)
    with pytest.raises(StoreError, match="not a database"):
        Clinic(tmp_path)


def test_a_new_starter_replaces_the_old_and_leaves_the_users_data(clinic, stock, home, tmp_path, monkeypatch):
    stock(use())
    stored = blight(clinic)
    upgraded = tmp_path / "starter.json"
    upgraded.write_bytes(starter.starter_file().read_bytes().replace(b"2025-09-23", b"2025-09-30"))
    monkeypatch.setattr(starter, "starter_file", lambda: upgraded)
    with (
        Clinic(home, today=lambda: TODAY) as reopened,
        closing(sqlite3.connect(home / "clinic.db")) as database,
    ):
        assert database.execute("SELECT as_of FROM registers WHERE starter").fetchall() == [("2025-09-30",)]
        assert [each.uses for each in reopened.registers()] == [1]
        assert reopened.consultation(stored.id) == stored


def test_several_clinics_can_open_a_new_home_at_once(home):
    def first_use(_):
        with Clinic(home, today=lambda: TODAY) as clinic:
            return blight(clinic, crop="cucumber", problem="gray mold").status, len(clinic.registers())

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(first_use, range(3))) == [("prescribed", 1)] * 3
