"""The vision-language model's part of a clinic."""

from plantclinic.clinic.parts import Parts
from plantclinic.diagnosis.vision.agent import VisionAgent, summary
from plantclinic.diagnosis.vision.labels import LabelSource
from plantclinic.diagnosis.vision.shelf import ProgramShelf
from plantclinic.errors import NotFoundError
from plantclinic.models.language_model import LanguageModel
from plantclinic.results.vision import SavedProgram
from plantclinic.vocabulary import fold


def vision_agent(parts: Parts, model: LanguageModel) -> VisionAgent:
    return VisionAgent(model, _source(parts), _shelf(parts))


def saved_programs(parts: Parts) -> list[SavedProgram]:
    """With or without a configured model."""
    return [summary(program, _source(parts)) for program in _shelf(parts).all()]


def remove_program(parts: Parts, crop: str) -> None:
    if not _shelf(parts).remove(crop_name(parts, crop)):
        raise NotFoundError(f'No optimised program is saved for "{crop}".')


def crop_name(parts: Parts, name: str) -> str:
    """A crop outside the vocabulary is the user's own, as in `photos train`."""
    crop = parts.vocabulary.find_crop(name)
    return crop.name if crop else fold(name)


def _source(parts: Parts) -> LabelSource:
    return LabelSource(parts.profiles, parts.vocabulary, lambda: parts.classifier.classes())


def _shelf(parts: Parts) -> ProgramShelf:
    return ProgramShelf(parts.settings.home / "vision")
