"""The cases agent: what the clinic's own records say of a case.

They can support a diagnosis, suggest one or cast doubt on one. They never make one, so no pesticide is
prescribed on a likeness of words alone.
"""

from dataclasses import dataclass, replace

from plantclinic.cases.confirming import findings_of
from plantclinic.cases.finding import CASES_EACH, asked_words
from plantclinic.cases.index import CaseIndex, View
from plantclinic.cases.ranking import Ranker
from plantclinic.cases.showing import Showing, undosed
from plantclinic.consultation.describing import METHOD, blended
from plantclinic.consultation.display import display_name, problem_name
from plantclinic.consultation.state import State, Tools, Update
from plantclinic.errors import SearchUnavailableError
from plantclinic.formulary.standing import Standings
from plantclinic.results.base import Note
from plantclinic.results.consultation import Step
from plantclinic.results.diagnosis import Candidate, Diagnosis
from plantclinic.results.records import Findings
from plantclinic.results.similar import RankedDiagnosis, SimilarCase
from plantclinic.vocabulary.amounts import without_doses

MOST_CASES = 5
_LEAST_SHARE = 0.01
FIRM_SHARE = 0.8
"""With this much of the vote, and CASES_EACH close records, the records have an opinion."""
_CLOSE_WEIGHT, _FAR_WEIGHT = 0.6, 0.2


def recall(cases: CaseIndex, state: State, tools: Tools) -> Update:
    try:
        with cases.view() as view:
            if view.ranker is None:
                return {"warnings": view.warnings(tools.wording)}
            return _Recall(view, view.ranker, state, tools).update()
    except SearchUnavailableError:
        return {"warnings": [tools.wording.note("cases_unavailable")]}


@dataclass(frozen=True)
class _Recall:
    view: View
    ranker: Ranker
    state: State
    tools: Tools

    def update(self) -> Update:
        wording = self.tools.wording
        if not (self.state.situation.problem or self.state.case.symptoms or self.state.case.notes):
            return {}
        ranked, close = self._diagnoses()
        update, warnings = self._weigh(ranked, close)
        cases = replace(self, state=replace(self.state, **update))._cases()  # type: ignore[arg-type]
        warnings += [wording.note("history_not_advice" if cases else "nothing_similar")]
        return update | {
            "similar_cases": cases,
            "warnings": [*warnings, *self.view.warnings(wording)],
            "trace": [Step(agent="cases", message=wording.text("trace_cases", count=len(cases)))],
        }

    def _diagnoses(self) -> tuple[list[RankedDiagnosis], int]:
        """From the description alone, so that the records do not merely echo the diagnosis.

        The count is of the close records behind the first.
        """
        if not (self.state.case.symptoms or self.state.case.notes):
            return [], 0
        poll = self.ranker.poll(self._findings, same_crop=True)
        votes = poll.votes("diagnosis", MOST_CASES, CASES_EACH)
        close = int(poll.close[votes[0].rows].sum()) if votes else 0
        return list(map(Showing(self.view, poll, "", self._standings).diagnosis, votes)), close

    def _weigh(self, ranked: list[RankedDiagnosis], close: int) -> tuple[Update, list[Note]]:
        diagnosis = self.state.diagnosis
        if diagnosis is None:
            return self._suggest(ranked, close > 0), []
        # A name that the vocabulary lacks may be only another word for the same problem.
        if close < CASES_EACH or ranked[0].score < FIRM_SHARE or ranked[0].problem is None:
            return {}, []
        wording = self.tools.wording
        if ranked[0].problem == diagnosis.problem:
            rationale = f"{diagnosis.rationale} {wording.text('cases_agree')}"
            return {"diagnosis": diagnosis.model_copy(update={"rationale": rationale})}, []
        return self._dissent(diagnosis, ranked[0].problem)

    def _suggest(self, ranked: list[RankedDiagnosis], is_close: bool) -> Update:
        candidates = [
            self._candidate(each)
            for each in ranked
            if each.cases[0].record.crop and each.score >= _LEAST_SHARE and self._is_only_a_name(each)
        ]
        if not candidates or self.state.case.problem:
            return {}
        name = display_name(self.tools, candidates[0].crop, candidates[0].problem)
        question = self.tools.wording.note("ask_as_in_past_cases", problem=name)
        return {"candidates": self._beside_ours(candidates, is_close), "questions": [question]}

    def _beside_ours(self, theirs: list[Candidate], is_close: bool) -> list[Candidate]:
        ours = self.state.candidates
        if self.state.photo_assessment or not ours:
            return ours or theirs
        return blended(ours, theirs, _CLOSE_WEIGHT if is_close else _FAR_WEIGHT)

    def _dissent(self, diagnosis: Diagnosis, theirs: str) -> tuple[Update, list[Note]]:
        names = {
            "ours": problem_name(self.state, self.tools, diagnosis.crop, diagnosis.problem),
            "theirs": display_name(self.tools, diagnosis.crop, theirs),
        }
        warnings = [self.tools.wording.note("cases_disagree", **names)]
        if diagnosis.method == "user":
            return {}, warnings
        situation = replace(self.state.situation, problem=None)
        code = "ask_description_or_cases" if diagnosis.method == METHOD else "ask_which_of_two"
        question = self.tools.wording.note(code, **names)
        return {"diagnosis": None, "situation": situation, "questions": [question]}, warnings

    def _is_only_a_name(self, ranked: RankedDiagnosis) -> bool:
        """Some clinics write the treatment into the diagnosis."""
        text, finder = ranked.diagnosis, self.ranker.corpus.standards.finder
        return bool(ranked.problem) or (without_doses(text) == text and not finder.mentions(text))

    def _candidate(self, ranked: RankedDiagnosis) -> Candidate:
        record = ranked.cases[0].record
        crop = self.ranker.corpus.standards.crop(record)
        return Candidate(
            crop=crop.name if crop else record.crop or "",
            problem=ranked.problem or ranked.diagnosis,
            confidence=ranked.score,
        )

    def _cases(self) -> list[SimilarCase]:
        findings, problem = self._findings, self.state.situation.problem
        poll = self.ranker.poll(findings, problem, same_crop=True)
        showing = Showing(self.view, poll, asked_words(findings, problem), self._standings)
        return [
            case.model_copy(update={"record": undosed(case.record)})
            for case in showing.cases(poll.nearest(MOST_CASES))
        ]

    @property
    def _findings(self) -> Findings:
        situation, diagnosis = self.state.situation, self.state.diagnosis
        crop = diagnosis.crop if diagnosis else situation.crop and situation.crop.name
        return findings_of(self.state.case, date=self.state.case.onset or situation.today, crop=crop)

    @property
    def _standings(self) -> Standings:
        tools, any_age = self.tools, self.state.case.accept_old_register
        return Standings(
            tools.shelf, self.state.situation, tools.wording, None if any_age else tools.max_age_years
        )
