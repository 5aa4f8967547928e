import json

import pytest
from fictional import TODAY
from fictional_records import APHIDS, BLIGHT, load, small_clinic
from typer.testing import CliRunner

import plantclinic
from plantclinic.cli import app


@pytest.fixture
def run(clinic, tmp_path, monkeypatch):
    load(clinic, tmp_path, small_clinic())
    monkeypatch.setitem(plantclinic.Clinic.__init__.__kwdefaults__, "today", lambda: TODAY)
    monkeypatch.setenv("COLUMNS", "400")
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_import_list_export_and_remove(run, tmp_path):
    again = json.loads(run("cases", "import", "cases.csv", "--json").stdout)
    assert (again["imported"], again["skipped"]) == (0, 8)
    assert "row 2: " in run("cases", "import", "cases.csv").stdout
    assert run("cases", "export", "out.xlsx").stdout == "Wrote 8 records to out.xlsx.\n"
    (source,) = json.loads(run("cases", "list", "--json").stdout)["sources"]
    assert "Removed 8 records" in run("cases", "remove", str(source["id"])).stdout
    assert json.loads(run("cases", "import", "out.xlsx", "--json").stdout)["imported"] == 8
    (tmp_path / "one.csv").write_text("crop,symptoms,advice\nleek,orange pustules,copper\n")
    assert "Imported 1 record." in run("cases", "import", "one.csv").stdout


def test_a_table_of_queries_gives_a_line_each_and_ignores_its_answers(run, tmp_path):
    rows = ["symptoms;prescription", f"{APHIDS[0]};azoxystrobin", ";captan", f"{BLIGHT[0]};endosulfan"]
    (tmp_path / "new.csv").write_text("\n".join(rows))
    result = run("cases", "similar", "--from", "new.csv", "--crop", "tomato", "--json")
    first, bad, last = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, bad["error"]["code"]) == (0, "bad_input")
    assert [each["prescriptions"][0]["prescription"] for each in (first, last)] == [
        "endosulfan",
        "azoxystrobin",
    ]
    assert {"diagnosis", "score", "cases"} <= set(first["diagnoses"][0])


def test_a_table_of_queries_goes_on_past_a_row_that_cannot_be_asked_and_warns_of_a_column(run, tmp_path):
    (tmp_path / "new.csv").write_text("crop,symptoms,oddity\nwheat,patches,1\ntomato,patches,2\n")
    result = run("cases", "similar", "--from", "new.csv", "--problem", "late blight", "--json")
    wheat, tomato = map(json.loads, result.stdout.splitlines())
    assert (wheat["error"]["code"], tomato["status"], result.exit_code) == ("unknown_name", "found", 0)
    assert "oddity" in result.stderr


@pytest.mark.parametrize(("lang", "banned"), [("en", "BANNED"), ("zh", "已禁用"), ("fr", "INTERDIT")])
def test_a_past_dose_is_shown_only_as_a_quotation_beside_the_mark(run, lang, banned):
    run("bans", "add", "endosulfan", "--region", "XX", "--source", "FICTIONAL decree")
    asked = ["--symptoms", APHIDS[0], "--region", "XX", "--lang", lang]
    for command in (["cases", "similar"], ["consult"]):
        shown = run(*command, *asked).stdout
        assert (banned in shown, "77 mL" in shown) == (True, False)
    assert "77 mL" in run("cases", "similar", *asked, "--details").stdout


def test_confirm_then_show(run):
    id_ = json.loads(run("consult", "--problem", "tomato late blight", "--region", "FR", "--json").stdout)[
        "id"
    ]
    assert run("cases", "confirm", id_, "--option", "1", "--outcome", "Worked").exit_code == 0
    assert "worked" in run("cases", "show", id_).stdout
    assert run("cases", "withdraw", id_).exit_code == 0
    assert run("cases", "show", id_).exit_code == 1


def test_evaluation_warns_of_a_test_set_that_was_imported(run):
    result = run("evaluate", "cases", "cases.csv")
    assert all(part in result.stdout for part in ("TF-IDF vote", "symptoms + plant", "Jaccard"))
    assert "8 test records of the closed set are also among its reference" in result.stderr
    assert run("evaluate", "cases", "cases.csv", "--open-test", "cases.csv").exit_code == 1
