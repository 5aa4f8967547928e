"""Past consultations and records, as the web app searches, shows and counts them."""

from functools import cached_property, partial
from typing import Any

from sqlalchemy import Connection, Row

from plantclinic.cases.labels import Labels
from plantclinic.cases.listing import Lister
from plantclinic.cases.naming import Names
from plantclinic.cases.standards import Standards
from plantclinic.cases.verdicts import Subject, Verdicts
from plantclinic.clinic.parts import Parts, checked_region
from plantclinic.errors import NotFoundError
from plantclinic.formulary.bans.hindsight import Late, warned
from plantclinic.formulary.bans.stored import regions_with_lists
from plantclinic.formulary.phrasing import numbered
from plantclinic.formulary.shelf import Shelf
from plantclinic.remembering import Memory
from plantclinic.results.base import Language
from plantclinic.results.consultation import Consultation
from plantclinic.results.dashboard import Dashboard
from plantclinic.results.history import (
    CheckedRecord,
    ConsultationSearch,
    ListedConsultation,
    Search,
    Selection,
    Verdict,
)
from plantclinic.results.records import Record
from plantclinic.store import history
from plantclinic.store import records as store
from plantclinic.store.changes import latest
from plantclinic.store.tables import record_changes
from plantclinic.wording import Wording

_REMEMBERED = 48


class Casebook:
    """Threads may share it. A list gives each item after its key, which `before` takes to go on."""

    def __init__(self, parts: Parts) -> None:
        self._parts, self._database = parts, parts.database
        self.lister = Lister(parts.database, Standards(parts.vocabulary))
        self._searches, self._tallies = Memory(_REMEMBERED), Memory(_REMEMBERED)

    @property
    def labels(self) -> Labels:
        return self.lister.labels

    def names(self, language: Language) -> Names:
        return Names(self._parts.vocabulary, self.labels.complaints, language)

    def consultations(
        self, search: ConsultationSearch, *, owner: str | None, before: int | None = None, limit: int
    ) -> list[tuple[int, ListedConsultation]]:
        self.catch_up()
        with self._database.reading() as connection:
            rows = history.page_of_consultations(
                connection,
                self.labels.filter(search),
                owner=owner,
                status=search.status,
                confirmed=search.confirmed,
                before=before,
                limit=limit,
            )
        return [(row.sequence, _listed(row)) for row in rows]

    def records(self, search: Search, *, before: int | None = None, limit: int) -> list[tuple[int, Record]]:
        self.lister.catch_up_records()
        asked = self.labels.filter(search), before, limit
        with self._database.reading() as connection:
            key = latest(connection, record_changes), *asked
            return self._searches.of(key, partial(history.page_of_records, connection, *asked))

    def count_records(self, search: Search) -> int:
        self.lister.catch_up_records()
        wanted = self.labels.filter(search)
        with self._database.reading() as connection:
            key = latest(connection, record_changes), wanted
            return self._searches.of(key, partial(history.count_records, connection, wanted))

    def verdict(self, consultation: Consultation) -> Verdict | None:
        with self._database.reading() as connection:
            record = store.by_id(connection, [consultation.id]).get(consultation.id)
        if record is None:
            return None
        diagnosis = consultation.diagnosis
        return _verdict(record, diagnosis.crop, diagnosis.problem) if diagnosis else _verdict(record)

    def with_verdict(self, consultation: Consultation) -> Consultation:
        return warned(consultation, self.corrections(consultation, consultation.case.lang))

    def corrections(self, consultation: Consultation, language: Language) -> list[Late]:
        """A warning, where a plant doctor holds it for another problem."""
        verdict = self.verdict(consultation)
        if not (verdict and verdict.corrected):
            return []
        names = self.names(language)
        note = Wording(language).note(
            "corrected_since" if consultation.diagnosis else "diagnosed_since",
            crop=names.crop(verdict.crop),
            problem=names.problem(verdict.problem, verdict.crop),
        )
        return [Late(note)]

    def option_used(self, consultation: Consultation, record: Record) -> str | None:
        """The product, where a confirmation chose one of the options."""
        given = {
            numbered(option.product, option.registration): option.product for option in consultation.options
        }
        return given.get(record.advice or "")

    def checked(
        self, record_id: str, region: str | None, lang: Language = "en", *, otherwise: str | None = None
    ) -> CheckedRecord:
        """Without a region, for its consultation's if it had one, and else for `otherwise`."""
        from plantclinic.cases.showing import named_in, treatment_of, unread_in

        record_id, standards = record_id.strip().lower(), self.lister.standards
        with self._database.reading() as connection:
            record = store.by_id(connection, [record_id]).get(record_id)
            if record is None or (source := history.source_of(connection, record_id)) is None:
                raise NotFoundError(f'No record has the id "{record_id}".')
            own = record.region if source.consultation_id else None
            region = checked_region(region) if region else own or otherwise
            judge = self._verdicts.judge(connection, self._parts.today(), region, lang)
            subject, standings = Subject(record.crop, *self.labels.problem_of(record)), judge.standings()
            blocked = standings.blocked_in(treatment_of(record))
            names = dict.fromkeys([*named_in(record, standards), *blocked, *unread_in(record, standards)])
            return CheckedRecord(
                record=record,
                problem=subject.problem,
                source=None if source.consultation_id else source.name,
                region=region,
                actives=[judge.of(name, subject) for name in names],
                registers=[register.edition for register in standings.registers],
                warnings=[Wording(lang).note("history_not_advice"), *judge.warnings()],
            )

    def dashboard(
        self, asked: Selection, *, everything: bool = False, region: str | None = None, lang: Language = "en"
    ) -> Dashboard:
        from plantclinic.cases.dashboard.board import Board

        self.catch_up()
        wanted, today = self.labels.filter(asked), self._parts.today()
        with self._database.reading() as connection:
            board = Board(connection, self._tallies, today)
            shown = board.problems(wanted, everything)
            if region is None:
                return shown
            region = checked_region(region)
            judge = self._verdicts.judge(connection, today, region, lang)
            advice = board.advice(wanted, shown, judge, region, self._regions(connection))
        return shown.model_copy(update={"advice": advice})

    def regions(self) -> list[str]:
        """Those with a register or a list of bans."""
        with self._database.reading() as connection:
            return self._regions(connection)

    def _regions(self, connection: Connection) -> list[str]:
        registers = Shelf(connection, self._parts.dialect).registers()
        return sorted({*regions_with_lists(connection), *(each.edition.region for each in registers)})

    def catch_up(self) -> None:
        self.lister.catch_up_records()
        self.lister.catch_up_consultations()

    @cached_property
    def _verdicts(self) -> Verdicts:
        return Verdicts(self._parts.dialect, self._parts.settings.register_max_age_years)


def _listed(row: Row[Any]) -> ListedConsultation:
    record = Record.model_validate(row.fields) if row.fields else None
    verdict = record and _verdict(record, row.diagnosed_crop, row.problem)
    return ListedConsultation.model_validate({**row._mapping, "confirmation": verdict})


def _verdict(record: Record, crop: str | None = None, problem: str | None = None) -> Verdict:
    corrected = (record.crop, record.diagnosis) != (crop, problem)
    return Verdict(crop=record.crop, problem=record.diagnosis, corrected=corrected, outcome=record.outcome)
