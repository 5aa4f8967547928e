"""Exports in E-Phy's format. Every product, registration number and figure here is invented."""

import csv
import io
import zipfile
from datetime import date

from plantclinic.formulary.ephy.cells import COLUMNS

TODAY = date(2025, 10, 1)
TOMATO_BLIGHT = "Tomate - Aubergine*Trt Part.Aer.*Mildiou(s)"
TOMATO_APHIDS = "Tomate - Aubergine*Trt Part.Aer.*Pucerons"
WHEAT_RUST = "Blé*Trt Part.Aer.*Rouille(s)"
INTERVAL = "intervalle minimum entre applications (jour)"


def use(product="FICTIONAL A", **cells):
    """Besides the columns: `interval`, `statements` as (topic, text), `hazards` and `product_state`."""
    return {
        "kind": "PPP",
        "registration": f"0-{product.split()[-1]}",
        "product": product,
        "user": "Professionnel",
        "actives": "azoxystrobine (Azoxystrobin) 1.0 g/L",
        "functions": "Fongicide",
        "formulation": "Suspension concentrée",
        "label": TOMATO_BLIGHT,
        "decided": "01/01/2019",
        "authorisation": "Autorisé",
        "dose": "2.0",
        "dose_unit": "L/ha",
        "phi_days": "7",
        "max_applications": "2",
    } | cells


def tables(uses):
    def cells(row):
        return [row.get(field, "") for field in COLUMNS]

    return {
        "usages_des_produits_autorises": [list(COLUMNS.values()), *map(cells, uses)],
        "produits_usages": [
            [*COLUMNS.values(), INTERVAL],
            *([*cells(row), row.get("interval", "")] for row in uses),
        ],
        "produits": [
            ["numero AMM", "Etat d’autorisation"],
            *([row["registration"], row.get("product_state", "AUTORISE")] for row in uses),
        ],
        "produits_condition_emploi": [
            ["numero AMM", "catégorie de condition d’emploi", "condition d’emploi libelle"],
            *(
                [row["registration"], topic, f"Condition: {text}"]
                for row in uses
                for topic, text in row.get("statements", ())
            ),
        ],
        "produits_phrases_de_risque": [
            ["numero AMM", "Libellé court phrase de risque ", "Libellé long phrase de risque"],
            *(
                [row["registration"], code, "Danger fictif"]
                for row in uses
                for code in row.get("hazards", ())
            ),
        ],
    }


def write_export(
    path, uses, dated=date(2025, 9, 1), encoding="Windows-1252", folder="", change=None, delimiter=";"
):
    contents = tables(uses)
    if change:
        change(contents)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, rows in contents.items():
            text = io.StringIO(newline="")
            csv.writer(text, delimiter=delimiter).writerows(rows)
            member = zipfile.ZipInfo(f"{folder}{name}_{encoding}.csv", (*dated.timetuple()[:3], 0, 0, 0))
            archive.writestr(member, text.getvalue().encode(encoding))
    return path


def blight(clinic, **details):
    return clinic.consult(**{"crop": "tomato", "problem": "late blight", "region": "FR"} | details)


def outcome(result):
    """Of a register with one use: its rejection's code, or else its restrictions' codes."""
    if result.options:
        return [note.code for note in result.options[0].restrictions]
    (rejection,) = result.rejected
    return rejection.code


def altered(result, **changes):
    return result.model_copy(update=changes)
