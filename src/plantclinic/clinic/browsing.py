"""The formulary a page at a time. Only the page is restated, and it is kept until its grounds change."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal, NamedTuple

from sqlalchemy import Connection, select

from plantclinic.clinic.parts import Parts
from plantclinic.clinic.uses import listed_situation, source_warnings
from plantclinic.errors import NotFoundError
from plantclinic.formulary import ageing, reviews
from plantclinic.formulary.listing import list_uses
from plantclinic.formulary.outline import Stub, kin, named, outline, with_ref
from plantclinic.formulary.records import Register
from plantclinic.formulary.restating import Restater
from plantclinic.formulary.shelf import Shelf
from plantclinic.formulary.situation import Situation
from plantclinic.formulary.stamp import stamp
from plantclinic.remembering import Memory
from plantclinic.results.base import Language, Note
from plantclinic.results.case import Case
from plantclinic.results.options import Edition, ListedUse
from plantclinic.results.registers import RegisterInfo
from plantclinic.store.tables import registers
from plantclinic.wording import Wording

State = Literal["draft", "approved", "withdrawn"]
Age = Literal["recent", "old", "too_old"]


@dataclass(frozen=True)
class Search:
    region: str
    crop: str | None = None
    problem: str | None = None
    name: str | None = None
    review: State | None = None


class Found(NamedTuple):
    ref: str
    use: ListedUse
    age: Age
    id: int


class Listing(NamedTuple):
    found: list[Found]
    total: int
    warnings: list[Note]


class Holding(NamedTuple):
    """What the clinic has for one region."""

    registers: list[tuple[RegisterInfo, Age]]
    from_documents: int
    drafts: int


class _View(NamedTuple):
    connection: Connection
    shelf: Shelf
    today: date
    moment: Hashable


class _Selection(NamedTuple):
    situation: Situation
    wanted: list[Stub]
    covering: list[Stub]
    """All those of the crop and the problem, whatever their name or review."""


class Browser:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._outlines, self._selections, self._pages = Memory(32), Memory(64), Memory(96)

    def holdings(self) -> dict[str, Holding]:
        with self._view() as view:
            return self._pages.of(view.moment, lambda: self._holdings(view))

    def page(self, search: Search, start: int, limit: int, language: Language) -> Listing:
        def restated() -> Listing:
            situation, stubs, _ = self._selection(view, search)
            found = self._restated(view, search, stubs[start : start + limit], language)
            return Listing(found, len(stubs), self._warnings(view, situation, found, language))

        with self._view() as view:
            return self._pages.of((view.moment, search, start, limit, language), restated)

    def one(self, search: Search, ref: str, language: Language) -> Found:
        with self._view() as view:
            if stubs := with_ref(self._selection(view, search).wanted, ref):
                return self._restated(view, search, stubs, language)[0]
        raise NotFoundError("This use is no longer in force. Load the list again.")

    def next_draft(self, region: str, after: str) -> str | None:
        """The id of the one that follows this entry, or else of the first."""
        with self._view() as view:
            stubs = self._selection(view, Search(region)).wanted
            drafts = self._selection(view, Search(region, review="draft")).wanted
        own = next((stub for stub in stubs if stub.key == after), None)
        others = [stub for stub in drafts if stub.key != after]
        later = [stub for stub in others if own and stub > own]
        return next((stub.key for stub in later or others), None)

    @contextmanager
    def _view(self) -> Iterator[_View]:
        today = self._parts.today()
        with self._parts.database.reading() as connection:
            yield _View(connection, Shelf(connection, self._parts.dialect), today, (stamp(connection), today))

    def _outline(self, view: _View, source: Register) -> list[Stub]:
        if source.of_documents:
            return outline(view.connection, source)
        digest = view.connection.scalar(select(registers.c.digest).where(registers.c.id == source.id))
        return self._outlines.of((source.id, digest), lambda: outline(view.connection, source))

    def _selection(self, view: _View, search: Search) -> _Selection:
        return self._selections.of((view.moment, search), lambda: self._select(view, search))

    def _select(self, view: _View, search: Search) -> _Selection:
        if search.name or search.review:
            situation, stubs, covering = self._selection(view, replace(search, name=None, review=None))
            if search.review:
                decisions = reviews.decisions(view.connection)
                stubs = [stub for stub in stubs if stub.review(decisions) == search.review]
            stubs = named(stubs, search.name, self._parts.vocabulary) if search.name else stubs
            return _Selection(situation, stubs, covering)
        case = Case(region=search.region, crop=search.crop, problem=search.problem)
        situation, stubs = listed_situation(self._parts, case), []
        for source in view.shelf.sources(search.region):
            crop = situation.crop
            pairs = {*view.shelf.covering(source, crop, situation.problem)} if crop else None
            stubs += [stub for stub in self._outline(view, source) if pairs is None or stub.labels in pairs]
        stubs.sort()
        return _Selection(situation, stubs, stubs)

    def _restated(
        self, view: _View, search: Search, shown: Sequence[Stub], language: Language
    ) -> list[Found]:
        situation, _, covering = self._selection(view, search)
        judged = kin(shown, covering, across_labels=situation.problem is not None)
        entries = view.shelf.by_id([stub.id for stub in judged])
        restater = Restater(self._parts.vocabulary, Wording(language))
        listed = list_uses([*entries.values()], situation, view.shelf, restater)
        uses = dict(zip(entries, listed, strict=True))
        return [
            Found(stub.ref, uses[stub.id], self.age_of(uses[stub.id].register), stub.id) for stub in shown
        ]

    def _warnings(
        self, view: _View, situation: Situation, found: list[Found], language: Language
    ) -> list[Note]:
        wording, years = Wording(language), self._parts.settings.register_max_age_years
        stale = dict.fromkeys(each.use.register for each in found if each.age == "too_old")
        notes = [ageing.too_old(edition, years, wording) for edition in stale]
        return notes + source_warnings(view.shelf, situation, wording)

    def _holdings(self, view: _View) -> dict[str, Holding]:
        shelf, decisions, holdings = view.shelf, reviews.decisions(view.connection), {}
        for region in dict.fromkeys(source.edition.region for source in shelf.sources()):
            written = [(s, self._outline(view, s)) for s in shelf.sources(region) if s.details.written]
            holding = Holding(
                [(shelf.info(each), self.age_of(each.edition)) for each in shelf.registers(region)],
                sum(len(stubs) for source, stubs in written if source.of_documents),
                sum(stub.review(decisions) == "draft" for _, stubs in written for stub in stubs),
            )
            if holding.registers or holding.from_documents:
                holdings[region] = holding
        return holdings

    def age_of(self, edition: Edition) -> Age:
        today = self._parts.today()
        if ageing.older_than(edition, 12 * self._parts.settings.register_max_age_years, today):
            return "too_old"
        return "old" if ageing.older_than(edition, ageing.WARN_AFTER_MONTHS, today) else "recent"
