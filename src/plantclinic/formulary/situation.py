"""A case with its names and quantities resolved, and the rules of a use that bear on it."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Literal

from plantclinic.formulary.law import Law, law_of
from plantclinic.formulary.mixing import Job
from plantclinic.formulary.records import ANY_CROP, Condition, Entry, Rule
from plantclinic.results.options import Setting, User
from plantclinic.vocabulary import Active, Crop, Problem
from plantclinic.vocabulary.spelling import words

Fit = Literal["yes", "maybe", "no"]
_OPPOSITE_KINDS = ({"winter", "spring"}, {"fresh", "processing"}, {"wine", "table"}, {"common", "durum"})


@dataclass(frozen=True)
class Situation:
    """None always means that the user has not said."""

    today: date
    region: str | None = None
    crop: Crop | None = None
    crop_kind: str | None = None
    crop_placed: bool = True
    """False where the clinic does not know which of a register's groups hold the crop."""
    problem: Problem | None = None
    stage: int | None = None
    harvest: date | None = None
    setting: Setting | None = None
    user: User | None = None
    flowering: bool | None = None
    used: tuple[Active, ...] | None = None
    job: Job = field(default_factory=Job)

    @cached_property
    def scope(self) -> "Situation":
        """Only what decides which of a use's rules hold, and so how its option is worded."""
        return Situation(
            date.min,
            self.region,
            self.crop,
            self.crop_kind,
            self.crop_placed,
            self.problem,
            setting=self.setting,
        )

    @cached_property
    def scope_key(self) -> str:
        """Equality would overlook the narrower name that the user gave."""
        return repr(self.scope)

    @property
    def law(self) -> Law | None:
        return law_of(self.region) if self.region else None

    @property
    def attracts_bees(self) -> bool:
        return not (self.law and self.crop and self.crop.name in self.law.bees.unattractive_crops)

    def kinds_among(self, crops: Collection[str]) -> set[str]:
        """The kinds of this crop that a list names; "" stands for the whole crop."""
        parts = (name.partition("/") for name in crops)
        return {kind for crop, _, kind in parts if self.crop and crop in (self.crop.name, ANY_CROP)}

    def among(self, crops: Collection[str]) -> Fit:
        kinds = self.kinds_among(crops)
        if self.crop is None or not (kinds or self.crop_placed):
            return "maybe"
        if "" in kinds or self.crop_kind in kinds or any(pair <= kinds for pair in _OPPOSITE_KINDS):
            return "yes"
        opposite = any(self.crop_kind in pair and kinds <= pair for pair in _OPPOSITE_KINDS)
        return "maybe" if kinds and not opposite else "no"


@dataclass(frozen=True)
class Term:
    rule: Rule
    condition: Condition
    certain: bool
    """False where it holds only for a kind of crop, or a setting, that the case leaves open."""


@dataclass(frozen=True)
class Terms:
    entry: Entry
    situation: Situation

    @property
    def all(self) -> list[Term]:
        return self._holding[0]

    @cached_property
    def _holding(self) -> tuple[list[Term], dict[str, list[Term]]]:
        """The terms, and the same by their codes."""
        scope = self.situation.scope
        return self.entry.remembered(
            ("terms", self.situation.scope_key), Terms(self.entry, scope)._sorted_out
        )

    def _sorted_out(self) -> tuple[list[Term], dict[str, list[Term]]]:
        found = ((rule, condition) for condition in self.entry.conditions for rule in condition.rules)
        terms = [
            Term(self._for_problem(rule), condition, certain=fit == "yes")
            for rule, condition in found
            if (fit := self._fit(rule)) != "no"
        ]
        by_code: dict[str, list[Term]] = {}
        for term in terms:
            by_code.setdefault(term.rule.code, []).append(term)
        return terms, by_code

    @cached_property
    def setting(self) -> Setting | None:
        """The case's, or else the only one that the use allows."""
        codes = {rule.code for condition in self.entry.conditions for rule in condition.rules}
        if self.situation.setting or not codes & {"only_greenhouse", "only_field"}:
            return self.situation.setting
        return "greenhouse" if "only_greenhouse" in codes else "field"

    @cached_property
    def hazards(self) -> list[str]:
        return sorted({term.rule.names[0] for term in self.of("hazard")})

    def of(self, *codes: str) -> list[Term]:
        return [term for code in codes for term in self._holding[1].get(code, ())]

    def _for_problem(self, rule: Rule) -> Rule:
        """A limit against one target is the limit, where that target is the problem."""
        problem = self.situation.problem
        if rule.code != "target_applications" or problem is None:
            return rule
        names = (words(name) for name in (*problem.all_names, *problem.includes))
        meant = any(name[:1] == words(rule.names[0]) for name in names)
        return rule.model_copy(update={"code": "max_applications"}) if meant else rule

    def _fit(self, rule: Rule) -> Fit:
        crop = self.situation.among(rule.crops) if rule.crops else "yes"
        if rule.setting is None or crop == "no":
            return crop
        return "maybe" if self.setting is None else crop if rule.setting == self.setting else "no"
