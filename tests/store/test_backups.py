import errno
import json
import shutil
import stat
import zipfile
from contextlib import closing
from types import SimpleNamespace

import pytest
from fictional import TODAY
from stored_rows import DELETED_KEY, contents, next_change
from typer.testing import CliRunner

from plantclinic import InputError, PlantClinicError, StoreError
from plantclinic.cli import app
from plantclinic.store import records
from plantclinic.store.backups.archive import Archive
from plantclinic.store.backups.files import Mirror
from plantclinic.store.backups.restoring import restore
from plantclinic.store.backups.writing import back_up
from plantclinic.store.database import Database

MADE = (
    "vocabulary/我的.toml",
    "photos/head.npz",
    "photos/examples/a.jpg",
    "encoders/in-use",
    "uploads/a/0/.a\\b.lock",
)
DERIVED = (
    "index/records.npz",
    "knowledge-index/keywords.npz",
    "photos/vectors/a.npy",
    "photos/.draft.part.npz",
)


@pytest.fixture(scope="module")
def original(filled, tmp_path_factory):
    home = shutil.copytree(filled, tmp_path_factory.mktemp("original") / "home")
    for name in (*MADE, *DERIVED):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(name.encode())
    (home / "encoders/in-use").chmod(0o700)
    return home


@pytest.fixture(scope="module")
def backup(original):
    back_up(original, None, file := original.parent / "backup.zip")
    return file


def files_in(home):
    return {
        file.relative_to(home).as_posix(): file.read_bytes() for file in home.glob("*/**/*") if file.is_file()
    }


def left_in(home):
    return [each.name for each in home.glob("*") if each.suffix != ".lock"]


def changed(backup, target, members=None, **manifest):
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(target, "w") as new:
        held = {name: old.read(name) for name in old.namelist()}
        held["manifest.json"] = json.dumps(json.loads(held["manifest.json"]) | manifest)
        for name, content in (held | (members or {})).items():
            if content is not None:
                new.writestr(name, content)
    return target


def test_a_backup_goes_from_either_engine_to_either(original, backup, home, url, new_url, tmp_path):
    # A copy must not write to the indexes that are kept under the original's name.
    expected = contents(original) | {"home_names": "[]"}
    restored = CliRunner().invoke(app, ["restore", str(backup)])
    saved = CliRunner().invoke(app, ["backup", str(second := tmp_path / "second.zip"), "--json"])
    assert (restored.exit_code, json.loads(saved.stdout)["files"]) == (0, len(MADE))
    assert stat.S_IMODE(second.stat().st_mode) == 0o600
    restore(second, tmp_path / "again", None)
    for folder, address in ((home, url), (tmp_path / "again", None)):
        assert contents(folder, address) == expected
        assert next_change(folder, address) == DELETED_KEY + 1
        assert files_in(folder) == {name: name.encode() for name in MADE}
        assert stat.S_IMODE((folder / "encoders/in-use").stat().st_mode) == 0o600
    with pytest.raises(InputError, match="not empty"):
        restore(backup, home, url)
    assert next_change(home, url) == DELETED_KEY + 2


def test_a_backup_is_of_one_moment_while_rows_and_files_change(database, home, url, tmp_path, monkeypatch):
    def write(name):
        (home / "uploads").mkdir(exist_ok=True)
        (home / "uploads" / name).write_text(name)
        with database.writing() as connection:
            records.set_active(connection, records.open_batch(connection, name, TODAY, {}), True)

    def catch_up_too_soon(mirror):
        catch_up(mirror)
        if (home / "uploads/first").exists():
            (home / "uploads/first").unlink()
            write("second")

    write("first")
    catch_up = Mirror.catch_up
    monkeypatch.setattr(Mirror, "catch_up", catch_up_too_soon)
    monkeypatch.setattr("time.sleep", lambda _: None)
    monkeypatch.setattr("plantclinic.store.backups.writing.last_key", lambda *_: write("late") or 0)
    back_up(home, url, tmp_path / "live.zip")
    restore(tmp_path / "live.zip", copy := tmp_path / "copy", None)
    assert [*files_in(copy)] == ["uploads/second"]
    with closing(Database(copy)) as restored, restored.reading() as connection:
        assert [each.name for each in records.imported_files(connection)] == ["first", "second"]
        assert records.batches_changed(connection, 0) == {1, 2}


def test_a_killed_restore_opens_nothing_and_can_be_repeated(backup, home, url, killed_at):
    killed_at(Archive, "unpack", restore, backup, home, url, after=True)
    with pytest.raises(StoreError, match=r"cut short"):
        Database(home, url)
    restore(backup, home, url)
    assert len(files_in(home)) == len(MADE)
    assert next_change(home, url) == DELETED_KEY + 1


def test_a_restore_that_was_killed_once_it_had_ended_is_never_cleared_away(backup, home, url):
    restore(backup, home, url)
    (home / ".restoring").write_text(json.dumps(MADE))
    with pytest.raises(InputError, match="not empty"):
        restore(backup, home, None)
    assert len(files_in(home)) == len(MADE)
    assert next_change(home, url) == DELETED_KEY + 1


@pytest.mark.parametrize("url", ["postgres"], indirect=True)
def test_a_database_that_holds_a_clinic_is_not_restored_into(database, backup, home, url, tmp_path):
    before = contents(home, url)
    with pytest.raises(StoreError, match="not empty"):
        restore(backup, tmp_path / "new", url)
    assert (contents(home, url), left_in(tmp_path / "new")) == (before, [])


@pytest.mark.parametrize(
    "name",
    [
        "../outside",
        "{tmp}/outside",
        "a/../../outside",
        "./clinic.db",
        "Clinic.db",
        "postgresql.id",
        "",
    ],
)
def test_a_backup_writes_only_where_a_users_files_belong(backup, home, tmp_path, name):
    name = name.format(tmp=tmp_path)
    hostile = changed(backup, tmp_path / "hostile.zip", {f"files/{name}": "x"}, files=[name])
    with pytest.raises(InputError, match="would write to"):
        restore(hostile, home, None)
    assert [*tmp_path.iterdir()] == [hostile]


BAN = {"region": "FR", "active": "FICTIONAL", "source": "FICTIONAL"}
ORPHAN = {"register_id": 1, "registration": "0-A", "statements": []}


@pytest.mark.parametrize(
    ("members", "manifest", "words"),
    [
        ({}, {"format": 2, "tables": "unknown today"}, "newer plantclinic"),
        ({}, {"schema_version": "9999"}, "newer plantclinic"),
        ({}, {"schema_version": "0000"}, "never a schema"),
        ({}, {"tables": {}}, "lacks the table"),
        ({"manifest.json": None}, {}, "no backup"),
        ({"manifest.json": "[" * 5000}, {}, "no backup"),
        ({"tables/bans.jsonl": ""}, {}, "bans has 0 rows, not 1"),
        ({"tables/bans.jsonl": json.dumps(BAN | {"since": "soon"})}, {}, "since"),
        ({"tables/bans.jsonl": json.dumps(BAN | {"x); DROP TABLE bans": 1})}, {}, "not permitted"),
        ({"tables/products.jsonl": json.dumps(ORPHAN)}, {}, "rows of products do not fit"),
        ({"files/vocabulary/我的.toml": None}, {}, "is damaged"),
    ],
)
def test_a_backup_that_cannot_be_used_leaves_the_home_empty(backup, home, tmp_path, members, manifest, words):
    with pytest.raises(PlantClinicError, match=words):
        restore(changed(backup, tmp_path / "changed.zip", members, **manifest), home, None)
    assert left_in(home) == []


def test_damaged_bytes_are_found(backup, home, tmp_path):
    whole = changed(backup, file := tmp_path / "damaged.zip").read_bytes()
    for damaged in (b"", whole[: len(whole) // 2], whole.replace(b"2025-10-01", b"2025-10-02", 1)):
        file.write_bytes(damaged)
        with pytest.raises(InputError, match="is damaged"):
            restore(file, home, None)
        assert left_in(home) == []


def test_a_backup_that_would_fill_the_disk_is_not_unpacked(backup, home, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(StoreError, match="unpacks to"):
        restore(backup, home, None)


@pytest.mark.parametrize("change", ["snapshot_version = 'one'", "day = 'soon'", "snapshot = '{'"])
def test_no_backup_is_made_that_could_not_be_restored(filled, home, tmp_path, change):
    with closing(Database(shutil.copytree(filled, home))) as database, database.writing() as connection:
        connection.exec_driver_sql(f"UPDATE turns SET {change}")
    with pytest.raises(StoreError, match="turns holds a value that does not fit"):
        back_up(home, None, tmp_path / "backup.zip")


def test_a_backup_that_fails_leaves_no_file_and_replaces_none(original, backup, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    for home, file, words in (
        (original, backup, "exists already"),
        (original, original / "backup.zip", "inside the home"),
        (tmp_path / "mistyped", tmp_path / "new.zip", "no clinic"),
        (original, tmp_path / "missing/new.zip", "Cannot back up"),
    ):
        with pytest.raises(PlantClinicError, match=words):
            back_up(home, None, file)
    monkeypatch.setattr(zipfile.ZipFile, "write", full)
    with pytest.raises(StoreError, match="No space left"):
        back_up(original, None, tmp_path / "new.zip")
    assert [*tmp_path.iterdir()] == []
