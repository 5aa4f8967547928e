"""The likeliest prescriptions and diagnoses for a new case, with the past cases behind each."""

from plantclinic.cases.corpus import ANSWERS, Story
from plantclinic.cases.index import View
from plantclinic.cases.ranking import Poll
from plantclinic.cases.showing import Showing
from plantclinic.formulary.standing import Standings
from plantclinic.results.base import Note
from plantclinic.results.records import Findings
from plantclinic.results.similar import SimilarCases
from plantclinic.vocabulary import Problem
from plantclinic.wording import Wording

CASES_EACH = 3


def asked_words(findings: Findings, problem: Problem | None) -> str:
    names = {problem.display(language): None for language in ("en", "zh", "fr")} if problem else {}
    return "; ".join([*names, Story.of(findings).whole])


def find_similar(
    view: View,
    findings: Findings,
    problem: Problem | None,
    limit: int,
    standings: Standings,
    wording: Wording,
) -> SimilarCases:
    poll = view.ranker.poll(findings, problem) if view.ranker else None
    if poll is None or not poll.similar.any():
        status = "no_records" if poll is None else "nothing_similar"
        is_only_late = poll is None and view.shortfall
        warnings = [*([] if is_only_late else [wording.note(status)]), *view.warnings(wording)]
        return SimilarCases(
            status=status, prescriptions=[], diagnoses=[], cases=[], registers=[], warnings=warnings
        )
    showing = Showing(view, poll, asked_words(findings, problem), standings)
    prescriptions, diagnoses = (poll.votes(answer, limit, CASES_EACH) for answer in ANSWERS)
    untreated = poll.untreated_share() if prescriptions else 0
    nearest = poll.nearest(limit)
    cases = showing.cases([*nearest, *(row for vote in (*prescriptions, *diagnoses) for row in vote.rows)])
    return SimilarCases(
        status="found",
        prescriptions=[showing.prescription(vote, 1 - untreated) for vote in prescriptions],
        diagnoses=list(map(showing.diagnosis, diagnoses)),
        cases=cases[: len(nearest)],
        registers=[register.edition for register in standings.registers],
        warnings=[
            wording.note("history_not_advice"),
            *([wording.note("mostly_untreated")] if untreated > 0.5 else []),
            *_doubts(poll, findings, wording),
            *standings.warnings(),
            *view.warnings(wording),
        ],
    )


def _doubts(poll: Poll, findings: Findings, wording: Wording) -> list[Note]:
    codes = []
    if not poll.close.any():
        codes.append("only_loosely_similar" if "letters" in poll.signals else "only_fields_compared")
    if findings.crop and not ("crop" in poll.signals and poll.signals["crop"][poll.similar].any()):
        codes.append("only_other_crops")
    return [wording.note(code) for code in codes]
