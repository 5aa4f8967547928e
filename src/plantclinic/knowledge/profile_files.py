"""The TOML format of problem profiles, as docs/profiles.md describes it."""

from importlib.resources.abc import Traversable
from typing import Annotated, Literal, Self

import rtoml
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from plantclinic.errors import InputError, first_fault
from plantclinic.results.base import Language
from plantclinic.results.measures import MeasureKind, Publication, Verdict

Spray = Literal["can_help", "useless", "seed_only"]


def plain_name(name: str) -> str:
    return " ".join(name.lower().split())


Name = Annotated[str, Field(min_length=1), AfterValidator(plain_name)]
Stage = Annotated[int, Field(ge=0, le=99, strict=True)]


class Table(BaseModel):
    # A misspelt key such as "sprays" would otherwise turn a virus into something to spray.
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


class Text(Table):
    en: str = ""
    zh: str = ""
    fr: str = ""

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.en or self.zh or self.fr):
            raise ValueError("give the text in at least one of en, zh and fr")
        return self

    def only_in(self, language: Language) -> str:
        return {"en": self.en, "zh": self.zh, "fr": self.fr}[language]

    def written_in(self, language: Language) -> str:
        """Advice in another language is better than none."""
        return self.only_in(language) or self.en or self.fr or self.zh


class Advice(Text):
    source: str | None = None
    crops: tuple[Name, ...] = ()

    @model_validator(mode="after")
    def _figures_have_a_source(self) -> Self:
        if self.source is None and any(character.isdigit() for character in self.en + self.zh + self.fr):
            raise ValueError("a text with a figure needs a source")
        return self

    def applies_to(self, crop: str) -> bool:
        return not self.crops or crop in self.crops


class MeasureEntry(Advice):
    kind: MeasureKind

    @model_validator(mode="after")
    def _thresholds_have_a_source(self) -> Self:
        if self.kind == "threshold" and self.source is None:
            raise ValueError("a threshold needs a source")
        return self


class StageEntry(Advice):
    first: Stage
    last: Stage
    verdict: Verdict
    pointless: bool = False

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.first > self.last:
            raise ValueError(f"first ({self.first}) is after last ({self.last})")
        return self


class Block(Table):
    measures: tuple[MeasureEntry, ...] = ()
    stages: tuple[StageEntry, ...] = ()


class About(Table):
    """What a fact sheet would say of the problem, for answers and for diagnosis from symptoms."""

    name: Text | None = None
    description: Text | None = None
    hosts: Text | None = None
    symptoms: Text | None = None
    morphology: Text | None = None
    occurrence: Text | None = None
    conditions: Text | None = None
    distribution: Text | None = None
    sources: tuple[str, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.texts():
            raise ValueError('give at least one text, such as "description" or "symptoms"')
        return self

    def texts(self) -> dict[str, Text]:
        return {field: text for field, text in self if isinstance(text, Text) and field != "name"}


class ProfileEntry(Block):
    crops: tuple[Name, ...] = Field(min_length=1)
    problem: Name
    spray: Spray
    why: Text | None = None
    signs: Text
    about: About | None = None
    include: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _explains_a_refusal(self) -> Self:
        if self.spray != "can_help" and self.why is None:
            raise ValueError(f'spray = "{self.spray}" needs a "why"')
        return self

    @model_validator(mode="after")
    def _narrows_to_its_own_crops(self) -> Self:
        for advice in (*self.measures, *self.stages):
            if strangers := sorted(set(advice.crops) - set(self.crops)):
                raise ValueError(f'"{strangers[0]}" is not one of the crops of this profile')
        return self


class ProfileFile(Table):
    sources: dict[str, Publication] = {}
    shared: dict[str, Block] = {}
    profiles: tuple[ProfileEntry, ...] = ()


def read_profile_file(file: Traversable) -> ProfileFile:
    try:
        # Notepad starts UTF-8 with a byte order mark, which rtoml refuses.
        return ProfileFile.model_validate(rtoml.loads(file.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise InputError(f"{file}: cannot be read ({error.strerror}).") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{file}: not UTF-8. Save it with that encoding.") from error
    except rtoml.TomlParsingError as error:
        raise InputError(f"{file}: not valid TOML. {error}.") from error
    except ValidationError as error:
        raise InputError(f"{file}: {first_fault(error)}.") from error
