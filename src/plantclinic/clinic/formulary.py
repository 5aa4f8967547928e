"""Entries from documents, their review, and what a region lacks."""

from contextlib import suppress

from plantclinic.clinic.entries import decide, entry_of
from plantclinic.clinic.parts import Parts, checked, checked_region
from plantclinic.clinic.uses import list_region, source_warnings
from plantclinic.errors import InputError, UnknownNameError
from plantclinic.formulary import gaps, reviews
from plantclinic.formulary.bans.incomplete import marked
from plantclinic.formulary.bans.notes import of_lists
from plantclinic.formulary.listing import list_uses
from plantclinic.formulary.own_words import own_crop, own_problem
from plantclinic.formulary.restating import Restater
from plantclinic.formulary.shelf import Shelf
from plantclinic.formulary.situation import Situation
from plantclinic.results.base import Note
from plantclinic.results.case import Case
from plantclinic.results.formulary import FormularyBuild, Gaps, Review
from plantclinic.results.options import ListedUse
from plantclinic.vocabulary import Crop, Problem
from plantclinic.wording import Wording


class Formulary:
    """`Clinic.formulary`."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def build(
        self, region: str, *, crop: str, problem: str, shallow: bool = False, lang: str = "en"
    ) -> FormularyBuild:
        """Find entries in the region's documents, and keep them as drafts. `shallow` searches only once."""
        from plantclinic.completion.building import Sources, complete
        from plantclinic.formulary import document_entries
        from plantclinic.models.language_model import language_model

        parts, case = self._parts, _case(region, crop, problem, lang)
        region, wording = checked_region(region), Wording(case.lang)
        host, pest, warnings = self._subject(case, wording)
        warnings += parts.library.catch_up(case.lang)
        sources = Sources(
            searcher=parts.library.searcher,
            database=parts.database,
            vocabulary=parts.vocabulary,
            labels=parts.dialect.coverage.words,
            model=language_model(parts.settings),
            wording=wording,
            progress=parts.progress,
        )
        found = complete(sources, region, host.as_said, pest.as_said, shallow=shallow)
        built = [document_entries.Built(each.written, each.documents) for each in found.entries]
        built_for = host.as_said.name, pest.as_said.name
        with parts.database.writing() as connection:
            shelf = Shelf(connection, parts.dialect)
            stored = (each for each in shelf.sources(region) if each.of_documents)
            earlier = [e for each in stored for e in shelf.entries(each, host, pest) if e.labels == built_for]
            keys = document_entries.keep(connection, region, built_for, built)
            shelf = Shelf(connection, parts.dialect)
            entries = sorted(shelf.by_key(keys), key=lambda entry: entry.id)
            # One search may not have seen what a deeper one went by.
            settled = [] if shallow else [entry.use.product for entry in entries]
            contested = [each.product for each in found.incomplete if each.conflicts]
            lost = document_entries.retire(connection, earlier, keys, [*settled, *contested])
            situation = Situation(today=parts.today(), region=region, crop=host, problem=pest)
            listed = list_uses(entries, situation, shelf, self._restater(wording))
            book = shelf.bans(region)
        warnings += of_lists(book, situation.today, wording)
        warnings += [wording.note("approval_ended", product=e.use.product, entry=e.key) for e in lost]
        return FormularyBuild(
            region=region,
            crop=host.name,
            problem=pest.name,
            entries=listed,
            incomplete=[marked(each, book, situation, wording) for each in found.incomplete],
            searches=found.searches,
            warnings=[*dict.fromkeys([*warnings, *found.warnings])],
        )

    def drafts(
        self, region: str, *, crop: str | None = None, problem: str | None = None, lang: str = "en"
    ) -> list[ListedUse]:
        """What waits for a person: entries from documents, and the doubted rows of registers."""
        return list_region(self._parts, _case(region, crop, problem, lang), only_drafts=True).uses

    def entry(self, entry_id: str, *, lang: str = "en") -> ListedUse:
        """A use by its `entry`, with its quotes."""
        return entry_of(self._parts, entry_id, Wording(checked(Case, {"lang": lang}).lang))

    def approve(self, *entry_ids: str, by: str, note: str | None = None) -> list[Review]:
        """Say that each entry matches its quotes, so that it may be prescribed. All are approved, or none."""
        return decide(self._parts, entry_ids, "approved", by, note)

    def withdraw(self, *entry_ids: str, by: str, note: str | None = None) -> list[Review]:
        """Stop prescribing each entry, or row of a table or PDF, until it is approved again."""
        return decide(self._parts, entry_ids, "withdrawn", by, note)

    def log(self, region: str | None = None) -> list[Review]:
        """Every approval and withdrawal, the oldest first."""
        with self._parts.database.reading() as connection:
            return reviews.log(connection, checked_region(region) if region else None)

    def missing(self, region: str) -> Gaps:
        """Problems that can be diagnosed but not treated, and registers' words that the vocabulary lacks."""
        parts, region, wording = self._parts, checked_region(region), Wording()
        known = sorted({*parts.profiles.pairs(), *parts.classifier.classes()})
        pairs = [pair for pair in known if self._can_be_sprayed(*pair)]
        with parts.shelf() as shelf:
            situation = Situation(today=parts.today(), region=region)
            untreated = [*gaps.untreated(pairs, situation, shelf, self._restater(wording))]
            crops, targets = gaps.unknown_words(region, shelf)
            return Gaps(
                region=region,
                diagnosable=len(pairs),
                untreated=untreated,
                unknown_crops=crops,
                unknown_targets=targets,
                warnings=source_warnings(shelf, situation, wording),
            )

    def _subject(self, case: Case, wording: Wording) -> tuple[Crop, Problem, list[Note]]:
        """Documents may use words that neither the vocabulary nor a register has."""
        try:
            situation = self._parts.situation(case)
        except UnknownNameError as error:
            crop = own_crop(case.crop or "")
            with suppress(UnknownNameError):
                crop = self._parts.situation(case.model_copy(update={"problem": None})).crop or crop
            anywhere = self._parts.vocabulary.find_problem(case.problem or "")
            problem = anywhere or own_problem(case.problem or "", crop)
            return crop, problem, [wording.note("built_by_own_words", cause=str(error))]
        if situation.crop is None or situation.problem is None:
            raise InputError("Give both the crop and the problem.")
        return situation.crop, situation.problem, []

    def _can_be_sprayed(self, crop: str, problem: str) -> bool:
        if profile := self._parts.profiles.find(crop, problem):
            return profile.spray != "useless" and problem != "healthy"
        known = self._parts.vocabulary.find_problem(problem, self._parts.vocabulary.find_crop(crop))
        return not (known and known.kind in ("healthy", "virus", "disorder"))

    def _restater(self, wording: Wording) -> Restater:
        return Restater(self._parts.vocabulary, wording)


def _case(region: str, crop: str | None, problem: str | None, lang: str) -> Case:
    return checked(Case, {"region": region, "crop": crop, "problem": problem, "lang": lang})
