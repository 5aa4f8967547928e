"""Consultations, photos, registers and bans."""

import os
from collections.abc import Callable, Sequence
from datetime import date, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

from plantclinic.clinic.answers import Answers
from plantclinic.clinic.bans import BanMethods, consultation_today
from plantclinic.clinic.cases import Cases
from plantclinic.clinic.entities import Entities
from plantclinic.clinic.formulary import Formulary
from plantclinic.clinic.knowledge import Knowledge
from plantclinic.clinic.parts import Location, Parts, checked, checked_region
from plantclinic.clinic.uses import list_region
from plantclinic.consultation.photo_classes import ClassNamer
from plantclinic.errors import RegisterError
from plantclinic.formulary.starter import install_starter
from plantclinic.progress import Progress, silent
from plantclinic.results.answers import Answer
from plantclinic.results.base import Note
from plantclinic.results.case import Case
from plantclinic.results.checkup import Checkup
from plantclinic.results.consultation import Consultation, ConsultationSummary
from plantclinic.results.diagnosis import PhotoTraining
from plantclinic.results.photo_scores import PhotoEvaluation
from plantclinic.results.registers import ImportReport, RegisterInfo, UseList
from plantclinic.results.vision import DEFAULT_BUDGET, PhotoOptimisation, SavedProgram
from plantclinic.settings import Settings
from plantclinic.store import consultations
from plantclinic.store.database import Database

if TYPE_CHECKING:
    from plantclinic.clinic.library import Library


def local_today() -> date:
    return datetime.now().astimezone().date()


class Clinic(BanMethods):
    """A clinic over one home folder. Close it when done, or use it in a `with` block."""

    def __init__(
        self,
        home: Location | None = None,
        *,
        today: Callable[[], date] = local_today,
        progress: Progress = silent,
    ) -> None:
        settings = checked(Settings, {"home": Path(home)} if home else {})
        self._parts = Parts(settings, Database(settings.home, settings.database_url), today, progress)
        self.cases = Cases(self._parts)
        self.knowledge = Knowledge(self._parts)
        self.formulary = Formulary(self._parts)
        self.entities = Entities(self._parts)
        self.answers = Answers(self._parts, partial(self.consult, local=True))
        install_starter(self._parts.database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._parts.close()

    @property
    def _library(self) -> "Library":
        return self._parts.library

    def consult(
        self,
        photos: Location | bytes | Sequence[Location | bytes] = (),
        *,
        continues: str | None = None,
        owner: str = "local",
        local: bool = False,
        **details: Any,
    ) -> Consultation:
        """Diagnose one case, prescribe for it, and store the result. `details` are the fields of `Case`.

        With `continues`, the id of a consultation, `symptoms` is the reply to its questions, the other
        details are added to its case, and the result takes its place. With `local`, no model is asked.
        """
        from plantclinic.clinic.consulting import check_given, consult, for_storing
        from plantclinic.consultation.opening import continued, opened
        from plantclinic.readers.photos import read_photo

        given = [photos] if isinstance(photos, str | os.PathLike | bytes) else photos
        case = checked(Case, details)
        check_given(case, len(given), is_new=continues is None)
        if continues is None:
            opening = opened(case, self._parts.vocabulary)
        else:
            earlier = consultations.load(self._parts.database, continues, owner)
            opening = continued(earlier, case, self._parts.vocabulary, bool(given))
        read = [read_photo(each if isinstance(each, bytes) else Path(each)) for each in given]
        consultation = consult(self._parts, opening, read, owner=owner, local=local)
        consultations.save(self._parts.database, for_storing(consultation))
        return self._parts.casebook.with_verdict(consultation) if continues else consultation

    def ask(self, question: str, **options: Any) -> Answer:
        """A cited answer. It is `answers.ask`."""
        return self.answers.ask(question, **options)

    def consultation(self, consultation_id: str) -> Consultation:
        """A stored consultation, as it was shown, with a warning for what has been banned since."""
        return consultation_today(consultations.load(self._parts.database, consultation_id), self._parts)

    def consultations(self, *, owner: str | None = None, limit: int = 20) -> list[ConsultationSummary]:
        """The latest first."""
        return consultations.latest(self._parts.database, owner, limit)

    def train_photos(self, folder: Location, *, crop: str | None = None) -> PhotoTraining:
        """Add the crops and problems of a folder of photos to those that the clinic can tell."""
        namer = ClassNamer(self._parts.vocabulary)
        training = self._parts.classifier.train(Path(folder), crop, namer.name)
        return training.model_copy(update={"warnings": [*training.warnings, *namer.notes.values()]})

    def photo_classes(self) -> list[tuple[str, str]]:
        """Each (crop, problem) that a photo can be diagnosed as."""
        return self._parts.classifier.classes()

    def optimise_photos(
        self,
        folder: Location,
        *,
        crop: str | None = None,
        validation: Location | None = None,
        preset: str | None = None,
        budget: int = DEFAULT_BUDGET,
        seed: int = 0,
    ) -> PhotoOptimisation:
        """Choose the vision-language model's prompt for one crop, in at most `budget` requests."""
        from plantclinic.clinic.optimising import optimise_photos

        held_out = None if validation is None else Path(validation)
        return optimise_photos(self._parts, Path(folder), crop, held_out, preset, budget, seed)

    def photo_programs(self) -> list[SavedProgram]:
        """What `optimise_photos` has saved, for each crop."""
        from plantclinic.clinic.vision import saved_programs

        return saved_programs(self._parts)

    def remove_photo_program(self, crop: str) -> None:
        from plantclinic.clinic.vision import remove_program

        remove_program(self._parts, crop)

    def evaluate_photos(self, folder: Location | None = None, **options: Any) -> PhotoEvaluation:
        """Score and compare systems on labelled photos. The options are those of `evaluate photos`."""
        from plantclinic.clinic.photo_evaluation import evaluate_photos

        return evaluate_photos(self._parts, folder, **options)

    def evaluate_prescriptions(self, folder: Location | None = None, **options: Any) -> PhotoEvaluation:
        """The same, through to the prescription. With `ratings`, an earlier run is scored by its raters."""
        from plantclinic.clinic.photo_evaluation import evaluate_prescriptions

        return evaluate_prescriptions(self._parts, folder, **options)

    def import_register(
        self,
        file: Location,
        *,
        region: str,
        source: str | None = None,
        as_of: date | None = None,
        columns: Location | None = None,
    ) -> ImportReport:
        """Put an E-Phy export, a table or a PDF in force, in place of the earlier edition of its source."""
        from plantclinic.formulary.importing import Importer

        reader = Importer(self._parts.database, self._parts.today(), self._parts.progress)
        return reader.run(
            Path(file), checked_region(region), source, as_of, Path(columns) if columns else None
        )

    def update_register(self, region: str) -> ImportReport:
        """Download the region's current export, and import it."""
        from plantclinic.formulary.ephy import importer
        from plantclinic.formulary.ephy.download import download_export

        if checked_region(region) != importer.REGION:
            raise RegisterError(f"Only the register of {importer.REGION} can be downloaded.")
        with TemporaryDirectory() as folder:
            export = download_export(self._parts.settings.ephy_url, Path(folder), self._parts.progress)
            return self.import_register(export, region=region)

    def index(self, *names: str, rebuild: bool = False, with_model: bool = False) -> list[Note]:
        """Finish "cases", "knowledge" or "graph", or else all, or make them anew. The result is warnings.

        With `with_model`, the language model then reads the documents that it has not read for the graph.
        """
        from plantclinic.clinic.indexing import index

        return index(self._parts, names, rebuild=rebuild, with_model=with_model)

    def doctor(self) -> Checkup:
        """Check the store, registers, models and endpoints. A fault is reported, not raised."""
        from plantclinic.clinic.checkup.running import checkup

        return checkup(self._parts.settings, self._parts.today(), self._parts.progress)

    def registers(self) -> list[RegisterInfo]:
        with self._parts.shelf() as shelf:
            return [shelf.info(register) for register in shelf.registers()]

    def uses(
        self, region: str, *, crop: str | None = None, problem: str | None = None, lang: str = "en"
    ) -> UseList:
        """What the region's sources hold, drafts too. This is not a prescription: no case is checked."""
        case = checked(Case, {"region": region, "crop": crop, "problem": problem, "lang": lang})
        return list_region(self._parts, case)
