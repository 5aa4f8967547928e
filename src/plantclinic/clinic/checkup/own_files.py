"""The names and profiles that users wrote, and the programs that they optimised."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from plantclinic.clinic.checkup.findings import Finding, guarded
from plantclinic.consultation.second_opinion import LEAST_VALIDATION_ACCURACY
from plantclinic.diagnosis.classifier import PhotoClassifier
from plantclinic.diagnosis.vision.agent import summary
from plantclinic.diagnosis.vision.labels import LabelSource
from plantclinic.diagnosis.vision.shelf import ProgramShelf
from plantclinic.errors import PlantClinicError
from plantclinic.formulary.labels import LabelTable
from plantclinic.knowledge.profiles import Profiles
from plantclinic.settings import Settings
from plantclinic.vocabulary import Vocabulary


def written_files(home: Path) -> Iterator[Finding]:
    yield from guarded("vocabulary", partial(_read, home / "vocabulary", LabelTable.load))
    yield from guarded("profiles", partial(_profiles, home))


def programs(settings: Settings) -> Iterator[Finding]:
    shelf = ProgramShelf(settings.home / "vision")
    files = shelf.files()
    if not files and settings.vlm_model:
        remedy = "Run `plantclinic photos optimise` to measure it, and to improve its prompt."
        yield Finding("optimised", "warning", f"Nothing says how well the model tells your crops. {remedy}")
    for file in files:
        yield from guarded(file.stem, partial(_program, shelf, file, settings))


def _read(folder: Path, load: Callable[[Path], object]) -> Iterator[Finding]:
    load(folder)
    files = sorted(folder.glob("[!.]*"))
    unread = [file.name for file in files if file.suffix.lower() != ".toml"]
    if unread:
        remedy = f"Only files named *.toml are read in {folder}. Rename or move: {', '.join(unread)}."
        yield Finding(folder.name, "warning", remedy)
    else:
        yield Finding(
            folder.name, "ok", f"{len(files)} file(s) of your own." if files else "The shipped ones."
        )


def _profiles(home: Path) -> Iterator[Finding]:
    found = [*_read(home / "profiles", Profiles.load)]
    if lost := _unreachable(home):
        remedy = "Use the vocabulary's English names, or list the problem on that crop in vocabulary/."
        found = [each for each in found if each.status != "ok"]
        found.append(Finding("profiles", "warning", f"No name leads to: {'; '.join(lost)}. {remedy}"))
    yield from found


def _unreachable(home: Path) -> list[str]:
    """A profile is found by standard names, of a problem that the vocabulary has on that crop."""
    try:
        vocabulary = Vocabulary.load(home / "vocabulary")
    except PlantClinicError:  # It has its own line.
        return []

    def is_found(crop_name: str, problem_name: str) -> bool:
        crop = vocabulary.find_crop(crop_name)
        problem = crop and vocabulary.find_problem(problem_name, crop)
        return bool(crop and problem and (crop.name, problem.name) == (crop_name, problem_name))

    pairs = Profiles.load(home / "profiles").pairs()
    return [f"{problem} on {crop}" for crop, problem in pairs if not is_found(crop, problem)]


def _program(shelf: ProgramShelf, file: Path, settings: Settings) -> Iterator[Finding]:
    saved, in_use = shelf.load(file), (settings.vlm_model or "").strip()
    scored = f"{saved.model} was right on {saved.validation} of the validation photos."
    again = "Run `plantclinic photos optimise` again."
    if not in_use:
        yield Finding(saved.crop, "warning", f"{scored} It is not used until PLANTCLINIC_VLM_MODEL is set.")
    elif saved.model != in_use:
        yield Finding(saved.crop, "warning", f"It was made for {saved.model}, not for {in_use}. {again}")
    elif (source := _labels(settings)) and summary(saved, source).outdated:
        yield Finding(saved.crop, "warning", f"The labels or their signs have changed since. {again}")
    elif (saved.validation.value or 0) < LEAST_VALIDATION_ACCURACY:
        weak = f"Under {LEAST_VALIDATION_ACCURACY:.0%}, it diagnoses nothing by itself. Try a larger model."
        yield Finding(saved.crop, "warning", f"{scored} {weak}")
    else:
        yield Finding(saved.crop, "ok", scored)


def _labels(settings: Settings) -> LabelSource | None:
    """None where the user's files are broken, which has its own line."""
    try:
        names = Profiles.load(settings.home / "profiles"), Vocabulary.load(settings.home / "vocabulary")
    except PlantClinicError:
        return None
    return LabelSource(*names, PhotoClassifier(settings).classes)
