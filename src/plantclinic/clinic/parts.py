"""What a clinic's methods share. Each part is built on first use, so that a command pays only for its own."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

from plantclinic.consultation.intake import situation_of
from plantclinic.errors import InputError, first_fault
from plantclinic.formulary.ephy.dialect import Dialect
from plantclinic.formulary.labels import LabelTable
from plantclinic.formulary.own_words import OwnWords
from plantclinic.formulary.shelf import Shelf
from plantclinic.formulary.situation import Situation
from plantclinic.knowledge.profiles import Profiles
from plantclinic.models.language_model import LanguageModel, language_model, vision_model
from plantclinic.progress import Progress
from plantclinic.results.case import Case, region_code
from plantclinic.search.milvus.server import Milvus
from plantclinic.settings import Settings
from plantclinic.store.database import Database
from plantclinic.vocabulary import Vocabulary

if TYPE_CHECKING:
    from plantclinic.cases.index import CaseIndex
    from plantclinic.clinic.browsing import Browser
    from plantclinic.clinic.casebook import Casebook
    from plantclinic.clinic.library import Library
    from plantclinic.clinic.reading_room import ReadingRoom
    from plantclinic.diagnosis.classifier import PhotoClassifier
    from plantclinic.diagnosis.symptoms.matcher import SymptomMatcher
    from plantclinic.diagnosis.vision.agent import VisionAgent

Location = str | os.PathLike[str]
Model = TypeVar("Model", bound=BaseModel)


@dataclass
class Parts:
    settings: Settings
    database: Database
    today: Callable[[], date]
    progress: Progress

    def __post_init__(self) -> None:
        self.milvus = Milvus(self.settings, self.database) if self.settings.milvus_uri else None

    def close(self) -> None:
        if self.milvus:
            self.milvus.close()
        self.database.close()

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.load(self.settings.home / "vocabulary")

    @cached_property
    def dialect(self) -> Dialect:
        return Dialect(self.vocabulary, LabelTable.load(self.settings.home / "vocabulary", self.vocabulary))

    @contextmanager
    def shelf(self) -> Iterator[Shelf]:
        with self.database.reading() as connection:
            yield Shelf(connection, self.dialect)

    def situation(self, case: Case, own_crops: Collection[str] = ()) -> Situation:
        with self.shelf() as shelf:
            words = OwnWords(shelf, case.region) if case.region else None
            return situation_of(case, self.today(), self.dialect, own_crops, words)

    @cached_property
    def browser(self) -> "Browser":
        from plantclinic.clinic.browsing import Browser

        return Browser(self)

    @cached_property
    def profiles(self) -> Profiles:
        return Profiles.load(self.settings.home / "profiles")

    @cached_property
    def classifier(self) -> "PhotoClassifier":
        from plantclinic.diagnosis.classifier import PhotoClassifier

        return PhotoClassifier(self.settings, self.progress)

    @cached_property
    def vision(self) -> "VisionAgent | None":
        """None where no vision-language model is configured."""
        if (model := vision_model(self.settings)) is None:
            return None
        from plantclinic.clinic.vision import vision_agent

        return vision_agent(self, model)

    @cached_property
    def agents_model(self) -> LanguageModel | None:
        """For the prescriber and the critic. The paper's one model serves all of its agents."""
        return language_model(self.settings) or (self.vision.model if self.vision else None)

    @cached_property
    def matcher(self) -> "SymptomMatcher":
        from plantclinic.diagnosis.symptoms.matcher import SymptomMatcher
        from plantclinic.knowledge.descriptions import Descriptions

        sheets = Descriptions(self.database, lambda: self.library.graph)
        return SymptomMatcher(self.vocabulary, self.profiles, sheets)

    @cached_property
    def library(self) -> "Library":
        from plantclinic.clinic.library import Library

        return Library(self)

    @cached_property
    def casebook(self) -> "Casebook":
        from plantclinic.clinic.casebook import Casebook

        return Casebook(self)

    @cached_property
    def reading_room(self) -> "ReadingRoom":
        from plantclinic.clinic.reading_room import ReadingRoom

        return ReadingRoom(self)

    @cached_property
    def case_index(self) -> "CaseIndex":
        from plantclinic.cases.encoders import Encoders
        from plantclinic.cases.index import CaseIndex
        from plantclinic.cases.standards import Standards

        encoders = Encoders(self.settings, self.progress)
        return CaseIndex(self.database, Standards(self.vocabulary), encoders, self.progress, self.milvus)


def checked(model: type[Model], fields: dict[str, Any]) -> Model:
    try:
        return model(**fields)
    except ValidationError as error:
        raise InputError(first_fault(error)) from error


def checked_locations(given: Location | Sequence[Location]) -> Sequence[Location]:
    locations = [given] if isinstance(given, str | os.PathLike) else given
    if not all(map(os.fspath, locations)):
        raise InputError("A path is empty.")
    return locations


def checked_region(text: str) -> str:
    try:
        return region_code(text)
    except ValueError as error:
        raise InputError(f"region: {error}") from error
