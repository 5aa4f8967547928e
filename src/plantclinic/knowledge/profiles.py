"""What to do about a problem before any pesticide, and when a spray is useless, too early or too late."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from itertools import pairwise
from pathlib import Path
from typing import Self, get_args

from plantclinic.errors import InputError
from plantclinic.knowledge.profile_files import (
    Advice,
    Block,
    MeasureEntry,
    ProfileEntry,
    ProfileFile,
    Spray,
    StageEntry,
    plain_name,
    read_profile_file,
)
from plantclinic.results.base import Language
from plantclinic.results.measures import Measure, MeasureKind, Publication, StageAdvice

ANY_CROP = "*"
GENERAL_BLOCK = "general"
KIND_ORDER: tuple[MeasureKind, ...] = get_args(MeasureKind)
_FIRST_SENTENCE = re.compile(r"\.\s|。")

Sources = Mapping[str, Publication]
Folder = Mapping[str, ProfileFile]


@dataclass(frozen=True, repr=False)
class Profile:
    """One problem on one crop."""

    _entry: ProfileEntry
    _measures: tuple[MeasureEntry, ...]
    _stages: tuple[StageEntry, ...]
    _sources: Sources

    @property
    def spray(self) -> Spray:
        return self._entry.spray

    @property
    def has_stage_advice(self) -> bool:
        return bool(self._stages)

    def signs(self, language: Language) -> str:
        """What confirms the diagnosis, and what looks like it."""
        return self._entry.signs.written_in(language)

    def appearance(self) -> list[str]:
        """In each language that has it, how the problem looks. `signs` goes on to the look-alikes."""
        about = self._entry.about
        told = [text for text in (about.symptoms, about.morphology) if text] if about else []
        texts = (
            [_FIRST_SENTENCE.split(self._entry.signs.only_in(language))[0]]
            + [text.only_in(language) for text in told]
            for language in get_args(Language)
        )
        return [joined for each in texts if (joined := "\n".join(each).strip())]

    def why(self, language: Language) -> str | None:
        """Why no spray helps; None where one can."""
        if self.spray == "can_help" or self._entry.why is None:
            return None
        return self._entry.why.written_in(language)

    def measures(self, language: Language) -> list[Measure]:
        return _worded(self._measures, self._sources, language)

    def stage_advice(self, stage: int, language: Language) -> StageAdvice | None:
        """None when nothing speaks against a spray at this BBCH stage."""
        for entry in self._stages:
            if entry.first <= stage <= entry.last:
                return StageAdvice(
                    verdict=entry.verdict,
                    pointless=entry.pointless,
                    text=entry.written_in(language),
                    source=_citation(entry, self._sources),
                )
        return None


@dataclass(frozen=True)
class Written:
    """A profile as its file has it, less the crops that a later folder took over."""

    entry: ProfileEntry
    crops: tuple[str, ...]
    measures: tuple[MeasureEntry, ...]
    sources: Sources


class Profiles:
    def __init__(self, *folders: Folder) -> None:
        """A later folder's sources, shared blocks and profiles replace an earlier one's."""
        contents = [content for folder in folders for content in folder.values()]
        self._sources = {name: source for content in contents for name, source in content.sources.items()}
        self._shared = {name: block for content in contents for name, block in content.shared.items()}
        self._profiles: dict[tuple[str, str], Profile] = {}
        for folder in folders:
            _refuse_repeats(folder)
            for path, content in folder.items():
                self._check_references(path, content)
                for entry in content.profiles:
                    for crop in entry.crops:
                        self._profiles[crop, entry.problem] = self._assemble(path, entry, crop)

    @classmethod
    def load(cls, user_folder: Path | None = None) -> Self:
        """The shipped profiles, and the TOML files of `user_folder` if it exists."""
        if user_folder is None or not user_folder.exists():
            return cls(shipped_folder())
        return cls(shipped_folder(), _read_folder(user_folder))

    def find(self, crop: str, problem: str) -> Profile | None:
        """By canonical names. A profile for the crop wins over one for any crop."""
        crop, problem = plain_name(crop), plain_name(problem)
        return self._profiles.get((crop, problem)) or self._profiles.get((ANY_CROP, problem))

    def general_measures(self, language: Language) -> list[Measure]:
        """For a problem that has no profile."""
        return _worded(self._shared[GENERAL_BLOCK].measures, self._sources, language)

    def pairs(self) -> list[tuple[str, str]]:
        """Each (crop, problem) with a profile. Those for any crop, such as "healthy", are left out."""
        return sorted(pair for pair in self._profiles if pair[0] != ANY_CROP)

    def problems_of(self, crop: str) -> set[str]:
        return {problem for own, problem in self._profiles if own == crop}

    def as_written(self) -> list[Written]:
        crops: dict[ProfileEntry, list[str]] = defaultdict(list)
        for (crop, _), profile in self._profiles.items():
            crops[profile._entry].append(crop)
        return [self._written(entry, tuple(kept)) for entry, kept in crops.items()]

    def _written(self, entry: ProfileEntry, crops: tuple[str, ...]) -> Written:
        measures = (measure for block in self._blocks(entry) for measure in block.measures)
        kept = tuple(measure for measure in measures if any(map(measure.applies_to, crops)))
        return Written(entry, crops, kept, self._sources)

    def _blocks(self, entry: ProfileEntry) -> list[Block]:
        return [entry, *(self._shared[name] for name in entry.include)]

    def _check_references(self, path: str, content: ProfileFile) -> None:
        blocks = (*content.shared.values(), *content.profiles)
        cited = [advice.source for block in blocks for advice in (*block.measures, *block.stages)]
        cited += [name for entry in content.profiles if entry.about for name in entry.about.sources]
        for source in cited:
            if source is not None and source not in self._sources:
                raise InputError(f"{path}: no file defines [sources.{source}].")
        for entry in content.profiles:
            for name in entry.include:
                if name not in self._shared:
                    raise InputError(f"{path}: no file defines [shared.{name}].")

    def _assemble(self, path: str, entry: ProfileEntry, crop: str) -> Profile:
        blocks = self._blocks(entry)
        measures = [measure for block in blocks for measure in block.measures if measure.applies_to(crop)]
        stages = [stage for block in blocks for stage in block.stages if stage.applies_to(crop)]
        stages.sort(key=lambda stage: stage.first)
        for earlier, later in pairwise(stages):
            if later.first <= earlier.last:
                raise InputError(
                    f"{path}: {entry.problem} on {crop} has two verdicts for stage {later.first}."
                )
        return Profile(entry, tuple(measures), tuple(stages), self._sources)


@cache
def shipped_folder() -> Folder:
    return _read_folder(files("plantclinic").joinpath("data/profiles"))


def _read_folder(folder: Traversable) -> Folder:
    try:
        found = sorted(folder.iterdir(), key=lambda file: file.name)
    except OSError as error:
        raise InputError(f"{folder}: not a readable folder of profiles ({error.strerror}).") from error
    # Editors and macOS leave hidden twins such as ._wheat.toml beside the real file.
    wanted = [file for file in found if file.name.lower().endswith(".toml") and not file.name.startswith(".")]
    return {str(file): read_profile_file(file) for file in wanted}


def _refuse_repeats(folder: Folder) -> None:
    """Within one folder, the order of file names must not decide which advice is given."""
    seen: dict[str, str] = {}
    for path, content in folder.items():
        for name in (
            *(f"[sources.{name}]" for name in content.sources),
            *(f"[shared.{name}]" for name in content.shared),
            *(f"{entry.problem} on {crop}" for entry in content.profiles for crop in entry.crops),
        ):
            if name in seen:
                raise InputError(f"{path}: {name} is already defined in {seen[name]}.")
            seen[name] = path


def _citation(advice: Advice, sources: Sources) -> Publication | None:
    return None if advice.source is None else sources[advice.source]


def _worded(entries: Iterable[MeasureEntry], sources: Sources, language: Language) -> list[Measure]:
    return [
        Measure(kind=entry.kind, text=entry.written_in(language), source=_citation(entry, sources))
        for entry in sorted(entries, key=lambda entry: KIND_ORDER.index(entry.kind))
    ]
