"""One answer, held against what its question expects and against the stored documents."""

from collections.abc import Callable
from typing import Any

from plantclinic.evaluation.answers.matching import Haystack, marks
from plantclinic.evaluation.answers.questions import Question
from plantclinic.results.answer_scores import CitationCheck, QuestionOutcome
from plantclinic.results.answers import Answer, AnswerSource, AnswerStatus, Quote
from plantclinic.results.base import Note

TOP = 5

Excerpt = Callable[[int, int, int], str]
"""A stored document's text between two offsets. It is empty where there is no such document."""


def judge(question: Question, answer: Answer, milliseconds: float, excerpt: Excerpt) -> QuestionOutcome:
    return _outcome(
        question,
        answer.status,
        answer.answer,
        method=answer.method,
        milliseconds=milliseconds,
        sources=[source.title for source in answer.sources],
        citations=_check_citations(answer, excerpt),
        **_retrieval(question, [] if answer.status == "refused" else answer.sources),
    )


def judge_unaided(question: Question, text: str, milliseconds: float) -> QuestionOutcome:
    return _outcome(question, "answered", text, method="model", milliseconds=milliseconds)


def failure(question: Question, error: Note, *, retrieves: bool) -> QuestionOutcome:
    return _outcome(question, None, "", error=error, **(_retrieval(question, []) if retrieves else {}))


def _outcome(question: Question, status: AnswerStatus | None, text: str, **more: Any) -> QuestionOutcome:
    said = Haystack(text)
    missing = [fact[0] for fact in question.facts if not any(spelling in said for spelling in fact)]
    wrong = [term for term in question.wrong if term in said]
    enough = len(question.facts) - len(missing) >= (question.at_least or len(question.facts))
    return QuestionOutcome(
        **question.model_dump(include={"line", "question", "language", "tier", "kind"}),
        off_topic=question.off_topic,
        status=status,
        answer=text,
        right=status == "answered" and enough and not wrong if question.facts else None,
        missing=missing,
        wrong=wrong,
        **more,
    )


def _retrieval(question: Question, sources: list[AnswerSource]) -> dict[str, Any]:
    if not question.sources and not question.entities:
        return {}
    ranks = (rank for rank, source in enumerate(sources[:TOP], 1) if _is_expected(source, question))
    rank = next(ranks, None)
    return {"hit": rank is not None, "rank": rank}


def _is_expected(source: AnswerSource, question: Question) -> bool:
    # A starter profile may have the name of a sheet, and still is not that sheet.
    return not source.starter and (source.url in question.sources or source.title in question.entities)


def _check_citations(answer: Answer, excerpt: Excerpt) -> CitationCheck:
    quotes, marked = [*answer.sources, *answer.citations], marks(answer.answer)
    numbers = {citation.number for citation in answer.citations}
    return CitationCheck(
        quotes=len(quotes),
        misquoted=[quote.number for quote in quotes if not _is_verbatim(quote, excerpt)],
        marks=len(marked),
        unresolved=[number for number in marked if number not in numbers],
    )


def _is_verbatim(quote: Quote, excerpt: Excerpt) -> bool:
    spans_it = quote.start >= 0 and 0 < quote.end - quote.start == len(quote.quote)
    return spans_it and excerpt(quote.document, quote.start, quote.end) == quote.quote
