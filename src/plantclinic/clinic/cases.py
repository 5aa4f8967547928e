"""A clinic's case records: `Clinic.cases`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from plantclinic.clinic.parts import Location, Parts, checked, checked_region
from plantclinic.errors import InputError, NotFoundError
from plantclinic.results.case import DEFAULT_LIMIT, REGION_CODE, Case
from plantclinic.results.encoders import TrainingOptions
from plantclinic.results.evaluation import CaseEvaluation
from plantclinic.results.records import (
    MAX_TEXT,
    Effect,
    Findings,
    QueryTable,
    Record,
    RecordImport,
    RecordSource,
)
from plantclinic.results.similar import CaseTraining, SimilarCases
from plantclinic.store import consultations
from plantclinic.store import records as store

if TYPE_CHECKING:
    from plantclinic.cases.index import View
    from plantclinic.formulary.situation import Situation

MAX_LIMIT = 100
Columns = Mapping[str, str] | Location | None
DateOrder = Literal["dmy", "mdy"] | None


class Cases:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def import_file(
        self,
        file: Location,
        *,
        columns: Columns = None,
        date_order: DateOrder = None,
        encoding: str | None = None,
    ) -> RecordImport:
        """Add a table's new records, and index them. `columns` is a map of headings, or its file."""
        from plantclinic.cases.importing import import_records

        parts, options = self._parts, _table_options(columns, date_order, encoding)
        with parts.case_index.upkeep.taken():
            report = import_records(
                parts.database,
                parts.vocabulary,
                Path(file),
                today=parts.today(),
                progress=parts.progress,
                **options,
            )
            warnings = parts.case_index.after_import(report.imported)
        return report.model_copy(update={"warnings": [*report.warnings, *warnings]})

    def sources(self) -> list[RecordSource]:
        from plantclinic.cases.sources import list_sources

        return list_sources(self._parts.database)

    def remove(self, source_id: int) -> RecordSource:
        """Delete the records that one import added."""
        from plantclinic.cases.sources import remove_source

        with self._parts.case_index.upkeep.taken():
            source = remove_source(self._parts.database, source_id)
            self._parts.case_index.after_change()
        return source

    def export(self, file: Location, *, private: bool = True) -> int:
        """Write every record, and count them. Without `private`, only what a similar case shows."""
        from plantclinic.cases.exporting import export_records

        return export_records(
            self._parts.database, Path(file), private=private, progress=self._parts.progress
        )

    def record(self, record_id: str) -> Record:
        with self._parts.database.reading() as connection:
            found = store.by_id(connection, [record_id.strip().lower()])
        if not found:
            raise NotFoundError(f'No record has the id "{record_id}".')
        return next(iter(found.values()))

    def similar(
        self,
        *,
        problem: str | None = None,
        register: str | None = None,
        limit: int = DEFAULT_LIMIT,
        lang: str = "en",
        **findings: Any,
    ) -> SimilarCases:
        """What was prescribed and diagnosed in cases like this one. `findings` are the fields of `Findings`.

        Actives are checked against `register`, a region code, or else against `region` if that is one.
        """
        from plantclinic.cases.finding import find_similar
        from plantclinic.formulary.shelf import Shelf
        from plantclinic.formulary.standing import Standings
        from plantclinic.wording import Wording

        parts, asked = self._parts, checked(Findings, findings)
        wording = Wording(checked(Case, {"lang": lang}).lang)
        if not 1 <= limit <= MAX_LIMIT:
            raise InputError(f"limit: give a number from 1 to {MAX_LIMIT}.")
        if not (problem or any(str(value or "").strip() for _, value in asked)):
            raise InputError("Describe the case: give its symptoms, or at least its crop.")
        with parts.case_index.view() as view:
            situation = self._situation(asked, problem, register, view)
            shelf = Shelf(view.connection, parts.dialect)
            standings = Standings(shelf, situation, wording, parts.settings.register_max_age_years)
            return find_similar(view, asked, situation.problem, limit, standings, wording)

    def queries(
        self,
        file: Location,
        *,
        columns: Columns = None,
        date_order: DateOrder = None,
        encoding: str | None = None,
    ) -> QueryTable:
        """A table's rows as findings for `similar`, without their answers. A bad row gives its error."""
        from plantclinic.cases.tables import read_queries

        return read_queries(Path(file), **_table_options(columns, date_order, encoding))

    def confirm(
        self,
        consultation_id: str,
        *,
        crop: str | None = None,
        problem: str | None = None,
        option: int | str | None = None,
        prescription: str | None = None,
        outcome: Effect | None = None,
    ) -> Record:
        """Make a consultation a record, or add to the one that it is. `problem` and `crop` correct it."""
        from plantclinic.cases.confirming import Confirmation, confirm

        if outcome not in (None, *get_args(Effect)):
            raise InputError(f"outcome: give one of {', '.join(get_args(Effect))}.")
        if len(prescription or "") > MAX_TEXT:
            raise InputError(f"prescription: give at most {MAX_TEXT:,} characters.")
        parts = self._parts
        consultation = consultations.load(parts.database, consultation_id)
        said = Confirmation(crop, problem, option, (prescription or "").strip(), outcome)
        return confirm(parts.database, parts.casebook.lister, consultation, said)

    def withdraw(self, consultation_id: str) -> None:
        """Take a confirmed consultation out of the records. The consultation itself stays."""
        from plantclinic.cases.confirming import withdraw

        if not withdraw(self._parts.database, consultation_id.strip().lower()):
            raise NotFoundError(f'No confirmed consultation has the id "{consultation_id}".')

    def train(self, preset: str = "laptop", **options: Any) -> CaseTraining:
        """Fine-tune the text encoder on the records. Needs the `train` extra."""
        from plantclinic.cases.tuning import Tuner

        parts = self._parts
        tuner = Tuner(parts.database, parts.case_index, parts.settings, parts.progress)
        return tuner.train(TrainingOptions.preset(preset, **options))

    def evaluate(
        self,
        test: Location,
        *,
        reference: Location | None = None,
        open_test: Location | None = None,
        open_reference: Location | None = None,
        compare: Sequence[str] | None = None,
        pairs: int | None = None,
        columns: Columns = None,
        date_order: DateOrder = None,
        encoding: str | None = None,
    ) -> CaseEvaluation:
        """Score the ranking on a table with known answers, against `reference` or else the clinic's records.

        With `compare`, also train and score each pooling and loss, and the encoders that it lists.
        """
        from plantclinic.cases.tables import read_records
        from plantclinic.evaluation.cases import Evaluator

        if (open_test is None) != (open_reference is None):
            raise InputError("An open set needs both its test table and its reference table.")
        parts, table = self._parts, _table_options(columns, date_order, encoding)

        def read(file: Location | None) -> list[Record]:
            if file is not None:
                return read_records(Path(file), parts.vocabulary, **table)
            with parts.database.reading() as connection:
                return [record for _, record in store.records_changed(connection, 0)]

        sets = {"closed": (read(reference), read(test))}
        if open_test is not None:
            sets["open"] = (read(open_reference), read(open_test))
        return Evaluator(parts.case_index, parts.settings, parts.progress).run(sets, compare, pairs)

    def _situation(
        self, asked: Findings, problem: str | None, register: str | None, view: "View"
    ) -> "Situation":
        from plantclinic.formulary.situation import Situation

        vocabulary = self._parts.vocabulary
        if register is None and REGION_CODE.fullmatch((asked.region or "").strip().upper()):
            register = asked.region
        crop = (
            vocabulary.find_crop(asked.crop) if asked.crop else problem and vocabulary.crop_named_in(problem)
        )
        return Situation(
            today=self._parts.today(),
            region=checked_region(register) if register else None,
            crop=crop or None,
            crop_kind=self._parts.dialect.kind_in(asked.crop or ""),
            problem=view.problem(problem, crop or None, vocabulary) if problem else None,
        )


def _table_options(columns: Columns, date_order: DateOrder, encoding: str | None) -> dict[str, Any]:
    from plantclinic.cases.columns import read_column_map

    mapped = columns if columns is None or isinstance(columns, Mapping) else read_column_map(Path(columns))
    return {"columns": mapped, "date_order": date_order, "encoding": encoding}
