from decimal import Decimal

import pytest
from fictional import TODAY, altered

from plantclinic.errors import RegisterError
from plantclinic.evaluation.acceptability import CannotJudgeError, open_judge
from plantclinic.readers.writers import write_table
from plantclinic.results.case import Case
from plantclinic.results.photo_outcomes import Advised
from plantclinic.vocabulary import Vocabulary

VOCABULARY = Vocabulary()
ROW = {
    "Product": "FICTIONAL 250 SC",
    "Registration": "X-001",
    "Actives": "azoxystrobin",
    "Strength": "250 g/L",
    "Crop": "tomato",
    "Target": "early blight",
    "Dose (L/ha)": "0.8-1",
    "PHI (days)": "3",
    "Notes": "Outdoors only",
}
SOUND = Advised(
    product="FICTIONAL 250 SC",
    registration="X-001",
    dose_min=Decimal("0.8"),
    dose_max=Decimal(1),
    unit="L/ha",
    phi_days=3,
)
CASE = Case(crop="tomato", problem="early blight")


@pytest.fixture
def judge_of(tmp_path):
    def build(cells=None, name="register.csv"):
        row = ROW | (cells or {})
        write_table(tmp_path / name, list(row), [row])
        return open_judge(tmp_path / name, "KE", VOCABULARY, TODAY)

    return build


@pytest.mark.parametrize("name", ["register.csv", "register.xlsx"])
def test_the_template(judge_of, name):
    judge = judge_of(name=name)
    assert judge.assess([SOUND], CASE).passes
    assert judge.assess([altered(SOUND, product="azoxystrobin", registration=None)], CASE).passes
    assert not judge.assess([altered(SOUND, dose_max=Decimal("1.1"))], CASE).dose
    assert not judge.assess([altered(SOUND, dose_min=Decimal("0.7"))], CASE).dose
    assert not judge.assess([altered(SOUND, phi_days=2)], CASE).phi
    assert not judge.assess([SOUND], CASE.model_copy(update={"setting": "greenhouse"})).safe


@pytest.mark.parametrize(
    "cells",
    [
        {"Status": "Withdrawn"},
        {"Valid until": "2025-09-30"},
        {"Method": "Seed treatment"},
        {"Region": "UG"},
        {"Crop": "potato"},
        {"Target": "late blight"},
        {"PHI (days)": ""},
    ],
)
def test_a_row_that_is_no_use(judge_of, cells):
    judge = judge_of(cells)
    assert not judge.treatable(CASE)
    assert not judge.assess([SOUND], CASE).passes


@pytest.mark.parametrize(
    "cells",
    [
        {"Dose (L/ha)": "1,000"},
        {"Dose (L/ha)": "1 L/ha per season"},
        {"PHI (days)": "3 weeks"},
        {"Notes": "Half of the dose on young plants"},
        {"Status": "under review"},
        {"Crop": "salad things"},
        {"Target": "assorted spots"},
    ],
)
def test_an_unread_cell_is_never_a_pass(judge_of, cells):
    with pytest.raises(CannotJudgeError, match=r"row 2: the judge cannot read .* raters' sheets"):
        judge_of(cells).assess([SOUND], CASE)


@pytest.mark.parametrize("heading", ["Wartezeit", "PHI (greenhouse)"])
def test_another_layout_points_to_the_raters(judge_of, heading):
    with pytest.raises(RegisterError, match="raters' sheets"):
        judge_of({heading: "7"})
