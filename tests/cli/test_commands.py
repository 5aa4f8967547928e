import json
import os
import shutil
import subprocess
import sys
from datetime import date

import pytest
from fictional import TODAY, use, write_export
from PIL import Image
from typer.testing import CliRunner

import plantclinic
from plantclinic.cli import app
from plantclinic.cli.session import read_date

RUST = ["--crop", "wheat", "--problem", "yellow rust", "--region", "FR"]
JOB = ["--stage", "39", "--area", "2 ha", "--tank", "15 L", "--water", "200 L/ha"]


@pytest.fixture(autouse=True)
def run(clinic, monkeypatch):
    monkeypatch.setitem(plantclinic.Clinic.__init__.__kwdefaults__, "today", lambda: TODAY)
    monkeypatch.setenv("COLUMNS", "400")
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_the_json_has_the_documented_keys(run):
    result = json.loads(run("consult", *RUST, *JOB, "--json").stdout)
    assert {"id", "status", "reason", "diagnosis", "candidates", "measures", "options"} <= set(result)
    assert {"rejected", "questions", "warnings", "similar_cases", "trace"} <= set(result)
    assert (result["diagnosis"]["problem"], len(result["options"])) == ("stripe rust", 5)
    assert len({frozenset(option["actives"]) for option in result["options"]}) == 5
    for option in result["options"]:
        assert set(option["dose"]) >= {"min", "max", "unit", "basis", "dilution", "water", "as_written"}
        edition = {"region": "FR", "source": "ANSES E-Phy", "as_of": "2025-09-23", "kind": "register"}
        assert option["register"].items() >= edition.items()
        assert set(option["sources"]["dose"]) == {"document", "locator", "quote"}
        total = option["mix"]["product_total"]
        assert total["value"] * (0.001 if total["unit"] in ("mL", "g") else 1) == pytest.approx(
            option["dose"]["max"] * 2
        )
        assert option["mix"]["tanks"] == 27


@pytest.mark.parametrize(
    ("lang", "measures", "options"),
    [
        ("en", "Before any pesticide", "Registered options"),
        ("zh", "用药之前", "登记药剂方案"),
        ("fr", "Avant tout pesticide", "Options autorisées"),
    ],
)
def test_measures_are_printed_before_pesticides_and_the_date_with_them(run, lang, measures, options):
    printed = run("consult", *RUST, *JOB, "--lang", lang).stdout
    assert printed.index(measures) < printed.index(options) < printed.index("2025-09-23")


def test_a_stored_consultation_prints_again(run):
    first = run("consult", *RUST, "--used", "none", "--setting", "FIELD", "--json").stdout
    stored = json.loads(run("history", "--json").stdout)["consultations"][0]["id"]
    assert run("show", stored, "--json").stdout == first
    assert json.loads(first)["options"][0]["checks"]["season"] == "passed"
    assert "INPUT (2100056)" in run("show", stored, "--details").stdout
    assert stored in run("history").stdout


def test_register_text_is_printed_as_text(run, tmp_path):
    export = write_export(tmp_path / "export.zip", [use("FICTIONAL [/bold]\x1b[2J")])
    assert json.loads(run("register", "import", export, "--region", "fr", "--json").stdout)["imported"] == 1
    assert "Nothing changed" in run("register", "import", export, "--region", "FR").stdout
    assert "1 use (imported)" in run("register", "status").stdout
    for command in (["register", "list"], ["consult", "--problem", "tomato late blight"]):
        assert "FICTIONAL [/bold]\ufffd[2J" in run(*command, "--region", "FR").stdout


def test_the_list_keeps_the_sources_words_and_says_what_is_withheld(run):
    uses = json.loads(run("register", "list", *RUST, "--json").stdout)["uses"]
    assert {(each["crop"], each["target"]) for each in uses} == {("Blé", "Rouille(s)")}
    assert [each["withheld"]["code"] for each in uses if each["product"] == "INPUT"] == ["only_crops"]


def test_bans(run):
    assert "unchecked" in run("bans", "list", "--region", "FR").stdout
    assert (
        "tebuconazole" in run("bans", "add", "Tébuconazole", "--region", "FR", "--source", "fictional").stdout
    )
    result = json.loads(run("consult", *RUST, "--limit", "999", "--json").stdout)
    assert "banned" in [each["code"] for each in result["rejected"]]
    assert not any("tebuconazole" in option["actives"] for option in result["options"])
    assert json.loads(run("bans", "remove", "tebuconazole", "--region", "FR", "--json").stdout) == {
        "bans": []
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["consult", "--crop", "wheet", "--problem", "leaf rust"], 'Did you mean "wheat"'),
        (["consult", *RUST, "--area", "2"], "area"),
        (["consult", *RUST, "--harvest", "03/04/2026"], "more than one way"),
        (["consult", "missing.jpg"], "missing.jpg"),
        (["consult", __file__], "test_commands.py"),
        (["register", "import", __file__, "--region", "FR"], "No column is recognised"),
        (["photos", "train", "missing"], "missing"),
        (["show", "nothing"], "No consultation"),
    ],
)
def test_bad_input_gives_one_line_and_changes_nothing(run, clinic, arguments, cause):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr.splitlines()[-1]
    assert result.stderr.count("Error") == 1
    assert set(json.loads(run(*arguments, "--json").stdout)["error"]) == {"code", "message"}
    assert clinic.consultations() == []


def test_wrong_usage_exits_with_two(run):
    assert run("consult", "--setting", "moon").exit_code == 2


@pytest.mark.parametrize(
    "text", ["2026-07-25", "2026/7/25", "25/07/2026", "7/25/2026", "25.07.2026", "2026年7月25日", "20260725"]
)
def test_dates_as_people_type_them(text):
    assert read_date(text, "harvest") == date(2026, 7, 25)


def test_a_batch_goes_on_past_a_bad_photo(run, tmp_path):
    Image.new("RGB", (400, 400)).save(tmp_path / "dark.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "dark.jpg").read_bytes()[:900])
    result = run("consult", tmp_path / "cut.jpg", tmp_path / "dark.jpg", "--each", "--region", "FR", "--json")
    bad, dark = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, bad["error"]["code"]) == (0, "bad_photo")
    assert (dark["status"], dark["diagnosis"], dark["options"]) == ("uncertain", None, [])
    assert dark["questions"]


def test_the_main_job_on_real_photos(run, shared_data):
    photos = sorted((shared_data / "photos/dev/wheat/stripe rust").iterdir())[::5][:3]
    result = json.loads(run("consult", *photos, "--crop", "小麦", "--region", "FR", *JOB, "--json").stdout)
    assert (result["status"], result["diagnosis"]["problem"]) == ("prescribed", "stripe rust")
    assert result["options"][0]["mix"]["tanks"] == 27
    assert "stripe rust on wheat" in run("show", result["id"]).stdout


def test_a_users_own_crop_is_trained_and_diagnosed_but_gets_no_pesticide(run, shared_data, tmp_path):
    source = max((shared_data / "photos/unknown-dev").glob("*/*"), key=lambda each: len(list(each.iterdir())))
    folder = tmp_path / "mine" / "Fictional_Spot"
    shutil.copytree(source, folder)
    training = json.loads(run("photos", "train", folder.parent, "--crop", "Moonwort", "--json").stdout)
    assert [(each["crop"], each["problem"]) for each in training["classes"]] == [
        ("moonwort", "fictional spot")
    ]
    assert "own_class" in [note["code"] for note in training["warnings"]]
    assert len(json.loads(run("photos", "classes", "--json").stdout)["classes"]) == 24
    photos = sorted(folder.iterdir())[:3]
    result = json.loads(run("consult", *photos, "--crop", "moonwort", "--region", "FR", "--json").stdout)
    assert (result["diagnosis"]["problem"], result["reason"]) == ("fictional spot", "no_suitable_use")


def test_a_consultation_opens_no_connection_and_prints_in_any_locale(home):
    script = (
        "import sys; sys.addaudithook(lambda event, _: event.startswith('socket.') "
        "and event not in ('socket.__new__', 'socket.bind') and __import__('os')._exit(7))\n"
        "from plantclinic.cli import main; main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "consult", "--problem", "小麦条锈病", "--lang", "zh"],
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
        check=False,
    )
    assert done.returncode == 0
    assert "诊断" in done.stdout.decode()


def test_the_public_names_exist():
    assert all(getattr(plantclinic, name).__name__ == name for name in plantclinic.__all__)
