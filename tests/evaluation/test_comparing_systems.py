"""`evaluate photos` and `evaluate prescriptions`, with a scripted model that tells photos by their colour."""

import base64
import io
import json
import re
import shutil
from decimal import Decimal

import pytest
from fictional import TODAY, WHEAT_RUST, use, write_export
from lxml import html
from model_server import KEY, Failure
from PIL import Image
from typer.testing import CliRunner

from plantclinic import Clinic, InputError, ModelError
from plantclinic.cli import app
from plantclinic.evaluation.comparison.unaided import read_advice
from plantclinic.evaluation.rating import layout
from plantclinic.readers.tables import read_table

RUST, SMUT = "stripe rust", "loose smut"
TOMATO_SPOTS = "Tomate - Aubergine*Trt Part.Aer.*Maladies des taches brunes"
PROGRAMS = ["bare", "unoptimised"]
OWN_ADVICE = {"product": "FICTIONAL A", "dose": "5", "unit": "L/ha", "phi_days": "35"}


class Field:
    """A labelled folder. Each photo has its own grey, and what the model says of it."""

    def __init__(self, folder):
        self.folder, self.said = folder, []

    def add(self, problem, *said):
        (self.folder / "wheat" / problem).mkdir(parents=True, exist_ok=True)
        for each in said:
            path = self.folder / "wheat" / problem / f"{len(self.said)}.png"
            Image.new("L", (64, 64), 10 * len(self.said)).save(path)
            self.said.append(each)
        return self.folder

    def reply(self, prompt):
        if not (picture := re.search(r"base64,([\w+/=]+)", json.dumps(prompt))):
            return OWN_ADVICE
        grey = Image.open(io.BytesIO(base64.b64decode(picture[1]))).convert("L").getpixel((0, 0))
        said = self.said[min(round(grey / 10), len(self.said) - 1)]
        fields = {"organ": "leaf", "features": [], "rationale": "So.", "label": said, "confidence": 0.9}
        return said if isinstance(said, Failure) else fields


@pytest.fixture
def field(tmp_path):
    return Field(tmp_path / "field")


@pytest.fixture
def seeing(clinic, home, field, model_server, monkeypatch):
    for name, value in {"URL": model_server.url, "MODEL": "fictional", "KEY": KEY}.items():
        monkeypatch.setenv(f"PLANTCLINIC_VLM_{name}", value)
    model_server.script(field.reply)
    with Clinic(home, today=lambda: TODAY) as opened:
        yield opened


@pytest.fixture
def register(clinic, tmp_path):
    export = write_export(tmp_path / "export.zip", [use(label=WHEAT_RUST, phi_days="35")])
    clinic.import_register(export, region="FR")
    return export


def codes(result):
    return [warning.code for warning in result.warnings]


def counts(score):
    return score.hits, score.total


def test_diagnoses_are_scored_and_a_bad_reply_is_a_miss_counted_apart(seeing, field):
    field.add("Yellow Rust", RUST, RUST, "healthy", "a purple cow")
    field.add("healthy", "healthy")
    result = seeing.evaluate_photos(field.add("fictional wilt", "other", RUST), systems="unoptimised")
    (scores,) = result.systems
    assert (counts(scores.diagnosis.accuracy), counts(scores.diagnosis.coverage)) == ((4, 7), (6, 7))
    assert scores.confusion.columns == ["wheat/healthy", f"wheat/{RUST}", "other", "uncertain", "failed"]
    assert scores.confusion.counts == [[1, 0, 0, 0, 0], [1, 2, 0, 0, 1], [0, 1, 1, 0, 0]]
    assert scores.diagnosis.precision.value == pytest.approx((1 / 2 + 2 / 3 + 1) / 3)
    assert scores.calibration.stated
    assert scores.calibration.error.value == pytest.approx(0.9 - 4 / 6)
    assert (scores.failures, codes(result)) == (1, ["trial_unknown_name", "trial_failures"])
    assert [each.seconds is None for each in scores.outcomes] == [True] + [False] * 6
    assert result.setup.other_problems == ["wheat/fictional wilt"]


def test_a_preset_makes_all_else_other(seeing, field):
    folder = field.add("leaf rust", "other")
    narrow, wide = (
        seeing.evaluate_photos(folder, systems="bare", preset=name) for name in ("wheat-six", None)
    )
    assert [each.systems[0].diagnosis.accuracy.hits for each in (narrow, wide)] == [1, 0]


def test_a_sample_is_seeded_keeps_the_classes_and_passes_over_bad_files(seeing, field):
    field.add(RUST, *[RUST] * 8)
    folder = field.add("healthy", *["healthy"] * 4)

    def sampled(**options):
        return seeing.evaluate_photos(folder, systems="bare", **options)

    first, again, other = (
        [each.photo for each in sampled(sample=3, seed=seed).systems[0].outcomes] for seed in (0, 0, 1)
    )
    assert first == again != other
    assert sum("healthy/" in name for name in first) == 1
    (folder / "wheat" / RUST / "cut.jpg").write_bytes(b"\xff\xd8\xff")
    shutil.copy(folder / "wheat" / RUST / "0.png", folder / "wheat" / RUST / "copy.png")
    shutil.copy(folder / "wheat" / RUST / "1.png", folder / "wheat" / "healthy")
    setup = sampled().setup
    assert sorted(each.code for each in setup.skipped) == ["conflict", "conflict", "duplicate", "unreadable"]
    assert (setup.photos, setup.photos_found) == (11, 15)


def test_the_classifier_is_right_to_be_uncertain_of_no_plant_and_nothing_is_stored(seeing, field):
    result = seeing.evaluate_photos(other=field.add("walls", RUST), crop="wheat", perturb="occlusion")
    scores = {each.system: each for each in result.systems}
    assert list(scores) == [*PROGRAMS, "classifier", "whole"]
    assert [scores[name].diagnosis.accuracy.hits for name in ("bare", "classifier")] == [0, 1]
    assert counts(scores["classifier"].pooled.diagnosis.accuracy) == (2, 2)
    between = next(each for each in result.comparisons if (each.first, each.second) == ("bare", "classifier"))
    assert (between.only_second_right, between.accuracy.value) == (1, 1)
    assert seeing.consultations() == []


def test_a_dead_endpoint_stops_the_run_which_goes_on_where_it_was(seeing, field, model_server, home):
    folder = field.add(RUST, *[RUST] * 8)
    model_server.script(*[field.reply] * 3, Failure(401))
    with pytest.raises(ModelError, match=r"stopped.*401.*from the 3 replies"):
        seeing.evaluate_photos(folder, systems="bare")
    model_server.script(field.reply)
    model_server.requests.clear()
    result = seeing.evaluate_photos(folder, systems="bare")
    assert (counts(result.systems[0].diagnosis.accuracy), len(model_server.requests)) == ((8, 8), 5)
    assert codes(result) == ["trial_resumed"]
    assert not list((home / "evaluations").iterdir())


def test_one_refused_photo_does_not_stop_the_run_but_no_answer_at_all_does(seeing, field, model_server):
    folder = field.add(RUST, RUST, RUST)
    model_server.script(field.reply, Failure(400))
    assert seeing.evaluate_photos(folder, systems="bare").systems[0].failures == 1
    with pytest.raises(ModelError, match="stopped"):
        seeing.evaluate_photos(folder, systems="bare")


def test_real_photos_fall_backs_and_photos_seen_in_training(
    seeing, shared_data, model_server, monkeypatch, home
):
    monkeypatch.setenv("PLANTCLINIC_VLM_ALWAYS", "true")
    options = {"folder": shared_data / "photos" / "train" / "wheat", "crop": "wheat", "sample": 1}
    with Clinic(home) as always:
        model_server.script("No idea.")
        result = always.evaluate_photos(**options, systems="whole")
        model_server.script(Failure(401))
        with pytest.raises(ModelError, match="stopped"):
            always.evaluate_photos(**options, systems="whole")
    (whole,) = result.systems
    assert (whole.diagnosis.accuracy.hits, whole.fallbacks, whole.failures) == (1, 1, 0)
    assert codes(result) == ["trial_seen_in_training", "trial_fallbacks"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"systems": "optimised"}, "photos optimise"),
        ({"systems": "oracle"}, "no system"),
        ({"preset": "rice"}, "not a preset"),
        ({"sample": 0}, "sample"),
        ({"report": "nowhere/report.html"}, "no such folder"),
        ({"report": "notes.txt"}, "html"),
        ({"register_file": "nothing.zip"}, "nothing.zip"),
        ({"used": ["fictionalazole"]}, "fictionalazole"),
        ({"ratings": "sheets"}, "only with --report"),
    ],
)
def test_bad_options_are_refused_before_a_model_is_asked(seeing, field, model_server, options, cause):
    with pytest.raises(InputError, match=cause):
        seeing.evaluate_prescriptions(field.add(RUST, RUST), region="FR", **options)
    assert not model_server.requests


def test_a_folder_with_no_classes_points_to_other(clinic, field):
    with pytest.raises(InputError, match="--other"):
        clinic.evaluate_photos(field.add("walls", None) / "wheat" / "walls", crop="wheat")


def test_prescriptions_are_gated_by_the_diagnosis_and_judged_against_the_file(seeing, field, register):
    field.add(RUST, RUST, RUST, "leaf rust", "other")
    field.add(SMUT, SMUT)
    folder = field.add("healthy", "healthy", RUST)
    result = seeing.evaluate_prescriptions(
        folder, region="FR", register_file=register, systems=PROGRAMS, stage=39
    )
    bare, program = (each.prescription for each in result.systems)
    assert (counts(program.judged.gated.full), counts(program.judged.given_diagnosis.full)) == (
        (4, 7),
        (4, 4),
    )
    fates = {name: each.hits for name, each in program.judged.fates.items() if each.hits}
    assert fates == {"right_prescription": 2, "rightly_none": 2, "missed": 1, "wrong_prescription": 2}
    assert (counts(program.withheld), program.judged.wrong_but_suitable) == ((1, 2), 1)
    # The bare model's dose is too high, and it sprays against smut.
    gated = bare.judged.gated
    assert [each.hits for each in (gated.pesticide, gated.dose, gated.phi, gated.full)] == [3, 1, 3, 1]
    assert result.comparisons[0].full_prescription.accuracy.value == pytest.approx(3 / 7)


def test_a_clinic_whose_store_differs_from_the_file_is_caught(seeing, field, register, tmp_path):
    lower = write_export(tmp_path / "lower.zip", [use(label=WHEAT_RUST, phi_days="35", dose="1.0")])
    result = seeing.evaluate_prescriptions(
        field.add(RUST, RUST), region="FR", register_file=lower, systems="unoptimised"
    )
    given = result.systems[0].prescription.judged.given_diagnosis
    assert (given.pesticide.value, given.dose.value, given.full.value) == (1, 0, 0)


def test_what_the_file_does_not_settle_is_a_miss_but_no_wrong_prescription(
    seeing, field, clinic, home, tmp_path
):
    crop_label, _, label = TOMATO_SPOTS.split("*")
    (home / "vocabulary").mkdir()
    own_guess = "\n".join(
        (
            "[[target_label]]",
            f'label = "{label}"',
            f'crop_labels = ["{crop_label}"]',
            'problems = ["leaf mold"]',
        )
    )
    (home / "vocabulary" / "labels.toml").write_text(own_guess, "utf-8")
    export = write_export(tmp_path / "export.zip", [use(label=TOMATO_SPOTS)])
    clinic.import_register(export, region="FR")
    folder = field.add("leaf mold", "leaf mold") / "wheat"
    result = seeing.evaluate_prescriptions(
        folder, crop="tomato", region="FR", register_file=export, systems="unoptimised"
    )
    judged = result.systems[0].prescription.judged
    assert [name for name, each in judged.fates.items() if each.hits] == ["unsettled"]
    assert (counts(judged.given_diagnosis.full), counts(judged.given_diagnosis_settled)) == ((0, 1), (0, 0))
    assert codes(result) == ["trial_cannot_judge"]


def test_uncertain_is_an_abstention_which_is_harmless_only_where_nothing_is_treatable(
    clinic, field, register
):
    field.add(RUST, None)
    result = clinic.evaluate_prescriptions(field.add(SMUT, None), region="FR", register_file=register)
    (scores,) = result.systems
    judged = scores.prescription.judged
    assert (scores.system, counts(judged.fates["abstained"])) == ("classifier", (2, 2))
    assert (counts(judged.gated.full), counts(judged.full_or_harmless)) == ((0, 2), (1, 2))


def test_without_the_file_nothing_is_called_acceptable(seeing, field, register):
    field.add(RUST, RUST)
    result = seeing.evaluate_prescriptions(field.add("healthy", RUST), region="FR", systems="unoptimised")
    scores = result.systems[0].prescription
    assert (scores.judged, codes(result)) == (None, ["trial_unjudged"])
    assert (counts(scores.withheld), counts(scores.for_wrong_diagnosis)) == ((0, 1), (1, 2))


def rate(sheet, accepts):
    rows = [row.cells for each in read_table(sheet).sheets for row in each.rows]
    marks = [dict.fromkeys(layout.QUESTIONS.values(), "yes" if accepts(row) else "no") for row in rows]
    sheet.unlink()
    layout.write_sheet(sheet, [row | mark for row, mark in zip(rows, marks, strict=True)])


def test_raters_verdicts_score_the_run_with_no_photo_or_model(
    seeing, field, register, model_server, tmp_path
):
    sheets = tmp_path / "sheets"
    seeing.evaluate_prescriptions(field.add(RUST, RUST), region="FR", systems=PROGRAMS, sheets=sheets)
    shutil.rmtree(field.folder)
    model_server.script(Failure(401))
    first, second = (sheets / f"{rater}.xlsx" for rater in layout.RATERS)
    rate(first, lambda row: True)
    rate(second, lambda row: "5 L/ha" not in row.values())
    waiting = seeing.evaluate_prescriptions(ratings=sheets)
    assert [each.prescription.judged is None for each in waiting.systems] == [True, False]
    assert codes(waiting) == ["trial_awaiting"]
    rate(sheets / f"{layout.ARBITER}.xlsx", lambda row: False)
    result = seeing.evaluate_prescriptions(ratings=sheets)
    assert [each.prescription.judged.gated.full.hits for each in result.systems] == [0, 1]
    assert (result.setup.judged_by, result.setup.raters.shares["dose"]) == ("raters", 0.5)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (("0,75", "L/ha", "35 days"), ("0.75", "0.75", "L/ha", 35)),
        (("1 to 1.5 kg/ha", "kg", "21-14"), ("1", "1.5", "kg/ha", 14)),
        (("1,500", "g/ha", "0"), ("1500", "1500", "g/ha", 0)),
        (("see the label", "", "unknown"), (None, None, None, None)),
    ],
)
def test_the_bare_models_figures_are_read_as_written(written, read):
    (advice,) = read_advice("FICTIONAL A", *written)
    doses = (each and Decimal(each) for each in read[:2])
    assert (advice.dose_min, advice.dose_max, advice.unit, advice.phi_days) == (*doses, *read[2:])
    assert read_advice("None", *written) == []


def test_the_command_prints_tables_and_writes_a_page_in_which_names_stay_text(
    seeing, field, register, tmp_path
):
    field.add(RUST, RUST, "healthy")
    folder, page = field.add("<img src=x>[bold]", "other"), tmp_path / "report.html"
    arguments = ["evaluate", "prescriptions", str(folder), "--region", "FR", "--register-file", str(register)]
    arguments += ["--system", "bare,unoptimized", "--perturb", "jpeg", "--accept-old-register"]
    shown = CliRunner().invoke(app, [*arguments, "--report", str(page)])
    assert shown.exit_code == 0, shown.output
    assert re.search(r"full prescription +33\.3 .* 66\.7 ", shown.stdout)
    tree = html.fromstring(page.read_text(encoding="utf-8"))
    assert tree.xpath("//svg//circle")
    assert not tree.xpath("//script | //link | //img | //*[@src or @href]")
    assert "<img src=x>[bold]" in tree.text_content()
    printed = json.loads(
        CliRunner().invoke(app, ["evaluate", "photos", str(folder), "--system", "bare", "--json"]).stdout
    )
    assert printed["systems"][0]["diagnosis"]["accuracy"]["hits"] == 2
