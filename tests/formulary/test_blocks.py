"""The clinic's block list and the conventions, on every path to a pesticide."""

import json

import pytest
from fictional import TODAY, blight, outcome, use
from typer.testing import CliRunner

from plantclinic import Clinic, InputError, NotFoundError
from plantclinic.cli import app

SHEET = """# Moon rust

Moon rust is a disease of tomato.

## Management
Remove spotted leaves. Spray mancozeb when spots appear.
Spray Fictomax in wet weather. Spray chlorpyrifos at dusk.
"""


def codes(notes):
    return [note.code for note in notes]


@pytest.mark.parametrize("name", ["嘧菌酯", "fictional-a", "0-A"])
def test_a_block_holds_at_once_for_a_clinic_that_is_already_open(clinic, stock, home, name):
    stock(use(), use("FICTIONAL A PLUS", actives="cymoxanil (Cymoxanil) 1.0 g/L"))
    before = blight(clinic)
    with Clinic(home, today=lambda: TODAY) as other:
        assert other.block(name, reason="Our wells.").uses == 1
    after = blight(clinic)
    assert [(each.product, each.code) for each in after.rejected] == [("FICTIONAL A", "blocked")]
    assert "Our wells." in after.rejected[0].reason
    assert after.options[0].checks["bans"] == "unchecked"
    assert [each.withheld and each.withheld.code for each in clinic.uses("FR").uses] == ["blocked", None]
    reprinted = clinic.consultation(before.id)
    assert reprinted.warnings[1:] == before.warnings
    late = {"withheld": reprinted.warnings[0]}
    assert reprinted.options == [before.options[0].model_copy(update=late), before.options[1]]
    assert reprinted.warnings[0].message.startswith("DO NOT USE FICTIONAL A,")
    clinic.unblock(name.upper())
    assert (len(blight(clinic).options), clinic.consultation(before.id)) == (2, before)


def test_a_misspelt_block_is_kept_and_says_so(clinic):
    (warning,) = clinic.block("mancoz").warnings
    assert (warning.code, "stands for mancozeb" in warning.message) == ("block_matches_nothing", True)
    assert [each.name for each in clinic.blocks()] == ["mancoz"]
    with pytest.raises(NotFoundError):
        clinic.unblock("mancozeb")
    with pytest.raises(InputError, match="Name the active"):
        clinic.block(" - ")


def test_an_active_is_blocked_everywhere_under_one_registers_name_for_it(clinic, tmp_path):
    table = "product,actives,crop,target,dose,phi\nFICTIONAL,亞托敏,tomato,late blight,1 L/ha,7 days\n"
    (tmp_path / "uses.csv").write_text(table, "utf-8")
    clinic.import_register(tmp_path / "uses.csv", region="TW", as_of=TODAY)
    done = clinic.block("亞托敏")
    assert (done.name, done.uses > 1) == ("azoxystrobin", True)
    clinic.unblock("亞托敏")
    assert clinic.blocks() == []


def test_a_convention_flags_an_option_and_checks_no_bans(clinic, stock):
    stock(use(actives="endosulfan (Endosulfan) 1.0 g/L"))
    result = blight(clinic)
    assert (outcome(result), result.options[0].checks["bans"]) == (["convention_listed"], "unchecked")
    assert all(name in result.options[0].restrictions[0].message for name in ("Stockholm", "Rotterdam"))
    assert "bans_unchecked" in codes(result.warnings)


def test_documents_and_answers_are_marked_with_no_region(clinic, tmp_path):
    (tmp_path / "moon.md").write_text(SHEET, "utf-8")
    clinic.knowledge.add(tmp_path / "moon.md")
    earlier = clinic.ask("How do I control moon rust?")
    assert "Spray mancozeb" in earlier.answer
    clinic.block("mancozeb")
    clinic.block("Fictomax")
    expected = {"mancozeb": "banned", "Fictomax": "banned", "chlorpyrifos": "unchecked"}
    found = clinic.knowledge.search("moon rust spray")
    assert {c.active: c.status for p in found.hits[0].passages for c in p.pesticides} == expected
    assert codes(found.warnings).count("convention_listed") == 1
    shown = clinic.knowledge.show("moon rust").standings
    assert {check.active: check.status for checks in shown.values() for check in checks}[
        "mancozeb"
    ] == "banned"
    answer = clinic.ask("How do I control moon rust?")
    assert "Remove spotted leaves" in answer.answer
    assert not any(each in answer.answer for each in ("Spray mancozeb", "Spray Fictomax"))
    assert clinic.answers.conversation(earlier.conversation)[0].warnings[0].code == "banned_since_then"


def test_past_cases_are_marked_by_the_national_list_for_the_crop_at_hand(clinic, tmp_path):
    (tmp_path / "cases.csv").write_text(
        "crop,symptoms,advice\n"
        + "".join(
            f"{crop},holes in leaves,endosulfan or malathion or Fictomax\n" for crop in ("tomato", "rice")
        )
    )
    clinic.cases.import_file(tmp_path / "cases.csv")
    clinic.block("Fictomax")

    def banned(**query):
        found = clinic.cases.similar(symptoms="holes in leaves", **query)
        return [check.active for check in found.cases[0].actives if check.status == "banned"], codes(
            found.warnings
        )

    assert banned(crop="tomato", register="IN")[0] == ["endosulfan", "malathion", "Fictomax"]
    assert banned(crop="rice", register="IN")[0] == ["endosulfan", "Fictomax"]
    assert {"ban_may_apply", "bans_as_of"} <= set(banned(register="IN")[1])
    assert banned(crop="tomato")[0] == ["Fictomax"]


def test_the_commands(clinic, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(app, ["bans", *map(str, arguments)], env={"COLUMNS": "200"})

    (tmp_path / "list.txt").write_text("mancozeb\nfictol\n")
    importing = ("import", tmp_path / "list.txt", "--region", "in", "--source", "FICTIONAL state")
    assert (run(*importing).exit_code, "--as-of" in run(*importing).stderr) == (1, True)
    imported = run(*importing, "--as-of", "2025-01-01")
    assert ("Imported 2 bans" in imported.stdout, '"fictol"' in imported.stderr) == (True, True)
    assert "Blocked copper compounds" in run("block", "cuivre", "--reason", "Our soil").stdout
    listed = run("list", "--region", "IN", "--details").stdout
    assert all(
        each in listed for each in ("except as 3% CG", "fictol", "Our soil", "read in copies", "pic.int")
    )
    assert run("remove-list", "FICTIONAL state", "--region", "IN").exit_code == 0
    assert json.loads(run("unblock", "copper", "--json").stdout) == {"blocks": []}
    assert [each["region"] for each in json.loads(run("list", "--json").stdout)["lists"]] == [
        "CN",
        "IN",
        None,
        None,
    ]


def test_a_table_is_held_to_the_national_list_by_each_rows_crop(clinic, tmp_path):
    rows = [("chlorpyrifos", "Ber"), ("chlorpyrifos", "Paddy"), ("chlorpyrifos", "Moonwort"), ("", "Paddy")]
    (tmp_path / "uses.csv").write_text(
        "product,actives,crop,target,dose,phi\n"
        + "".join(f"FICTIONAL,{active},{crop},aphids,1 L/ha,7 days\n" for active, crop in rows)
    )
    clinic.import_register(tmp_path / "uses.csv", region="IN", as_of=TODAY)
    found = clinic.uses("IN")
    assert [each.withheld.code if each.withheld else codes(each.restrictions)[0] for each in found.uses] == [
        *("banned", "convention_listed", "ban_may_apply", "active_unknown")
    ]
    assert "bans_as_of" in codes(found.warnings)
    result = clinic.consult(crop="rice", problem="aphids", region="IN", lang="zh")
    assert "2026-10-31" in next(note.message for note in result.warnings if note.code == "bans_as_of")


def test_entries_from_documents_obey_a_block_whether_complete_or_not(clinic, tmp_path):
    (tmp_path / "guide.md").write_text(
        "# Tomato early blight\n\n| Product | Rate | PHI (days) |\n|-|-|-|\n"
        "| mancozeb 80% WP | 2 kg/ha | 7 |\n| chlorothalonil 75% WP | 1.5 kg/ha | |\n"
    )
    clinic.knowledge.add(tmp_path / "guide.md", region="XX", kind="guidance")
    clinic.block("mancozeb")
    clinic.block("chlorothalonil")
    built = clinic.formulary.build("XX", crop="tomato", problem="early blight")
    assert [each.withheld.code for each in built.entries] == ["blocked"]
    assert [each.notes[0].code for each in built.incomplete] == ["blocked"]
