"""The judge on E-Phy's own rows."""

from decimal import Decimal

import pytest
from fictional import TODAY, altered

from plantclinic.evaluation.acceptability import open_judge
from plantclinic.evaluation.acceptability.ephy_file import read_member
from plantclinic.evaluation.acceptability.ephy_scope import label_key, scope_of, scope_table
from plantclinic.results.case import Case
from plantclinic.results.photo_outcomes import Advised
from plantclinic.vocabulary import Vocabulary

VOCABULARY = Vocabulary()


@pytest.fixture(scope="module")
def judge(ephy_zip):
    return open_judge(ephy_zip, "FR", VOCABULARY, TODAY)


def test_every_label_of_the_table_is_in_the_export(ephy_zip):
    rows = read_member(ephy_zip, "usages_des_produits_autorises", ["identifiant usage"])
    labels = {label_key(row["identifiant usage"]) for row in rows}
    for name, known in scope_table()["crops"].items():
        crop = VOCABULARY.crop(name)
        for problem in known["problems"]:
            scope = scope_of(crop, VOCABULARY.problem(problem, crop))
            for target in scope.target_labels | scope.unsure_labels:
                assert labels & {f"{label}*{target}" for label in scope.crop_labels}, (name, target)


def test_which_classes_of_the_photos_are_treatable(judge, shared_data):
    folders = [
        path for part in ("train", "unknown-dev") for path in (shared_data / "photos" / part).glob("*/*")
    ]
    cases = [Case(crop=path.parent.name, problem=path.name) for path in folders if path.name != "healthy"]
    assert {case.problem for case in cases if not judge.treatable(case)} == {
        *("loose smut", "bacterial leaf blight", "calcium deficiency"),
        *("mosaic virus", "yellow leaf curl virus", "yellow dwarf"),
        *("leaf mold", "septoria leaf spot", "target spot", "blossom blight"),
    }


def test_a_real_row_and_its_alterations(judge):
    gray_mold = Case(crop="tomato", problem="gray mold")
    advice = Advised(
        product="SWITCH",
        registration="9500568",
        dose_min=Decimal(1),
        dose_max=Decimal(1),
        unit="kg/ha",
        phi_days=3,
    )
    assert judge.assess([advice], gray_mold).passes
    assert not judge.assess([altered(advice, dose_max=Decimal("1.1"))], gray_mold).dose
    assert not judge.assess([altered(advice, phi_days=2)], gray_mold).phi
    assert not judge.assess([altered(advice, registration="2160120")], gray_mold).pesticide
    assert not judge.assess([advice], Case(crop="wheat", problem="leaf rust")).pesticide
    assert not judge.assess([advice], gray_mold.model_copy(update={"user": "amateur"})).safe


def test_a_real_condition_overrides_its_column(judge):
    """The column says 20 days."""
    case = Case(crop="barley", problem="net blotch")
    assert [judge.assess([Advised(product="FORAPRO", phi_days=days)], case).phi for days in (20, 35)] == [
        False,
        True,
    ]
