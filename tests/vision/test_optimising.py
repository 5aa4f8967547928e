import json
import shutil
from collections import Counter

import pytest
from model_server import Failure
from tinted_photos import diagnosis, label_of, sent_files, write_photos
from typer.testing import CliRunner

from plantclinic import Clinic, InputError, ModelError
from plantclinic.cli import app
from plantclinic.readers.photos import read_photo

RULES = "FICTIONAL rule: a red tint means leaf rust, whatever else shows."


def model(helped_by="", proposal=RULES):
    """It takes leaf rust for stripe rust unless its instructions hold the words that help it."""

    def reply(request):
        system = request["messages"][0]["content"]
        if "new_instruction" in system:
            return {"new_instruction": proposal} if isinstance(proposal, str) else proposal
        truth = label_of(sent_files(request)[0])
        return diagnosis("stripe rust" if truth == "leaf rust" and helped_by not in system else truth)

    return reply


def play(server, reply):
    server.script(lambda _: reply(server.requests[-1]))


def distinct(requests):
    return {json.dumps(request) for request in requests}


@pytest.fixture
def folder(tmp_path):
    return write_photos(tmp_path / "photos")


@pytest.fixture
def optimise(server, clinic, folder):
    return lambda **options: clinic.optimise_photos(folder, **{"crop": "wheat", **options})


@pytest.fixture
def rusty(folder):
    return [read_photo(folder / "leaf rust" / "0.png")]


@pytest.mark.parametrize(
    ("words", "winner"),
    [
        ("Leaf: think first of aphids, leaf rust", "organ-first"),
        ("leaf rust or stripe rust?", "confusion-aware"),
        (RULES, "error-guided"),
    ],
)
def test_the_better_candidate_wins_and_is_then_used(server, optimise, home, rusty, words, winner):
    play(server, model(words))
    report = optimise()
    hits = {each.name: each.validation.hits for each in report.program.candidates}
    assert hits == {"baseline": 4, "organ-first": 4, "confusion-aware": 4, "error-guided": 4, winner: 6}
    assert report.program.winner == winner
    assert [tuple(dict(each).values()) for each in report.confusions] == [("leaf rust", "stripe rust", 2)]
    assert {"optimisation_optimistic", "optimisation_may_be_chance"} <= {
        each.code for each in report.warnings
    }
    with Clinic(home) as later:
        best, plain = (later._parts.vision.look(rusty, "wheat", program=p) for p in (None, "unoptimised"))
    assert (best.program, best.label, best.validation.hits) == ("optimised", "leaf rust", 6)
    assert (plain.label, plain.validation.hits) == ("stripe rust", 4)


def test_the_baseline_wins_a_tie_and_few_folders_leave_all_labels(server, optimise, agent, rusty):
    before = agent.labels("wheat")
    play(server, model("nothing helps"))
    report = optimise()
    assert (report.program.winner, report.guidance) == ("baseline", "")
    assert agent.look(rusty, "wheat").validation.hits == 4
    assert agent.labels("wheat") == before


@pytest.mark.parametrize("proposal", ["No.", "Look. " * 500, Failure(400, "At most 1 image may be given.")])
def test_rules_stand_in_for_a_failed_proposal(server, optimise, proposal):
    play(server, model("You overlooked leaf rust", proposal))
    report = optimise()
    assert report.program.winner == "error-guided"
    assert "optimisation_no_proposal" in {each.code for each in report.warnings}


def test_a_preset_counts_other_problems_as_other_and_stays_in_force(server, optimise, agent):
    play(server, lambda request: label_of(sent_files(request)[0]).replace("leaf rust", "other"))
    report = optimise(preset="wheat-six", crop=None)
    assert report.program.validation.value == 1
    assert agent.labels("wheat") == agent.labels("wheat", "wheat-six")
    assert "count as other: leaf rust" in str(report.warnings)


def test_a_folder_without_a_profile_adds_a_label(server, optimise, agent, folder):
    write_photos(folder, ["tan spot"])
    play(server, model())
    assert optimise().program.validation.hits == 8
    assert "tan spot" in agent.labels("wheat")


def test_test_photos_never_reach_the_server(server, clinic, agent, tmp_path):
    data = tmp_path / "data"
    write_photos(data / "train" / "wheat")
    write_photos(data / "val" / "wheat", seeds=[8])
    for held in ("test/wheat", "train/wheat/healthy/Test", "train/wheat/test_set"):
        write_photos(data / held, ["tan spot"])
    for given, validation in [("", None), ("test", None), ("test/wheat", None), ("train", data / "test")]:
        with pytest.raises(InputError, match="test"):
            clinic.optimise_photos(data / given, crop="wheat", validation=validation)
    play(server, model(RULES))
    clinic.optimise_photos(data / "train", validation=data / "val")
    sent = Counter(label_of(file) for request in server.requests for file in sent_files(request))
    assert set(sent) == {"stripe rust", "leaf rust", "healthy"}
    seen = {path: read_photo(path).sha256 in agent.photos_seen("wheat") for path in data.rglob("*.png")}
    assert all(was_seen == (path.parent.name != "tan spot") for path, was_seen in seen.items())


def test_the_proposal_sees_no_validation_photo(server, optimise):
    play(server, model(RULES))
    optimise()
    training, proposal, validation = server.requests[:6], server.requests[6], server.requests[7:]
    shown = set(sent_files(proposal))
    assert shown
    assert shown <= {sent_files(request)[0] for request in training}
    assert not shown & {sent_files(request)[0] for request in validation}


def test_guidance_that_is_too_long_for_the_model_loses(server, optimise):
    too_long = Failure(400, "The maximum context length is 2048 tokens.", code="context_length_exceeded")
    play(server, lambda request: too_long if RULES in str(request["messages"]) else model(RULES)(request))
    program = optimise().program
    assert (program.winner, program.candidates[-1].unusable) == ("baseline", 6)


def test_a_second_run_is_free_but_another_model_pays(server, optimise, folder, home, monkeypatch):
    play(server, model(RULES))
    first, second = optimise(), optimise()
    assert (second.calls, second.cached, second.program) == (0, first.calls, first.program)
    assert len(server.requests) == first.calls
    max((home / "vision" / "replies").iterdir()).write_text("{")
    assert optimise().calls == 1
    monkeypatch.setenv("PLANTCLINIC_VLM_MODEL", "fictional/other")
    with Clinic(home) as other:
        assert other.optimise_photos(folder, crop="wheat").calls == first.calls


def test_the_plan_fits_the_budget(server, optimise):
    play(server, model(RULES))
    report = optimise(budget=20)
    assert report.finished
    assert report.calls == len(server.requests) <= 20
    assert {each.validation.total for each in report.program.candidates} == {3}
    with pytest.raises(InputError, match="20 or more"):
        optimise(budget=19)


def test_every_retry_counts_against_the_budget(server, optimise, clinic):
    def overloaded(request):
        if "response_format" in request:
            return Failure(400, "response_format is not supported")
        return Failure(429) if len(server.requests) % 2 else model(RULES)(request)

    play(server, overloaded)
    with pytest.raises(ModelError, match="again") as raised:
        optimise(budget=20)
    assert (raised.value.code, len(server.requests), clinic.photo_programs()) == ("budget_spent", 20, [])


def test_a_spent_budget_compares_on_the_same_photos_and_resumes(server, optimise, folder):
    write_photos(folder, seeds=range(8))
    play(server, lambda request: model(RULES)(request) if "last reply" in str(request["messages"]) else "Hm.")
    first = optimise(budget=50)
    assert not first.finished
    assert first.calls == 50
    assert {each.validation.total for each in first.program.candidates} == {3}
    second = optimise(budget=80)
    assert second.finished
    assert len(distinct(server.requests)) == len(server.requests) == 50 + second.calls


@pytest.mark.parametrize("stop_at", [3, 12])
def test_a_dead_endpoint_loses_no_reply(server, optimise, stop_at):
    play(server, lambda request: Failure(503) if len(server.requests) > stop_at else model(RULES)(request))
    with pytest.raises(ModelError, match=r"503.*run the same command again"):
        optimise()
    play(server, model(RULES))
    report = optimise()
    assert (report.calls, report.program.winner) == (31 - stop_at, "error-guided")


def test_an_interrupt_loses_no_reply(server, optimise, folder, home):
    def interrupt(step, done, total):
        if step.startswith("Comparing") and done == 2:
            raise KeyboardInterrupt

    play(server, model(RULES))
    with pytest.raises(KeyboardInterrupt), Clinic(home, progress=interrupt) as clinic:
        clinic.optimise_photos(folder, crop="wheat")
    assert optimise().calls == 16
    assert len(distinct(server.requests)) == len(server.requests)


def test_another_model_or_new_profiles_keep_the_guidance(server, optimise, home, rusty, monkeypatch):
    play(server, model(RULES))
    assert not optimise().program.outdated
    (home / "profiles").mkdir()
    own = '[[profiles]]\ncrops = ["wheat"]\nproblem = "tan spot"\nspray = "can_help"\nsigns.en = "A halo."'
    (home / "profiles" / "own.toml").write_text(own)
    with Clinic(home) as later:
        assert later.photo_programs()[0].outdated
        assert later._parts.vision.look(rusty, "wheat").validation.hits == 6
        assert "tan spot: A halo." in server.requests[-1]["messages"][0]["content"]
    monkeypatch.setenv("PLANTCLINIC_VLM_MODEL", "fictional/other")
    with Clinic(home) as later:
        opinion = later._parts.vision.look(rusty, "wheat")
    assert (opinion.label, opinion.validation) == ("leaf rust", None)


def test_a_saved_file_gives_only_text_and_a_bad_one_is_named(server, optimise, agent, home, rusty):
    play(server, model(RULES))
    optimise()
    path = home / "vision" / "wheat.json"
    saved = json.loads(path.read_text())
    assert server.url not in str(saved)
    path.write_text(json.dumps({**saved, "lm": {"api_base": f"{server.url}/elsewhere"}}))
    assert agent.look(rusty, "wheat").label == "leaf rust"
    for content in ("{", "[]", json.dumps({**saved, "crop": "rice"}), json.dumps({**saved, "preset": "x"})):
        path.write_text(content)
        assert "aphids" in agent.labels("wheat")
        with pytest.raises(ModelError, match=r"wheat\.json is damaged"):
            agent.look(rusty, "wheat")
    assert optimise().program.winner == "error-guided"
    path.write_text('{"format": 2}')
    with pytest.raises(ModelError, match="newer"):
        optimise()
    assert path.read_text() == '{"format": 2}'


def test_folders_that_cannot_choose_a_prompt_are_refused(server, clinic, optimise, folder, tmp_path):
    with pytest.raises(InputError, match="share 12 of their photos"):
        optimise(validation=shutil.copytree(folder, tmp_path / "again"))
    with pytest.raises(InputError, match='Did you mean "wheat"'):
        optimise(crop="whaet")
    with pytest.raises(InputError, match="always says so"):
        optimise(validation=write_photos(tmp_path / "well", ["healthy"], range(10, 14)))
    with pytest.raises(InputError, match="2 to validate on"):
        optimise(validation=write_photos(tmp_path / "few", ["healthy", "leaf rust"], [20]))
    for crop in ("wheat", "barley"):
        shutil.copytree(folder, tmp_path / "crops" / crop)
    with pytest.raises(InputError, match="barley, wheat: give --crop"):
        clinic.optimise_photos(tmp_path / "crops")
    assert not server.requests


def test_the_commands_optimise_list_and_remove(server, clinic, folder, monkeypatch):
    def run(*words):
        return CliRunner().invoke(app, ["photos", *map(str, words)])

    play(server, model(RULES))
    assert "The winner for wheat is error-guided" in run("optimise", folder, "--crop", "blé").stdout
    assert json.loads(run("optimise", folder, "--crop", "wheat", "--json").stdout)["guidance"] == RULES
    monkeypatch.delenv("PLANTCLINIC_VLM_MODEL")
    monkeypatch.delenv("PLANTCLINIC_VLM_URL")
    assert "PLANTCLINIC_VLM_MODEL" in run("optimise", folder).stderr
    assert "fictional/vision" in run("programs").stdout
    assert json.loads(run("remove-program", "小麦", "--json").stdout) == {"removed": "小麦"}
    assert json.loads(run("programs", "--json").stdout) == {"programs": []}
    assert run("remove-program", "wheat").exit_code == 1
