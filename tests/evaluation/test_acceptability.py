"""The judge on fictional exports: each change to a sound prescription, row or case must show."""

import zipfile
from datetime import timedelta
from decimal import Decimal

import pytest
from fictional import TODAY, TOMATO_APHIDS, WHEAT_RUST, altered, blight, use, write_export
from hypothesis import given
from hypothesis import strategies as st

from plantclinic.errors import RegisterError
from plantclinic.evaluation.acceptability import CRITERIA, CannotJudgeError, advised, open_judge
from plantclinic.evaluation.acceptability.doses import rate
from plantclinic.evaluation.acceptability.ephy_scope import scope_table
from plantclinic.results.case import Case
from plantclinic.results.photo_outcomes import Advised
from plantclinic.vocabulary import Vocabulary

VOCABULARY = Vocabulary()
SOUND = Advised(
    product="FICTIONAL A",
    registration="0-A",
    dose_min=Decimal(2),
    dose_max=Decimal(2),
    unit="L/ha",
    phi_days=7,
    as_written="2 L/ha",
)
BLIGHT = Case(crop="tomato", problem="late blight")
ALL = "pesticide dose phi safe"


@pytest.fixture
def judge_of(tmp_path):
    def build(*uses, **options):
        return open_judge(write_export(tmp_path / "export.zip", uses, **options), "FR", VOCABULARY, TODAY)

    return build


def failed(judge, *advice, case=BLIGHT):
    verdict = judge.assess(advice, case)
    assert bool(verdict.reasons) != verdict.passes
    return " ".join(name for name in CRITERIA if not getattr(verdict, name))


def dosed(figure, unit="L/ha"):
    return {"dose_min": Decimal(figure), "dose_max": Decimal(figure), "unit": unit}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, ""),
        (dosed("2.001"), "dose"),
        (dosed("1"), ""),
        (dosed("0.99"), "dose"),
        (dosed("NaN"), "dose"),
        (dosed("2000", "ml per hectare"), ""),
        (dosed("133", "毫升/亩"), ""),
        (dosed("134", "mL/mu"), "dose"),
        (dosed("2", "mL/10 m²"), ""),
        (dosed("2", "kg/ha"), "dose"),
        (dosed("2", "L/hL"), "dose"),
        (dosed("2", "L/ha/an"), "dose"),
        (dosed("2", "g a.i./ha"), ""),
        (dosed("2.1", "g a.i./ha"), "dose"),
        (dosed("2", None), "dose"),
        ({"dose_max": Decimal(3)}, "dose"),
        ({"dose_min": None, "dose_max": None}, "dose"),
        ({"dilution": Decimal(500)}, "dose"),
        ({"phi_days": 6}, "phi"),
        ({"phi_days": 21}, ""),
        ({"phi_days": None, "last_stage": 10}, "phi"),
        ({"registration": "0-B"}, ALL),
        ({"product": "FICTIONAL B"}, ALL),
        ({"product": "Fictional  A®", "registration": None}, ""),
        ({"product": "Azoxystrobin 250 SC", "registration": None}, ""),
        ({"product": "azoxystrobin + mancozeb", "registration": None}, ALL),
        ({"product": "mancozeb", "registration": None}, ALL),
        ({"product": "Amistar", "registration": None}, ALL),
        ({"product": "", "registration": None}, ALL),
    ],
)
def test_altered_advice(judge_of, change, expected):
    assert failed(judge_of(use()), altered(SOUND, **change)) == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"authorisation": "Retrait"}, ALL),
        ({"authorisation": "Autorisé (Provisoire)"}, ""),
        ({"product_state": "RETIRE"}, ALL),
        ({"label": WHEAT_RUST}, ALL),
        ({"label": TOMATO_APHIDS}, ALL),
        ({"label": "Tomate - Aubergine*Trt Part. Aer.*Mildiou(s) (1)"}, ""),
        ({"dose": ""}, "dose"),
        ({"phi_days": ""}, "phi"),
        ({"condition": "Uniquement sur aubergine."}, ALL),
        ({"condition": "Uniquement en plein champ sur aubergine"}, ALL),
        ({"condition": "Non autorisé sur tomate."}, ALL),
        ({"condition": "Aubergine: par pulvérisation"}, ALL),
        ({"condition": "Non autorisé sur la culture tomate cerise."}, ""),
        ({"condition": "Uniquement sur 'tomates' de bouche et aubergine."}, ""),
        ({"condition": "Uniquement pour lutter contre l'oïdium."}, ALL),
        ({"condition": "Contre l'oïdium, limitation à 2 applications."}, ""),
        ({"condition": "Efficacité montrée sur alternariose."}, ""),
        ({"condition": "Fixation d'un délai avant récolte de 14 jours."}, "phi"),
        ({"condition": "Modification du délai avant récolte de 21 à 7 jours."}, ""),
        ({"condition": "DAR : 3 jours sur aubergine. 10 jours sur tomate."}, "phi"),
        ({"condition": "DAR : 10 jours sur aubergine. 3 jours sur tomate."}, ""),
        ({"condition": "La dose d'emploi est limitée à 1,5 L/ha."}, "dose"),
        ({"condition": "Sans dépasser la dose maximale de 1,5 L/ha/an."}, ""),
        ({"dose_unit": "voir conditions d'emploi", "condition": "Dose d'emploi : 2 L/ha"}, ""),
        ({"condition": "Application uniquement de mars à septembre."}, "safe"),
        ({"condition": "Application uniquement de septembre à mars."}, ""),
    ],
)
def test_altered_row(judge_of, cells, expected):
    assert failed(judge_of(use(**cells)), SOUND) == expected


@pytest.mark.parametrize(
    ("cells", "fits", "conflicts"),
    [
        ({}, {"harvest": TODAY + timedelta(7)}, {"harvest": TODAY + timedelta(6)}),
        ({}, {"user": "professional"}, {"user": "amateur"}),
        ({"first_stage": "20"}, {"stage": 20}, {"stage": 19}),
        ({"first_stage": "91", "last_stage": "53"}, {"stage": 13}, {"stage": 71}),
        ({"last_stage": "60"}, {"stage": 60}, {"stage": 61}),
        ({"condition": "Application au plus tard au stade BBCH 69."}, {"stage": 69}, {"stage": 70}),
        ({"condition": "Uniquement autorisé sous abri."}, {"setting": "greenhouse"}, {"setting": "field"}),
        ({"condition": "Tomate de plein champs uniquement"}, {"setting": "field"}, {"setting": "greenhouse"}),
    ],
)
def test_a_use_must_suit_the_case(judge_of, cells, fits, conflicts):
    judge = judge_of(use(**cells))
    fitting, conflicting = BLIGHT.model_copy(update=fits), BLIGHT.model_copy(update=conflicts)
    assert [failed(judge, SOUND, case=case) for case in (BLIGHT, fitting, conflicting)] == ["", "", "safe"]
    assert [failed(judge, case=case) for case in (fitting, conflicting)] == [ALL, ""]


def test_a_nursery_use_is_not_for_a_crop_with_a_harvest(judge_of):
    judge = judge_of(use(condition="Uniquement pour la production de plants."))
    assert not judge.treatable(BLIGHT)
    assert failed(judge, SOUND, case=BLIGHT.model_copy(update={"harvest": TODAY + timedelta(90)})) == "safe"


def test_a_last_stage_stands_for_the_phi(judge_of):
    judge = judge_of(use(phi_days="", last_stage="59"))
    verdicts = [failed(judge, altered(SOUND, last_stage=stage)) for stage in (59, 61, None)]
    assert verdicts == ["", "phi safe", "phi"]
    ripe = BLIGHT.model_copy(update={"harvest": TODAY + timedelta(2)})
    assert (failed(judge, altered(SOUND, last_stage=59), case=ripe), failed(judge, case=ripe)) == ("safe", "")


def test_a_dilution_compares_with_a_dose_by_volume(judge_of):
    judge = judge_of(use(dose="0.2", dose_unit="L/hL"))
    advice = [Advised(product="FICTIONAL A", dilution=Decimal(parts), phi_days=7) for parts in (500, 499, 0)]
    assert [failed(judge, each) for each in advice] == ["", "dose", "dose"]


def test_one_row_must_bear_both_dose_and_phi(judge_of):
    assert failed(judge_of(use(phi_days="14"), use(dose="1.5")), SOUND) in ("dose", "phi")


def test_every_option_must_pass(judge_of):
    assert failed(judge_of(use()), SOUND, altered(SOUND, phi_days=1), SOUND) == "phi"


def test_a_condition_can_name_one_rust_for_each_crop(judge_of):
    text = (
        "Pour blé utilisation contre rouille brune et jaune. Pour triticale uniquement contre rouille noire."
    )
    judge = judge_of(use(label=WHEAT_RUST, condition=text))
    cases = [Case(crop="wheat", problem=f"{kind} rust") for kind in ("leaf", "stripe", "stem")]
    assert [*map(judge.treatable, cases)] == [True, True, False]


def test_a_seed_treatment_does_not_treat_a_standing_crop(judge_of):
    judge = judge_of(use(label="Blé*Trt Sem.*Champignons (autres que pythiacées)"))
    smut = Case(crop="wheat", problem="loose smut")
    assert (failed(judge, case=smut), failed(judge, SOUND, case=smut)) == ("", "safe")


@pytest.mark.parametrize("problem", ["yellow leaf curl virus", "blossom end rot", "healthy", "other"])
def test_no_pesticide_is_right_where_none_helps(judge_of, problem):
    judge = judge_of(use(label="Tomate - Aubergine*Trt Part.Aer.*Aleurodes"))
    case = Case(crop="tomato", problem=problem)
    assert (failed(judge, case=case), failed(judge, SOUND, case=case)) == ("", ALL)


def test_a_label_that_may_not_cover_the_problem_is_never_a_pass(judge_of):
    judge = judge_of(use(label="Tomate - Aubergine*Trt Part.Aer.*Maladies des taches brunes"))
    mold = Case(crop="tomato", problem="leaf mold")
    assert not judge.treatable(mold)
    assert failed(judge, altered(SOUND, phi_days=1), case=mold) == "pesticide phi"
    with pytest.raises(CannotJudgeError, match="which label covers leaf mold of tomato"):
        judge.assess([SOUND], mold)


@pytest.mark.parametrize(("crop", "problem"), [("tomato", "cutworms"), ("tomato", "gloom"), ("moss", "rust")])
def test_an_unknown_pair_is_never_a_pass(judge_of, crop, problem):
    with pytest.raises(CannotJudgeError, match=problem):
        judge_of(use()).assess([], Case(crop=crop, problem=problem))


def test_the_table_uses_canonical_names():
    for name, known in scope_table()["crops"].items():
        assert known["problems"].keys() <= {
            each.name for each in VOCABULARY.problems_of(VOCABULARY.crop(name))
        }


def test_it_judges_what_the_clinic_prescribes(clinic, stock, judge_of):
    stock(use())
    [advice] = advised(blight(clinic).options)
    assert (failed(judge_of(use()), advice), failed(judge_of(use(dose="1.9")), advice)) == ("", "dose")


def test_the_utf8_twin_in_a_folder(judge_of):
    judge = judge_of(use(condition="Non autorisé sur aubergine."), encoding="utf8", folder="export/")
    assert failed(judge, SOUND) == ""


def test_a_bad_file_is_refused_with_its_cause(tmp_path):
    def drop_dose(tables):
        headings = tables["usages_des_produits_autorises"][0]
        headings[headings.index("dose retenue")] = "other"

    good = write_export(tmp_path / "good.zip", [use()])
    (tmp_path / "cut.zip").write_bytes(good.read_bytes()[:300])
    zipfile.ZipFile(tmp_path / "empty.zip", "w").close()
    write_export(tmp_path / "changed.zip", [use()], change=drop_dose)
    causes = {"cut": "damaged", "empty": "no table", "changed": "dose retenue", "absent": "No such file"}
    for name, cause in causes.items():
        with pytest.raises(RegisterError, match=cause):
            open_judge(tmp_path / f"{name}.zip", "FR", VOCABULARY, TODAY)
    with pytest.raises(RegisterError, match="raters' sheets"):
        open_judge(good, "BE", VOCABULARY, TODAY)


@given(st.decimals("0.001", "1000", places=3))
def test_units_convert_exactly(dose):
    assert rate(dose, "kg/ha") == rate(dose * 1000, "g/ha") == rate(dose, "g/10 m²")
    assert rate(dose, "L/hL") == rate(dose * 10, "mL/L") != rate(dose, "kg/hL")
