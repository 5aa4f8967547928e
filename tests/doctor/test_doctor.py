import base64
import io
import json
import re
import shutil
import sqlite3
from contextlib import closing
from datetime import date, timedelta
from types import SimpleNamespace

import pytest
from fictional import TODAY
from frozen_homes import NAMES, PROFILE
from model_server import KEY, Failure
from PIL import Image
from typer.testing import CliRunner

from plantclinic.cli import app
from plantclinic.clinic.checkup import dates, store
from plantclinic.clinic.checkup.configuration import usable_settings
from plantclinic.clinic.checkup.endpoints import endpoints, is_unencrypted
from plantclinic.clinic.checkup.findings import Finding, guarded
from plantclinic.clinic.checkup.local_models import local_models
from plantclinic.clinic.checkup.own_files import written_files
from plantclinic.clinic.checkup.running import checkup
from plantclinic.progress import silent
from plantclinic.settings import Settings


@pytest.fixture(autouse=True)
def no_models(tmp_path, monkeypatch):
    monkeypatch.setenv("PLANTCLINIC_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)


@pytest.fixture
def database(starter_home, home):
    return shutil.copytree(starter_home, home) / "clinic.db"


def told(findings):
    return "\n".join(f"{each.name} {each.status}: {each.message}" for each in findings)


def sees(prompt):
    if isinstance(prompt, str):
        return {"shade_of_it": "green"}
    [url] = [part["image_url"]["url"] for part in prompt if "image_url" in part]
    red, _, blue = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).getpixel((0, 0))
    return "Blue." if blue > red else "<think>Red? No.</think>It is yellow."


def test_a_sound_clinic_has_no_failure_and_nothing_is_downloaded(clinic, tmp_path):
    found = clinic.doctor()
    assert found.status == "warning"
    assert "image encoder warning: facebook/dinov2-base is not downloaded" in told(found.checks)
    assert "database ok" in told(found.checks)
    assert not any((tmp_path / name).exists() for name in ("cache", "hub"))


def test_the_command_reports_every_fault_at_once(database, home, monkeypatch, model_server):
    database.write_bytes(b"Not a database." * 100)
    for folder in ("vocabulary", "profiles", "vision"):
        (home / folder).mkdir()
    for file in ("vocabulary/own.toml", "profiles/own.toml", "vision/wheat.json", "vision/tomato.json"):
        (home / file).write_text("[[")
    model_server.script(Failure(401, f"{KEY} is wrong."))
    given = {"CHUNKS": "[/huge]", "LLM_TIMEOUT_SECONDS": "soon", "VLM_MODLE": KEY, "LLM_MODEL": "fictional"}
    for name, value in {**given, "VLM_MODEL": "eye", "VLM_URL": model_server.url, "VLM_KEY": KEY}.items():
        monkeypatch.setenv(f"PLANTCLINIC_{name}", value)
    shown, as_json = (CliRunner().invoke(app, ["doctor", *flag]) for flag in ([], ["--json"]))
    checks = json.loads(as_json.stdout)["checks"]
    assert (shown.exit_code, as_json.exit_code) == (1, 1)
    assert {each["name"] for each in checks if each["status"] == "failed"} == {
        *("PLANTCLINIC_CHUNKS", "PLANTCLINIC_LLM_TIMEOUT_SECONDS", "database", "vocabulary", "profiles"),
        *("language model", "vision model", "wheat", "tomato"),
    }
    assert "Did you mean PLANTCLINIC_VLM_MODEL?" in as_json.stdout
    assert "9 failed" in shown.stdout
    assert KEY not in shown.output + as_json.output
    assert database.read_bytes() == b"Not a database." * 100


def test_a_folder_under_no_user_is_a_fault_of_the_settings(monkeypatch):
    monkeypatch.setenv("PLANTCLINIC_CACHE", "~fictional-nobody/cache")
    assert "PLANTCLINIC_CACHE failed: ~fictional-nobody is no" in told(usable_settings()[1])


def test_warnings_alone_exit_with_zero(database, monkeypatch):
    monkeypatch.setenv("PLANTCLINIC_REGISTER_MAX_AGE_YEARS", "500")
    assert CliRunner().invoke(app, ["doctor"]).exit_code == 0


def test_a_check_that_crashes_keeps_what_it_found_and_hides_its_words():
    def check():
        yield Finding("first", "ok", "Fine.")
        raise KeyError(KEY)

    found = guarded("second", check)
    assert [each.status for each in found] == ["ok", "failed"]
    assert KEY not in told(found)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("UPDATE alembic_version SET version_num = '9999'", "failed: .* newer plantclinic"),
        ("UPDATE alembic_version SET version_num = '0001'", "warning: Its schema is 0001"),
        ("DROP TABLE blocks", "failed: .* lacks the table blocks"),
        ("DELETE FROM registers", "failed: .* refers to one that is gone"),
    ],
)
def test_a_changed_database_is_named_and_left_as_it_is(database, change, words):
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(change)
    before = database.read_bytes()
    assert re.search(words, told(guarded("database", lambda: store.database(database))))
    assert database.read_bytes() == before


def test_damage_inside_the_database_is_found(database):
    with database.open("r+b") as file:
        file.seek(database.stat().st_size // 8192 * 4096)
        file.write(b"\xff" * 8192)
    assert "is damaged" in told(guarded("database", lambda: store.database(database)))


def test_a_database_in_use_is_only_a_warning(database, monkeypatch):
    monkeypatch.setattr(store, "_BUSY_SECONDS", 0)
    with closing(sqlite3.connect(database)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert [each.status for each in store.database(database)] == ["ok", "warning"]


def test_a_home_that_cannot_be_written_fails(home):
    home.write_text("A file.")
    found = told(checkup(None, TODAY, silent).checks)
    assert "home failed: Cannot write" in found
    assert "database ok" not in found


@pytest.mark.parametrize(("free", "status"), [(5e7, "failed"), (1e9, "warning"), (1e10, "ok")])
def test_free_space(home, monkeypatch, free, status):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=free))
    assert [each.status for each in store.folder("home", home)] == [status]


@pytest.mark.parametrize(("days", "status"), [(-9, "warning"), (9, "ok"), (200, "warning"), (1200, "failed")])
def test_a_register_ages(clinic, days, status):
    today = clinic.registers()[0].as_of + timedelta(days)
    assert [each.status for each in dates.registers(Settings(), today)] == [status]


def test_a_list_of_bans_ages(clinic, tmp_path):
    (file := tmp_path / "bans.csv").write_text("active\nendosulfan\n")
    clinic.import_bans(file, region="NZ", source="FICTIONAL", as_of=date(2020, 1, 1))
    assert "NZ ok" in told(dates.ban_lists(Settings(), date(2020, 6, 1)))
    assert "NZ warning" in told(dates.ban_lists(Settings(), TODAY))


def test_a_file_that_is_never_read_is_pointed_out(home):
    (home / "profiles").mkdir(parents=True)
    (home / "profiles" / "own.toml.txt").touch()
    assert re.search("profiles warning: .*own.toml.txt", told(written_files(home)))


def test_a_profile_that_no_name_leads_to_is_pointed_out(home):
    for folder in ("profiles", "vocabulary"):
        (home / folder).mkdir(parents=True)
    (home / "profiles" / "own.toml").write_text(PROFILE)
    assert re.search("profiles warning: .*: fictional wilt on fictional berry. ", told(written_files(home)))
    (home / "vocabulary" / "own.toml").write_text(NAMES)
    assert "profiles ok" in told(written_files(home))
    (home / "profiles" / "own.toml").write_text(PROFILE.replace("fictional berry", "baie fictive"))
    assert re.search("profiles warning: .*fictional wilt on baie fictive", told(written_files(home)))


def test_damaged_local_models_each_fail(home, tmp_path):
    damaged = [home / "photos/head.npz", home / "tagger/manifest.json", home / "encoders/in-use"]
    for file in damaged:
        file.parent.mkdir(parents=True)
        file.write_text("damaged")
    found = list(local_models(Settings(search_encoder=str(tmp_path), reranker="fictional/reranker")))
    failed = ["search encoder", "photo classifier", "case encoder", "entity tagger"]
    assert [each.name for each in found if each.status == "failed"] == failed
    assert "reranker warning" in told(found)
    assert "The check ended" not in told(found)


@pytest.mark.parametrize(
    ("replies", "statuses", "words"),
    [
        ([sees], ["ok", "ok"], "sees images"),
        ([{"colour": "green"}, sees], ["warning", "ok"], "not held to a JSON schema"),
        ([{"shade_of_it": "green"}, "Blue."], ["ok", "failed"], "did not call a yellow picture yellow"),
        ([{"shade_of_it": "green"}, "Blue or yellow."], ["ok", "failed"], "may not see images"),
        (
            [{"shade_of_it": "green"}, Failure(400, "eye is not a multimodal model")],
            ["ok", "failed"],
            "no images",
        ),
        ([Failure(404, "No such model.")], ["failed"], "Check the model's name"),
    ],
)
def test_the_vision_model_must_see(model_server, replies, statuses, words):
    model_server.script(*replies)
    _, *found = endpoints(model_server.settings(llm_model=None, vlm_model="eye"))
    assert [each.status for each in found] == statuses
    assert words in told(found)
    assert "shade_of_it" not in str(model_server.requests[0]["messages"])
    assert "shade_of_it" in str(model_server.requests[0]["response_format"])


def test_plain_http_is_safe_only_on_this_machine():
    safe = ["http://localhost:1/v1", "http://127.0.0.1/v1", "http://[::1]/v1", "https://fictional.example/v1"]
    assert not any(map(is_unencrypted, safe))
    assert is_unencrypted("http://localhost.fictional.example/v1")
