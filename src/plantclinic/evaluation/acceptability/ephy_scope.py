"""The judge's own table of which E-Phy labels cover a crop and a problem."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from plantclinic.evaluation.acceptability.entries import CannotJudgeError
from plantclinic.shipped import shipped_toml
from plantclinic.vocabulary import Crop, Problem, fold


@dataclass(frozen=True)
class Scope:
    crop_labels: frozenset[str]
    target_labels: frozenset[str]
    unsure_labels: frozenset[str]
    """Each is a method and a target."""
    crop_words: str
    problem_words: str
    """Patterns for what a folded condition calls them."""

    def covers(self, label: str, condition: str) -> bool:
        crop, _, target = label_key(label).partition("*")
        if crop not in self.crop_labels:
            return False
        if target == label_key(scope_table()["any_disease"]):
            return re.search(self.problem_words, fold(condition)) is not None
        return target in self.target_labels | self.unsure_labels

    def is_unsure(self, label: str) -> bool:
        return label_key(label).partition("*")[2] in self.unsure_labels


def scope_of(crop: Crop, problem: Problem) -> Scope:
    known = scope_table()["crops"].get(crop.name, {})
    listed = known.get("problems", {}).get(problem.name)
    if listed is None:
        raise CannotJudgeError(f"The judge does not know E-Phy's labels for {crop.name}, {problem.name}.")
    return Scope(
        crop_labels=frozenset(map(label_key, known["labels"])),
        target_labels=_targets(listed["labels"]),
        unsure_labels=_targets(listed.get("unsure", [])),
        crop_words=known["words"],
        problem_words=listed.get("words", "(?!)"),
    )


def _targets(labels: list[str]) -> frozenset[str]:
    return frozenset(label_key(label if "*" in label else f"Trt Part.Aer.*{label}") for label in labels)


@cache
def label_key(label: str) -> str:
    """The export spells one label with and without gaps, brackets and a footnote's "(1)"."""
    return re.sub(r"\(1\)|[^\w*]", "", fold(label))


@cache
def scope_table() -> dict[str, Any]:
    return shipped_toml("evaluation/ephy-scope.toml")
