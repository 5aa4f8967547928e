"""How often the ranking of past cases gives a new case's true prescription or diagnosis."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from plantclinic.cases.calibration import calibrate
from plantclinic.cases.corpus import ANSWERS, MISSING, Answer, Corpus
from plantclinic.cases.encoders import CaseEncoder
from plantclinic.cases.index import CaseIndex
from plantclinic.cases.likeness import HeldLikeness
from plantclinic.cases.ranking import Ranker
from plantclinic.errors import InputError
from plantclinic.evaluation.case_baselines import DEPTH, Answers, Ranking, nearest_record, tfidf_vote
from plantclinic.evaluation.encoders import compare_encoders, comparison_grid, pair_correlation
from plantclinic.metrics import TOP, paired_p_value, ranking_scores, share
from plantclinic.models.training.extra import require_train_extra
from plantclinic.progress import Progress
from plantclinic.results.base import Note
from plantclinic.results.encoders import EncoderTrial, PairScores, TrainingOptions
from plantclinic.results.evaluation import CaseEvaluation, MethodScores, SetScores
from plantclinic.results.records import ENVIRONMENT, PLANT, SYMPTOMS, Findings, Record
from plantclinic.search.vectors import VectorStore
from plantclinic.settings import Settings
from plantclinic.wording import Wording

Split = tuple[Sequence[Record], Sequence[Record]]
"""Reference records, and test records."""
OURS = "plantclinic"
COMPARISON_PAIRS = 7680
_PARTIAL_INPUTS = {
    "symptoms": SYMPTOMS,
    "symptoms + plant": (*SYMPTOMS, *PLANT),
    "symptoms + environment": (*SYMPTOMS, *ENVIRONMENT),
}


@dataclass(frozen=True)
class _Exam:
    """Test records that have this kind of answer, and the reference records that can give it."""

    answer: Answer
    corpus: Corpus
    reference: list[Record]
    queries: list[Record]

    @property
    def answers(self) -> Answers:
        column = self.corpus.columns[self.answer]
        return column.compress(column != MISSING)

    def ranks(self, rankings: Sequence[Ranking]) -> list[int | None]:
        truths = (
            self.corpus.code(self.answer, self.corpus.answer_keys(q)[self.answer]) for q in self.queries
        )
        return [
            each.index(true) + 1 if true in each else None
            for true, each in zip(truths, rankings, strict=True)
        ]

    def scores(self, rankings: Sequence[Ranking], ours: Sequence[Ranking]) -> MethodScores:
        ranks, overlaps = self.ranks(rankings), list(self._overlaps(rankings))
        both = list(zip(ranks, self.ranks(ours), strict=True))
        p_values = {top: paired_p_value([(_within(a, top), _within(b, top)) for a, b in both]) for top in TOP}
        return MethodScores(
            **dict(ranking_scores(ranks)),
            shares_an_active=share(overlap > 0 for overlap in overlaps) if overlaps else None,
            actives_overlap=float(np.mean(overlaps)) if overlaps else None,
            p_values=None if rankings is ours else p_values,
        )

    def _overlaps(self, rankings: Sequence[Ranking]) -> Iterator[float]:
        actives = {
            int(code): set(each.actives) for code, each in zip(self.answers, self.reference, strict=True)
        }
        for query, ranking in zip(self.queries, rankings, strict=True):
            if self.answer == "prescription" and (true := set(query.actives)):
                given = actives[ranking[0]] if ranking else set()
                yield len(true & given) / len(true | given)


class Evaluator:
    def __init__(self, index: CaseIndex, settings: Settings, progress: Progress) -> None:
        self._standards = index.standards
        self._settings = settings
        self._progress = progress
        self._folder = index.files.folder / "evaluation"
        self._encoder = index.encoders.named(index.encoders.name_in_use())
        # The stock encoder reads whole records here, as in the paper.
        self._rivals = {"stock": CaseEncoder(index.encoders.named("").model, "all")}
        if self._encoder.trained:
            self._rivals["trained"] = self._encoder

    def run(
        self, sets: Mapping[str, Split], encoders: Sequence[str] | None, pairs: int | None
    ) -> CaseEvaluation:
        variants = []
        if encoders is not None:
            require_train_extra()
            variants = comparison_grid(TrainingOptions.preset(pairs=pairs or COMPARISON_PAIRS), encoders)
        return CaseEvaluation(
            encoder=self._encoder.model.identity,
            sets=[scores for name, split in sets.items() for scores in self._set(name, *split)],
            comparison=self._compare(sets["closed"], variants),
            warnings=[note for name, split in sets.items() for note in _leaks(name, *split)],
        )

    def _set(self, name: str, reference: Sequence[Record], test: Sequence[Record]) -> list[SetScores]:
        corpus = Corpus(self._standards, self._encoder.inputs)
        corpus.add((0, record) for record in reference)
        exams = [
            _Exam(
                answer,
                corpus,
                *([r for r in part if corpus.answer_keys(r)[answer]] for part in (reference, test)),
            )
            for answer in ANSWERS
        ]
        if not (exams := [exam for exam in exams if exam.reference and exam.queries]):
            raise InputError(
                f"The {name} set cannot be scored: its test and reference records must both have "
                "prescriptions, or both diagnoses. Import records first, or give a table with --reference."
            )
        vectors = self._stored(self._encoder).vectors(corpus.encoder_texts, self._progress)
        calibration = calibrate(corpus, vectors, self._encoder.unseen_folds, self._progress)
        ranker = Ranker(HeldLikeness(corpus, calibration.terms, [vectors]), calibration, self._encoder)
        return [self._sit(name, exam, ranker) for exam in exams]

    def _sit(self, name: str, exam: _Exam, ranker: Ranker) -> SetScores:
        ours = self._rankings(exam, ranker, tuple(Findings.model_fields))
        methods = {OURS: ours, "TF-IDF vote": tfidf_vote(exam.reference, exam.answers, exam.queries)}
        for kind, rival in self._rivals.items():
            methods[f"nearest record, {kind} encoder"] = nearest_record(
                self._stored(rival), rival.inputs, exam.reference, exam.answers, exam.queries, self._progress
            )
        partial = {given: self._rankings(exam, ranker, fields) for given, fields in _PARTIAL_INPUTS.items()}
        return SetScores(
            name=name,
            answer=exam.answer,
            references=len(exam.reference),
            queries=len(exam.queries),
            methods={method: exam.scores(rankings, ours) for method, rankings in methods.items()},
            inputs={
                given: ranking_scores(exam.ranks(each)) for given, each in (partial | {"all": ours}).items()
            },
            pairs=self._pairs(exam.queries),
        )

    def _rankings(self, exam: _Exam, ranker: Ranker, fields: Sequence[str]) -> list[Ranking]:
        rankings = []
        for done, query in enumerate(exam.queries, start=1):
            poll = ranker.poll(Findings(**{name: getattr(query, name) for name in fields}))
            rankings.append([vote.answer for vote in poll.votes(exam.answer, DEPTH, 1)])
            self._progress("Ranking the test cases", done, len(exam.queries))
        return rankings

    def _pairs(self, queries: Sequence[Record]) -> dict[str, PairScores]:
        scores = {}
        with suppress(InputError):  # Too few records to pair can still be ranked.
            for kind, rival in self._rivals.items():
                scores[kind] = pair_correlation(rival.model, queries, rival.inputs)
        return scores

    def _compare(self, split: Split, variants: Sequence[TrainingOptions]) -> list[EncoderTrial]:
        if not variants:
            return []
        return compare_encoders(*split, variants, self._folder, self._progress, settings=self._settings)

    def _stored(self, encoder: CaseEncoder) -> VectorStore:
        return VectorStore(encoder.model, self._folder)


def _within(rank: int | None, top: int) -> bool:
    return rank is not None and rank <= top


def _leaks(name: str, reference: Sequence[Record], test: Sequence[Record]) -> list[Note]:
    known = {record.id for record in reference}
    count = sum(record.id in known for record in test)
    return [Wording().note("test_in_reference", name=name, count=count)] if count else []
