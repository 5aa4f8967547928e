"""A poll's rows, as cases that say why they matched and how their pesticides stand today."""

from collections.abc import Sequence

from plantclinic.cases.corpus import FIELDS, Story
from plantclinic.cases.index import View
from plantclinic.cases.ranking import Poll, Vote
from plantclinic.cases.standards import Standards
from plantclinic.formulary.standing import Standings
from plantclinic.results.records import Record
from plantclinic.results.similar import ActiveCheck, RankedDiagnosis, RankedPrescription, SimilarCase
from plantclinic.search.terms import shared_words
from plantclinic.store import records as store
from plantclinic.vocabulary.amounts import without_doses

TREATMENT = ("prescription", "quantity", "advice", "application_method", "field_measures")
_DESCRIPTION = ("symptoms", "notes", "diagnosis")
_MOST_WORDS = 12
_NEAR_IN_TIME = {"season": "month", "recency": "date"}
_NEAR = 0.6


class Showing:
    def __init__(self, view: View, poll: Poll, asked: str, standings: Standings) -> None:
        self._connection = view.connection
        self._poll = poll
        self._standards = poll.corpus.standards
        self._asked = asked
        self._standings = standings
        self._shown: dict[int, SimilarCase] = {}

    def prescription(self, vote: Vote, treated_share: float) -> RankedPrescription:
        cases = self.cases(vote.rows)
        best = next((case.record for case in cases if case.record.prescription), cases[0].record)
        return RankedPrescription(
            prescription=best.prescription or " + ".join(best.actives),
            score=round(vote.share * treated_share, 4),
            failures=self._poll.failures(vote),
            actives=self._checks(best, self._standards.actives(best)),
            cases=cases,
        )

    def diagnosis(self, vote: Vote) -> RankedDiagnosis:
        cases = self.cases(vote.rows)
        problem = self._standards.problem(cases[0].record)
        return RankedDiagnosis(
            diagnosis=cases[0].record.diagnosis or "",
            problem=problem.name if problem else None,
            score=round(vote.share, 4),
            cases=cases,
        )

    def cases(self, rows: Sequence[int]) -> list[SimilarCase]:
        ids = self._poll.corpus.ids
        if new := {ids[row]: row for row in rows if row not in self._shown}:
            for record in store.by_id(self._connection, new).values():
                self._shown[new[record.id]] = self._case(new[record.id], record)
        return [self._shown[row] for row in rows]

    def _case(self, row: int, record: Record) -> SimilarCase:
        signals = {name: float(signal[row]) for name, signal in self._poll.signals.items()}
        cosines = [signals[name] for name in ("letters", "meaning") if name in signals]
        theirs = f"{Story.of(record).whole}; {record.diagnosis or ''}"
        return SimilarCase(
            id=record.id,
            similarity=round(min(max(sum(cosines) / len(cosines), 0), 1), 2) if cosines else None,
            matched_fields=[
                *(name for name in FIELDS if signals.get(name)),
                *(field for name, field in _NEAR_IN_TIME.items() if signals.get(name, 0) >= _NEAR),
            ],
            matched_words=shared_words(self._asked, theirs)[:_MOST_WORDS],
            actives=self._checks(record, named_in(record, self._standards)),
            record=record,
        )

    def _checks(self, record: Record, actives: Sequence[str]) -> list[ActiveCheck]:
        standings = self._standings
        known = dict.fromkeys([*actives, *standings.blocked_in(treatment_of(record))])
        others = (name for name in unread_in(record, self._standards) if name not in known)
        return [*map(standings.of, known), *map(standings.of_unknown, others)]


def named_in(record: Record, standards: Standards) -> list[str]:
    """Actives anywhere in the record, and even if only to advise against them."""
    texts = filter(None, (getattr(record, name) for name in (*TREATMENT, *_DESCRIPTION)))
    mentions = (mention for text in texts for mention in standards.finder.mentions(text))
    return [*standards.actives(record), *(name for each in mentions for name in each.actives)]


def unread_in(record: Record, standards: Standards) -> list[str]:
    return [*map(without_doses, standards.unread(record))]


def treatment_of(record: Record) -> str:
    return "\n".join(filter(None, (getattr(record, name) for name in TREATMENT)))


def undosed(record: Record) -> Record:
    """For where an old dose could be taken for advice."""
    masked = {name: without_doses(text) for name in _DESCRIPTION if (text := getattr(record, name))}
    return record.model_copy(update=dict.fromkeys(TREATMENT) | masked)
