"""Puts one photo to one system."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from plantclinic.diagnosis.head import ClassName
from plantclinic.diagnosis.vision.presets import find_preset
from plantclinic.errors import InputError, ModelError, UnknownNameError
from plantclinic.evaluation.acceptability import advised
from plantclinic.evaluation.comparison.labels import Classes, label
from plantclinic.evaluation.comparison.unaided import unaided_advice
from plantclinic.readers.photos import Photo
from plantclinic.results.base import Note
from plantclinic.results.case import Case
from plantclinic.results.consultation import Consultation
from plantclinic.results.photo_outcomes import FAILED, UNCERTAIN, PhotoSystem, Reply
from plantclinic.results.vision import HEALTHY, OTHER, Program
from plantclinic.vocabulary import Vocabulary

if TYPE_CHECKING:
    from plantclinic.diagnosis.vision.agent import VisionAgent

_FALLBACKS = (
    "model_diagnosis_failed",
    "model_choice_failed",
    "model_chose_no_use",
    "model_wrote_a_figure",
    "model_review_failed",
)

Consult = Callable[[Case, Sequence[Photo], bool], Consultation]
"""The flag keeps every model out of it."""


@dataclass(frozen=True)
class Systems:
    consult: Consult
    vocabulary: Vocabulary
    taught: Collection[ClassName]
    """The classifier's classes."""
    vision: "VisionAgent | None"
    preset: str | None
    case: Case
    """What is said with every photo. With a region, the systems also prescribe."""

    def classes(self, systems: Collection[PhotoSystem], crops: Collection[str]) -> Classes:
        """Those of the preset, or else all that any of the systems can name."""
        names: set[str] = set()
        if self.preset:
            presets = [find_preset(self.preset, crop) for crop in sorted(crops)]
            return Classes({label(each.crop, name) for each in presets for name in (*each.problems, HEALTHY)})
        if self.vision and set(systems) - {"classifier"}:
            names |= {label(crop, each) for crop in crops for each in self.vision.labels(crop)}
        if {"classifier", "whole"} & set(systems):
            names |= {label(*name) for name in self.taught}
        return Classes(names)

    def reply(self, system: PhotoSystem, photo: Photo, crop: str) -> Reply:
        if system == "classifier" or system == "whole":
            return self._consulted(photo, crop, local=system == "classifier")
        try:
            return self._looked(system, photo, crop)
        except ModelError as error:
            return Reply(named=FAILED, failure=Note(code=error.code, message=str(error)))

    def _consulted(self, photo: Photo, crop: str, *, local: bool) -> Reply:
        is_known = self.vocabulary.find_crop(crop) or any(crop == each for each, _ in self.taught)
        result = self.consult(self._case(crop if is_known else None), [photo], local)
        found = result.diagnosis
        first = found or next(iter(result.candidates), None)
        return Reply(
            named=label(found.crop, found.problem) if found else UNCERTAIN,
            guess=label(first.crop, first.problem) if first else None,
            confidence=first.confidence if first else None,
            advice=advised(result.options),
            reason=result.reason,
            failure=next((each for each in result.warnings if each.code in _FALLBACKS), None),
        )

    def _looked(self, program: Program, photo: Photo, crop: str) -> Reply:
        if self.vision is None:
            raise InputError(f"The system {program} needs a vision-language model.")
        if not self.vision.labels(crop, self.preset):
            return Reply()
        opinion = self.vision.look([photo], crop, program=program, preset=self.preset)
        named = label(crop, opinion.label)
        reply = Reply(named=named, guess=named, confidence=opinion.stated_confidence)
        if self.case.region is None or opinion.label in (HEALTHY, OTHER):
            return reply
        case = self._case(crop, opinion.label)
        if program == "bare":
            return reply.model_copy(update={"advice": unaided_advice(self.vision.model, case)})
        try:
            result = self.consult(case, [], True)
        except UnknownNameError:
            return reply.model_copy(update={"reason": "no_suitable_use"})
        return reply.model_copy(update={"advice": advised(result.options), "reason": result.reason})

    def _case(self, crop: str | None, problem: str | None = None) -> Case:
        return self.case.model_copy(update={"crop": crop, "problem": problem})
