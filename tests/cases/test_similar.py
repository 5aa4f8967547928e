import random

import pytest
from fictional_records import APHIDS, BLIGHT, case, codes, load, small_clinic

from plantclinic import Clinic, InputError

BRAND = """
[[trade_name]]
name = "Zorblax"
actives = ["phorate"]
"""


def prescribed(clinic, **findings):
    return [each.prescription for each in clinic.cases.similar(**findings).prescriptions]


def test_the_answer_comes_with_its_cases_and_what_matched(clinic, tmp_path):
    load(clinic, tmp_path, small_clinic())
    found = clinic.cases.similar(crop="番茄", symptoms="Greasy PATCHES on my leavs")
    first = found.diagnoses[0]
    assert (found.status, first.problem, found.prescriptions[0].prescription) == (
        "found",
        "late blight",
        "azoxystrobin",
    )
    assert {each.record.symptoms for each in first.cases} < set(BLIGHT)
    assert (first.cases[0].matched_fields, first.cases[0].matched_words) == (["crop"], ["greasy", "patches"])
    assert sum(each.score for each in found.diagnoses) == pytest.approx(1, abs=1e-3)
    assert codes(found.warnings)[0] == "history_not_advice"


def test_it_says_when_nothing_is_similar(clinic, tmp_path):
    assert clinic.cases.similar(symptoms="spots").status == "no_records"
    load(clinic, tmp_path, small_clinic())
    found = clinic.cases.similar(crop="tomato", symptoms="when does the bus to town go")
    assert (found.status, found.prescriptions, found.cases) == ("nothing_similar", [], [])
    assert "only_other_crops" in codes(clinic.cases.similar(crop="mango", symptoms=BLIGHT[0]).warnings)
    assert "only_fields_compared" in codes(clinic.cases.similar(crop="tomato").warnings)
    assert clinic.cases.similar(crop="mango").status == "nothing_similar"


def test_many_near_cases_outvote_the_single_nearest(clinic, tmp_path):
    colours = ["brown", "black", "grey", "pale", "purple", "red", "tan", "rusty"]
    rows = [case(f"{colour} round spots on the lower leaves", "mancozeb") for colour in colours]
    load(clinic, tmp_path, [*rows, case("yellow round spots on the lower leaves", "captan")])
    found = clinic.cases.similar(symptoms="round spots on the lower leaves, yellowish or orange")
    assert found.cases[0].record.prescription == "captan"
    assert [each.prescription for each in found.prescriptions] == ["mancozeb", "captan"]


def test_spellings_of_one_prescription_vote_together_and_a_new_name_stands_alone(clinic, tmp_path):
    names = ["imidachloprid", "吡虫啉", "Imidacloprid 17.8 SL", "imidacloprid + Fictionol"]
    load(clinic, tmp_path, [case(symptoms, name) for symptoms, name in zip(APHIDS, names, strict=True)])
    first, second = clinic.cases.similar(symptoms="green insects on shoots").prescriptions
    assert {each.record.prescription for each in first.cases} == set(names[:3])
    assert first.prescription in names[:3]
    assert [(each.active, each.status) for each in second.actives] == [
        ("imidacloprid", "unchecked"),
        ("Fictionol", "unchecked"),
    ]


def test_chinese_cases_are_found_in_either_script_and_by_meaning(clinic, tmp_path):
    rows = [
        case("叶片上有白色粉状物", diagnosis="白粉病", crop="黄瓜"),
        case("根部腐烂发臭", diagnosis="根腐", crop="黄瓜"),
    ]
    load(clinic, tmp_path, rows)
    first = clinic.cases.similar(crop="cucumber", symptoms="葉片出現白色粉末").diagnoses[0]
    assert (first.diagnosis, first.problem) == ("白粉病", "powdery mildew")
    assert first.cases[0].matched_words == ["叶片", "白色粉"]
    assert clinic.cases.similar(symptoms="white powder on the leaves").diagnoses[0].diagnosis == "白粉病"


@pytest.mark.parametrize("telling", ["region", "severity"])
def test_the_records_teach_it_which_field_tells(clinic, tmp_path, telling):
    chance, fields = random.Random(1), {"region": ["North", "South"], "severity": ["slight", "grave"]}
    rows = []
    for number in range(160):
        cells = {name: chance.choice(values) for name, values in fields.items()}
        answer = "mancozeb" if cells[telling] == fields[telling][0] else "captan"
        rows.append(case(f"leaf spots in plot {number}", answer, **cells))
    load(clinic, tmp_path, rows)
    first = clinic.cases.similar(symptoms="leaf spots", region="north", severity="grave").prescriptions[0]
    assert first.prescription == {"region": "mancozeb", "severity": "captan"}[telling]
    assert first.score > 0.9


def test_a_known_problem_finds_its_cases_and_no_others(clinic, tmp_path):
    load(clinic, tmp_path, [*small_clinic(), case("late blight is back", "cymoxanil")])
    assert set(prescribed(clinic, crop="tomato", problem="mildiou")) == {"azoxystrobin", "cymoxanil"}
    assert "endosulfan" not in prescribed(clinic, crop="tomato", problem="late blight", symptoms=APHIDS[0])


def test_a_farmer_is_in_no_result_and_no_index(clinic, tmp_path, home, monkeypatch):
    monkeypatch.setattr("plantclinic.cases.following.SMALL_JOB", 0)
    private = {"farmer name": "Zzyzx Fictional", "farmer contact": "13800000123", "village": "Qqville"}
    load(clinic, tmp_path, [case("Zzyzx saw leaf spots, call 13800000123", "captan", **private)])
    shown = clinic.cases.similar(symptoms="leaf spots").model_dump_json().lower().encode()
    indexed = b"".join(file.read_bytes() for file in (home / "index").iterdir()).lower()
    for text in (shown, indexed):
        assert b"leaf spots" in text
        assert not any(secret in text for secret in (b"zzyzx", b"13800000123", b"qqville"))


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({}, "Describe the case"),
        ({"symptoms": "  "}, "Describe the case"),
        ({"symptoms": "x" * 20_001}, "symptoms"),
        ({"crop": "tomato", "limit": 0}, "limit"),
        ({"crop": "tomato", "advice": "captan"}, "advice"),
        ({"crop": "tomato", "register": "France"}, "region code"),
        ({"crop": "tomato", "problem": "late blite"}, "late blight"),
    ],
)
def test_a_bad_query_names_its_cause(clinic, asked, cause):
    with pytest.raises(InputError, match=cause):
        clinic.cases.similar(**asked)


def test_real_soybean_cases_are_diagnosed(clinic, shared_data):
    clinic.cases.import_file(shared_data / "cases/soybean-reference.csv")
    dev = shared_data / "cases/soybean-dev.csv"
    truths = [line.rpartition(",")[2] for line in dev.read_text().splitlines()[1:]]
    asked = list(zip(clinic.cases.queries(dev), truths, strict=True))[::5]
    right = [clinic.cases.similar(**dict(query)).diagnoses[0].diagnosis == truth for query, truth in asked]
    assert sum(right) > 0.8 * len(right)


def test_evaluation_scores_each_method_and_each_group_of_fields(clinic, tmp_path):
    rows = [
        case(f"leaf spots in plot {n}", "captan + folpet" if n % 2 else "captan", region=f"R{n % 2}")
        for n in range(60)
    ]
    load(clinic, tmp_path, rows[40:], "test.csv")
    load(clinic, tmp_path, rows[:40], "reference.csv")
    result = clinic.cases.evaluate(tmp_path / "test.csv", reference=tmp_path / "reference.csv")
    (scores,) = result.sets
    ours = scores.methods["plantclinic"]
    assert (scores.references, scores.queries, result.warnings) == (40, 20, [])
    assert (ours.top[1].value, ours.actives_overlap, ours.p_values) == (1, 1, None)
    assert scores.inputs["symptoms + environment"].top[1].value == 1 > scores.inputs["symptoms"].top[1].value
    assert all(each.shares_an_active.value == each.top[3].value == 1 for each in scores.methods.values())
    assert scores.pairs["stock"].pairs > 0


def test_records_that_prescribed_nothing_or_failed_are_not_hidden(clinic, tmp_path):
    rows = [case(f"yellow leaves in plot {n}", diagnosis="nitrogen deficiency") for n in range(12)]
    rows += [
        case(f"yellow leaves, plot {n}", "captan", outcome=end)
        for n, end in enumerate(["", "failed", "failed"])
    ]
    load(clinic, tmp_path, rows)
    found = clinic.cases.similar(symptoms="yellow leaves")
    assert (found.prescriptions[0].score < 0.5, found.prescriptions[0].failures) == (True, 2)
    assert "mostly_untreated" in codes(found.warnings)


def test_a_diagnosis_in_the_clinics_own_words_is_found(clinic, tmp_path):
    load(
        clinic,
        tmp_path,
        [case("霉层", "boscalid", "疑似灰霉病"), case("odd roots", "captan", "Fictional droop")],
    )
    assert prescribed(clinic, crop="tomato", problem="grey mould") == ["boscalid"]
    assert prescribed(clinic, crop="tomato", problem="fictional droop") == ["captan"]


def test_a_brand_learnt_later_keeps_its_mixture_apart(clinic, tmp_path, home):
    load(clinic, tmp_path, [case(APHIDS[0], "spinosad"), case(APHIDS[1], "spinosad + Zorblax")])
    (home / "vocabulary").mkdir()
    (home / "vocabulary/own.toml").write_text(BRAND)
    with Clinic(home) as taught:
        found = taught.cases.similar(symptoms=APHIDS[0]).prescriptions
    assert [[check.active for check in each.actives] for each in found] == [
        ["spinosad"],
        ["phorate", "spinosad"],
    ]
