import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from datetime import date

import pytest
from fictional import TODAY, blight, use, write_export

from plantclinic import Clinic, RegisterError
from plantclinic.formulary.ephy import archive

USES = "usages_des_produits_autorises"


def products(clinic):
    return [each.product for each in clinic.uses("FR").uses]


def stored_uses(home):
    with closing(sqlite3.connect(home / "clinic.db")) as database:
        return database.execute("SELECT count(*) FROM uses").fetchone()[0]


def test_withdrawn_uses_are_skipped_and_provisional_ones_marked(clinic, stock):
    report = stock(
        use("FICTIONAL A"),
        use("FICTIONAL B", authorisation="Autorisé (Provisoire)"),
        use("FICTIONAL C", authorisation="Retrait"),
        use("FICTIONAL D", product_state="RETIRE"),
    )
    assert (report.imported, report.provisional, report.skipped) == (2, 1, 2)
    assert [each.authorisation for each in clinic.uses("FR").uses] == ["authorised", "provisional"]


def test_each_field_points_to_its_file_and_row(clinic, stock):
    statements = [
        ("Délai de rentrée", "- 6 heures en plein champ et 8 heures sous abri."),
        ("Protection de l'opérateur", "Porter des gants en nitrile et un masque FFP3."),
    ]
    stock(
        use("FICTIONAL Z", dose=""),
        use(interval="10.0", statements=statements, hazards=["H410"], buffer_water="20.0"),
    )
    (option,) = blight(clinic, setting="field").options
    safety = option.safety
    assert (safety.reentry_hours, safety.spray_interval_days, safety.buffers_m) == (6, 10, {"water": 20})
    assert safety.protective_equipment == ["nitrile gloves", "respirator", "filter class FFP3"]
    places = {
        name: (each.document.removesuffix("_Windows-1252.csv"), each.locator)
        for name, each in option.sources.items()
    }
    assert places["dose"] == (USES, 'row 3, column "dose retenue"')
    assert places["spray_interval_days"][0] == "produits_usages"
    assert places["reentry_hours"] == ("produits_condition_emploi", "row 2")
    assert places["hazards"] == ("produits_phrases_de_risque", "row 2")
    assert blight(clinic).options[0].safety.reentry_hours == 8


def recase(tables):
    for rows in tables.values():
        rows[0] = [heading.upper() for heading in rows[0]]


def entitle(tables):
    for rows in tables.values():
        rows[:0] = [["A fictional export"], []]


def reorder(tables):
    for rows in tables.values():
        rows[:] = [row[::-1] for row in rows] + [[], [""] * len(rows[0])]


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "utf8"},
        {"folder": "export/"},
        {"change": recase},
        {"change": reorder},
        {"change": entitle},
        {"delimiter": ","},
        {"delimiter": "\t"},
    ],
)
def test_other_spellings_of_an_export_give_the_same_uses(clinic, stock, options):
    row = use("FICTIF ŒÉ", condition="Également autorisé sous abri.", dose="0,5")
    stock(row)
    (plain,) = clinic.uses("FR").uses
    stock(row, **options)
    (other,) = clinic.uses("FR").uses
    of_the_file = {"sources": True, "register": {"digest"}}
    assert other.model_dump(exclude=of_the_file) == plain.model_dump(exclude=of_the_file)
    assert (other.product, float(other.dose.max)) == ("FICTIF ŒÉ", 0.5)


def test_a_newer_export_replaces_the_older_and_past_consultations_keep_what_they_showed(clinic, stock, home):
    starter = stored_uses(home)
    stock(use("FICTIONAL A"), use("FICTIONAL B"))
    before = blight(clinic)
    stock(use("FICTIONAL B", dose="1.0"), dated=date(2025, 9, 20))
    assert products(clinic) == ["FICTIONAL B"]
    assert stored_uses(home) == starter + 1
    again = clinic.consultation(before.id)
    assert again.warnings[0].message.startswith(f"DO NOT USE {before.options[0].product},")
    assert again.options[0].withheld == again.warnings[0]
    options = [option.model_copy(update={"withheld": None}) for option in again.options]
    as_shown = again.model_copy(update={"warnings": again.warnings[1:], "options": options})
    assert as_shown.model_dump_json() == before.model_dump_json()


def test_the_same_file_again_changes_nothing_but_can_be_redated(clinic, stock, tmp_path):
    assert [stock(use()).changed, stock(use()).changed] == [True, False]
    report = clinic.import_register(tmp_path / "export.zip", region="FR", as_of=date(2021, 1, 1))
    assert clinic.registers()[0].as_of == date(2021, 1, 1)
    assert [note.code for note in report.warnings] == ["register_old", "older_than_starter"]


def test_the_date_in_the_published_name_is_used(clinic, tmp_path):
    export = write_export(tmp_path / "decisionamm-intrant-format-csv-20250930-utf8.zip", [use()])
    assert clinic.import_register(export, region="FR").as_of == date(2025, 9, 30)


@pytest.mark.parametrize(
    ("row", "options", "cause"),
    [
        (use(), {"dated": date(2025, 8, 1)}, "older than the one in force"),
        (use(), {"dated": date(1980, 1, 1)}, "--as-of"),
        (use(), {"dated": date(2026, 1, 1)}, "in the future"),
        (use(dose="two"), {}, 'row 2: "dose retenue" is "two"'),
        (use(dose="2,000"), {}, "thousands or decimals"),
        (use(), {"change": lambda tables: tables["produits"].pop()}, "a product that it lists"),
        (use(phi_days="-3"), {}, "must be a number"),
        (use(phi_days="1.5"), {}, "whole number"),
        (use(use_until="soon"), {}, "a date"),
        (use(label=""), {}, "identifiant usage"),
        (use(authorisation="Retrait"), {}, "no authorised use"),
        (
            use(),
            {"change": lambda tables: tables.pop("produits_condition_emploi")},
            "no produits_condition_emploi",
        ),
        (
            use(),
            {"change": lambda tables: tables[USES][0].remove("dose retenue")},
            'no column "dose retenue"',
        ),
        (use(), {"change": lambda tables: tables[USES][1].pop()}, "row 2: 23 cells"),
    ],
)
def test_a_faulty_export_changes_nothing(clinic, stock, row, options, cause):
    stock(use("FICTIONAL OLD"))
    with pytest.raises(RegisterError, match=cause):
        stock(row, **options)
    assert products(clinic) == ["FICTIONAL OLD"]


def test_files_that_are_no_export(clinic, tmp_path, monkeypatch):
    whole = write_export(tmp_path / "whole.zip", [use()])
    (tmp_path / "cut.zip").write_bytes(whole.read_bytes()[:300])
    (tmp_path / "flipped.zip").write_bytes(whole.read_bytes().replace(b"FICTIONAL", b"FICTIONAX"))
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as other:
        other.writestr("notes.txt", "hello")
    causes = {
        "cut.zip": "not a zip",
        "flipped.zip": "damaged",
        "other.zip": "not a whole E-Phy",
        "none.zip": "Cannot read",
        "": "folder",
    }
    for name, cause in causes.items():
        with pytest.raises(RegisterError, match=cause):
            clinic.import_register(tmp_path / name, region="FR")
    with pytest.raises(RegisterError, match="not for BE"):
        clinic.import_register(whole, region="BE")
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(RegisterError, match="unpacks to more"):
        clinic.import_register(whole, region="FR")
    assert [each.starter for each in clinic.registers()] == [True]


def test_an_import_killed_halfway_leaves_the_old_register_whole(clinic, stock, home, tmp_path):
    stock(use("FICTIONAL OLD"))
    before = stored_uses(home)
    export = write_export(tmp_path / "new.zip", [use(f"FICTIONAL {n}") for n in range(1000)])
    script = (
        "import os, sys; from plantclinic import Clinic\n"
        "def die(step, done, total): step == 'Storing uses' and os._exit(9)\n"
        "Clinic(progress=die).import_register(sys.argv[1], region='FR')"
    )
    assert subprocess.run([sys.executable, "-c", script, export], check=False).returncode == 9
    assert before < stored_uses(home) < before + 1000
    assert products(clinic) == ["FICTIONAL OLD"]
    clinic.import_register(export, region="FR")
    assert stored_uses(home) == before - 1 + 1000


def test_consultations_go_on_during_an_import(clinic, stock, home, tmp_path):
    stock(use("FICTIONAL OLD"))
    seen = []

    def consult_meanwhile(step, done, total):
        seen.append(blight(clinic).options[0].product)

    with Clinic(home, today=lambda: TODAY, progress=consult_meanwhile) as importing:
        importing.import_register(write_export(tmp_path / "new.zip", [use("FICTIONAL NEW")]), region="FR")
    assert set(seen) == {"FICTIONAL OLD"}
    assert products(clinic) == ["FICTIONAL NEW"]
