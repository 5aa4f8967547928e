"""The evaluator, with scripted answers about a fictional beetle."""

import csv
import json

import pytest

from plantclinic import InputError, ModelError, TableError
from plantclinic.clinic.answer_evaluation import AnswerEvaluator, preferences
from plantclinic.evaluation.answers.asking import MAX_OUTAGES, Candidate
from plantclinic.evaluation.answers.questions import read_questions
from plantclinic.evaluation.answers.rating_sheet import blinded
from plantclinic.evaluation.answers.running import evaluate_answers
from plantclinic.readers.tables import read_table
from plantclinic.results.answers import Answer, AnswerSource, Citation

TEXT = "The 玻璃 beetle eats moonwort."
URL = "https://fictional.invalid/beetle"


def source(**changes):
    fields = {"document": 1, "title": "Beetle", "url": URL, "page": None, "starter": False, "number": 1}
    return AnswerSource(**fields | {"start": 0, "end": len(TEXT), "quote": TEXT, "cited": True} | changes)


def answer(text="It eats moonwort [1].", status="answered", sources=None):
    sources = [source()] if sources is None else sources
    citations = [Citation(**each.model_dump()) for each in sources if each.cited]
    said = {"status": status, "answer": text, "sources": sources, "citations": citations}
    return Answer(conversation="", question="", language="en", method="composed", **said)


def scripted(system, replies):
    def ask(question):
        if isinstance(reply := replies[question], Exception):
            raise reply
        return reply

    return Candidate(system, ask, lambda document, start, end: TEXT[start:end])


@pytest.fixture
def write(tmp_path):
    def written(lines):
        path = tmp_path / "set.jsonl"
        path.write_text("\n".join(map(json.dumps, lines)))
        return path

    return written


@pytest.fixture
def run(write):
    """Takes pairs of what a question expects and the reply to it."""

    def scored(*pairs):
        lines = [{"question": f"q{number}"} | expected for number, (expected, _) in enumerate(pairs)]
        replies = {line["question"]: reply for line, (_, reply) in zip(lines, pairs, strict=True)}
        return evaluate_answers([read_questions(write(lines))], [scripted("composed", replies)]).runs[0]

    return scored


def test_an_answer_is_right_with_enough_facts_and_no_wrong_term(run):
    facts = {"facts": [["moonwort"], ["sunwort", "sun wort"], ["starwort"]], "at_least": 2, "wrong": ["oak"]}
    result = run(
        (facts | {"tier": 1}, answer("Moonworts and sun wort.")),
        (facts | {"tier": 1}, answer("Starwort, and what the source says.")),
        (facts | {"tier": 3}, answer("Moonwort, starwort and oaks.")),
        (facts | {"tier": 3}, answer("Moonwort or starwort?", "clarify")),
        ({"facts": ["moonwort", "starwort"], "question": "吃什么"}, answer()),
        ({}, answer()),
    )
    assert [each.right for each in result.outcomes] == [True, False, False, False, False, None]
    assert (result.outcomes[1].missing, result.outcomes[2].wrong) == (["moonwort", "sunwort"], ["oak"])
    assert (result.scores.accuracy.hits, result.scores.accuracy.total) == (1, 5)
    assert {tier: scores.accuracy.value for tier, scores in result.tiers.items()} == {1: 0.5, 3: 0}
    assert {name: scores.accuracy.total for name, scores in result.languages.items()} == {"en": 4, "zh": 1}


def test_a_starter_sheet_a_sixth_source_and_a_refusal_are_misses(run):
    other = source(title="Other", url=None)
    result = run(
        ({"sources": [URL], "kind": "near"}, answer()),
        ({"entities": ["Beetle"], "kind": "near"}, answer(sources=[source(starter=True), source()])),
        ({"sources": [URL], "kind": "far"}, answer(sources=[other] * 5 + [source()])),
        ({"sources": [URL], "kind": "far"}, answer(status="refused")),
        ({"status": "refused"}, answer(status="refused")),
        ({"status": "refused"}, answer(status="unknown")),
    )
    scores = result.scores
    assert [each.rank for each in result.outcomes] == [1, 2, None, None, None, None]
    assert (scores.hit_at_5.value, result.kinds["near"].mrr_at_5.value) == (0.5, 0.75)
    assert scores.mrr_at_5.low < scores.mrr_at_5.value == 0.375 < scores.mrr_at_5.high
    assert (scores.on_topic_refused.value, scores.off_topic_refused.value) == (0.25, 0.5)
    assert scores.statuses == {"answered": 3, "clarify": 0, "unknown": 1, "refused": 2, "failed": 0}
    assert scores.characters.median.value == len(answer().answer)


def test_quotes_are_held_against_the_stored_documents(clinic, write, tmp_path):
    (tmp_path / "beetle.txt").write_text(TEXT, encoding="utf-8")
    clinic.knowledge.add(tmp_path / "beetle.txt")
    (document,) = clinic.knowledge.documents()
    start = clinic.knowledge.read(document.id).text.index("beetle eats")
    true = {"document": document.id, "start": start, "end": start + 6, "quote": "beetle"}
    faults = [{"quote": "weevil"}, {"start": start + 1, "end": start + 7}, {"document": 99}, {"quote": ""}]
    sources = [source(**true | fault, number=n, cited=False) for n, fault in enumerate(faults, 2)]
    reply = answer("It eats [1], and [2] or [7].", sources=[source(**true), *sources])
    evaluator = AnswerEvaluator(clinic._parts, lambda question, **_: reply)
    (result,) = evaluator.evaluate(write([{"question": "q"}])).runs
    check = result.outcomes[0].citations
    assert (check.misquoted, check.unresolved) == ([2, 3, 4, 5], [2, 7])
    assert (result.scores.verbatim_quotes.value, result.scores.resolved_marks.value) == (2 / 6, 1 / 3)
    for option in ({"baseline": True}, {"sheet": tmp_path / "sheet.csv"}):
        with pytest.raises(InputError, match="PLANTCLINIC_LLM_URL"):
            evaluator.evaluate(write([{"question": "q"}]), **option)


def test_a_failure_is_a_miss_and_the_run_goes_on(run):
    expected = {"facts": ["moonwort"], "sources": [URL]}
    result = run((expected, KeyError("x")), (expected, InputError("Too long.")), (expected, answer()))
    assert [each.error and each.error.code for each in result.outcomes] == ["error", "bad_input", None]
    assert result.scores.accuracy.value == result.scores.hit_at_5.value == 1 / 3


@pytest.mark.parametrize(("outages", "status"), [(MAX_OUTAGES - 1, "answered"), (MAX_OUTAGES, None)])
def test_a_model_that_stays_down_is_asked_no_more(run, outages, status):
    assert run(*[({}, ModelError("Down."))] * outages, ({}, answer())).outcomes[-1].status == status


@pytest.fixture
def compare(write, tmp_path):
    questions = [f"=1+{number}" for number in range(12)]
    lines = [{"question": each, "facts": ["moonwort"]} for each in questions]
    sets = [read_questions(write([*lines, {"question": "set a timer", "status": "refused"}]))]
    candidates = [
        scripted("composed", dict.fromkeys(questions, answer()) | {"set a timer": answer("No.", "refused")}),
        scripted("unaided", dict.fromkeys(questions, "**Oak**") | {questions[0]: ModelError("Down.")}),
    ]
    return lambda name, **options: evaluate_answers(sets, candidates, sheet=tmp_path / name, **options)


def rows_of(path):
    return [row.cells for row in read_table(path).sheets[0].rows]


def rate(path, rows, choose):
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows([("ID", "Best"), *((r["id"], choose(r)) for r in rows)])
    return path


def test_the_unaided_model_is_scored_on_facts_alone(compare):
    result = compare("sheet.csv")
    composed, unaided = result.runs
    assert (composed.scores.accuracy.value, unaided.scores.accuracy.value) == (1, 0)
    assert composed.p_value == pytest.approx(2 / 2**12)
    assert (unaided.scores.questions, unaided.scores.on_topic_refused.total) == (12, 0)
    assert "line 1: Down." in result.warnings[0].message


def test_a_sheet_is_blind_seeded_and_never_overwritten(compare, tmp_path):
    for name, seed in (("first.csv", 1), ("again.xlsx", 1), ("other.csv", 2)):
        assert compare(name, seed=seed).sheet.questions == 11
    rows, text = rows_of(tmp_path / "first.csv"), (tmp_path / "first.csv").read_text(encoding="utf-8")
    assert rows == rows_of(tmp_path / "again.xlsx") != rows_of(tmp_path / "other.csv")
    assert {row["A"] for row in rows} == {row["B"] for row in rows} == {"It eats moonwort.", "Oak"}
    assert text.count("'=1+") == 11
    assert "unaided" not in text
    for name, cause in (("first.csv", "exists"), ("first.xlsx", "exists"), ("a.doc", "format")):
        with pytest.raises(InputError, match=cause):
            compare(name)


def test_blinding_keeps_figures_and_evens_out_markup():
    assert blinded("## Control\n\n* **Oil** [1][2]\n2. Soap [3, 4].\n1.5 mm long") == (
        "Control\n- Oil\n- Soap.\n1.5 mm long"
    )


def test_preferences_go_by_the_most_votes_for_each_question(compare, tmp_path):
    key, rows = compare("sheet.csv").sheet.key, rows_of(tmp_path / "sheet.csv")
    fond = rate(tmp_path / "fond.csv", rows, lambda row: "b" if row["A"] == "Oak" else "Ａ")
    contrary = rate(tmp_path / "contrary.csv", rows[:4], lambda row: "A" if row["A"] == "Oak" else "B")
    torn = rate(tmp_path / "torn.csv", rows[:6], lambda row: "Tie" if row["A"] == "Oak" else "A, B")
    result = preferences([fond, contrary, torn], key)
    assert {name: each.hits for name, each in result.overall.preferred.items()} == {
        "composed": 7,
        "unaided": 0,
    }
    assert (result.overall.ties.hits, result.overall.among_best["unaided"].total) == (4, 11)
    assert result.sheets[str(contrary)].preferred["unaided"].value == result.sheets[str(torn)].ties.value == 1
    assert "7 of 11" in result.warnings[0].message


def test_ratings_that_cannot_be_counted_are_named(compare, tmp_path):
    key, rows = compare("sheet.csv").sheet.key, rows_of(tmp_path / "sheet.csv")
    for given, choice, cause in (
        (rows, "C", 'line 2: "C" is not A, B or tie'),
        ([{"id": "q0"}], "A", "line 2: its id is not in the key"),
        (rows[:1] * 2, "A", "line 3: its question is rated twice"),
    ):
        with pytest.raises(TableError, match=cause):
            preferences(rate(tmp_path / "rated.csv", given, lambda _, choice=choice: choice), key)
    with pytest.raises(InputError, match="No question is rated"):
        preferences(tmp_path / "sheet.csv", key)
    with pytest.raises(TableError, match="not a row of a key"):
        preferences(tmp_path / "rated.csv", tmp_path / "sheet.csv")
