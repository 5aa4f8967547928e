"""Formulary entries for one crop and problem, from a clinic's documents: section 2.3 of the wheat paper."""

from dataclasses import dataclass

from plantclinic.completion.evidence import Question
from plantclinic.completion.identity import Identities, Parts
from plantclinic.completion.joining import Candidate, Joined, candidates_in
from plantclinic.completion.queries import (
    first_query,
    languages_among,
    name_query,
    pesticide_query,
    product_query,
    product_words,
    words_of,
)
from plantclinic.completion.reporting import incomplete, joined
from plantclinic.completion.research import WIDTHS, Research
from plantclinic.completion.sources import Sources
from plantclinic.knowledge.graph.text import flat
from plantclinic.results.base import Note
from plantclinic.results.formulary import BuildSearch, Incomplete
from plantclinic.vocabulary import Crop, Problem

__all__ = ["Completed", "Joined", "Sources", "complete"]

ROUNDS = 2


@dataclass(frozen=True)
class Completed:
    entries: list[Joined]
    incomplete: list[Incomplete]
    searches: list[BuildSearch]
    warnings: list[Note]


def complete(sources: Sources, region: str, crop: Crop, problem: Problem, *, shallow: bool) -> Completed:
    """`shallow` stops after the first search, as the paper's BASE does."""
    question = Question(crop, problem, sources.labels, Identities(sources.vocabulary))
    build = _Build(sources, region, question)
    build.search()
    for round_ in range(1, 1 if shallow else ROUNDS + 1):
        build.follow_up(round_)
    found = build.completed()
    if shallow and found.entries:
        found.warnings.append(sources.wording.note("completion_shallow"))
    return found


class _Build:
    def __init__(self, sources: Sources, region: str, question: Question) -> None:
        self._sources, self._region = sources, region
        self._crop, self._problem = question.crop, question.problem
        self._research = Research(sources, region, question)
        documents = self._research.documents
        self._languages = languages_among(each.language for each in documents) if documents else []
        self._asked: set[Parts] = set()

    def search(self) -> None:
        for language in self._languages:
            self._research.first_search(first_query(self._crop, self._problem, language))

    def follow_up(self, round_: int) -> None:
        """A complete candidate is looked up too, as a document that is not yet read may disagree."""
        for language in self._languages if round_ == 1 else ():
            query = pesticide_query(self._crop, self._problem, language)
            self._research.follow_up(
                round_, query, words_of(self._problem), lambda each: bool(each.target_fit), may_widen=True
            )
            self._research.look_up(round_, query, words_of(self._problem), words_of(self._crop))
        new = {
            each.named.identity.name: each
            for each in self._candidates()
            if each.named.identity.name not in self._asked
        }
        for done, candidate in enumerate(new.values(), 1):
            self._look_up(round_, candidate)
            self._sources.progress("Completing entries", done, len(new))
        self._asked.update(new)

    def completed(self) -> Completed:
        sources, candidates = self._sources, self._candidates()
        entries = [joined(each) for each in candidates if each.is_complete]
        lacking = [
            incomplete(each, sources.vocabulary, sources.wording)
            for each in candidates
            if not each.is_complete
        ]
        distinct = list({_gist(each): each for each in lacking}.values())
        return Completed(
            entries,
            distinct,
            self._research.searches,
            [*self._warnings(candidates), *self._research.warnings()],
        )

    def _candidates(self) -> list[Candidate]:
        research = self._research
        return [
            each
            for region in (self._region, None)
            for each in candidates_in(research.evidence(region), research.identities(region))
        ]

    def _look_up(self, round_: int, candidate: Candidate) -> None:
        named, vocabulary = candidate.named, self._sources.vocabulary
        open_fields = [name for name in ("dose", "phi") if name in (*candidate.missing, *candidate.conflicts)]
        words = product_words(named, vocabulary)
        crops = [*words_of(self._crop), flat(named.written.text("crop"))]
        # Any crop's document may show that a brand comes in another strength.
        needed = [words] if named.identity.name.words else [words, crops]
        name = name_query(named, vocabulary)
        may_be_more = not name or self._research.look_up(round_, name, *needed)
        for language in self._languages:
            query = product_query(named, self._crop, open_fields or ("dose", "phi"), language, vocabulary)
            self._research.follow_up(
                round_, query, words, lambda each: each.identity.name == named.identity.name, may_be_more
            )

    def _warnings(self, candidates: list[Candidate]) -> list[Note]:
        wording, warnings = self._sources.wording, []
        names = {each.named.identity.name for each in candidates}
        unplaced = {
            each.claim.document.title for each in self._research.evidence(None) if each.identity.name in names
        }
        if unplaced:
            shown = "; ".join(sorted(unplaced)[:3]) + "; …" * (len(unplaced) > 3)
            warnings.append(wording.note("completion_no_region", documents=shown, region=self._region))
        if not any(each.region == self._region for each in self._research.documents):
            warnings.append(wording.note("completion_no_documents", region=self._region))
        elif not candidates:
            warnings.append(wording.note("completion_nothing_found", region=self._region))
        if self._research.is_cut_short:
            warnings.append(wording.note("completion_cut_short", most=WIDTHS[-1]))
        return warnings


def _gist(lacking: Incomplete) -> str:
    """One sentence may give a product twice."""
    return lacking.model_dump_json(exclude={"sources": {"product", "crop", "target"}})
