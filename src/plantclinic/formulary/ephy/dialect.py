"""All that depends on how E-Phy words things: its labels, its conditions and its names for pests."""

import re
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Literal

from plantclinic.formulary.coverage import Coverage
from plantclinic.formulary.entries import EntryReader
from plantclinic.formulary.ephy.cells import read_use
from plantclinic.formulary.ephy.lexicon import CropLexicon
from plantclinic.formulary.ephy.phrasebook import phrases_file
from plantclinic.formulary.ephy.product_reader import (
    read_equipment,
    read_hazards,
    read_product_condition,
    read_reentry,
)
from plantclinic.formulary.ephy.text import Text, plain
from plantclinic.formulary.ephy.use_reader import read_use_condition
from plantclinic.formulary.labels import LabelTable
from plantclinic.formulary.records import Condition, Evidence, Rule, Use
from plantclinic.formulary.written.labels import WrittenLabels
from plantclinic.vocabulary import Crop, Problem, Vocabulary, fold
from plantclinic.vocabulary.spelling import key

Relation = Literal["same", "part", "other", "unknown"]
MAX_CONDITION_CHARACTERS = 5000


class Dialect:
    def __init__(self, vocabulary: Vocabulary, labels: LabelTable) -> None:
        self.vocabulary = vocabulary
        self.labels = labels
        self._rules = lru_cache(maxsize=20_000)(self._read)
        self.entries = EntryReader(self.with_rules)

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage(self.labels, WrittenLabels(self.vocabulary))

    def with_rules(self, condition: Condition) -> Condition:
        if condition.text is None:
            return condition
        return condition.model_copy(update={"rules": self._rules(condition.topic, condition.text)})

    def reread(self, evidence: Evidence) -> Use:
        """The use as its stored row gives it."""
        return read_use(evidence.excerpts[0])

    def kind_in(self, crop_as_said: str) -> str | None:
        """Such as "winter", from "winter wheat"."""
        kinds = phrases_file()["kinds"]
        return next(
            (kind for kind, words in kinds.items() if re.search(words["said"], fold(crop_as_said))), None
        )

    def relation(self, target: str, crop: Crop, problem: Problem, stage: int | None) -> Relation:
        """What a pest that a condition names is to the problem at hand."""
        if problem.own:
            return "same" if key(target) == key(problem.name) else "unknown"
        table = phrases_file()["targets"]
        name = re.sub(r" spp?\.?$", "", target)
        if _among(name, [*table["on_ears"], *table["on_leaves"]]) and problem.name == "aphids":
            if stage is None or stage >= table["ear_stage"]:
                return "part"
            return "same" if _among(name, table["on_leaves"]) else "other"
        if _among(name, [word for word, whole in table["whole"].items() if whole == problem.name]):
            return "same"
        found = self.vocabulary.find_problem(name, crop)
        if found and found.name == problem.name:
            narrower = any(key(part) in key(name) for part in found.includes)
            return "part" if narrower and not _among(name, list(found.all_names)) else "same"
        named_crop = self.vocabulary.find_crop(name)
        return "other" if found or named_crop or _among(name, table["others"]) else "unknown"

    def _read(self, topic: str, written: str) -> tuple[Rule, ...]:
        if topic == "hazard":
            return read_hazards(written)
        if re.search("operateur|travailleur", fold(topic)):
            return read_equipment(Text(written, plain(written), {}))
        if len(written) > MAX_CONDITION_CHARACTERS:
            return (Rule(code="unread_length", value=Decimal(MAX_CONDITION_CHARACTERS)),)
        text = self._lexicon.names.prepare(written)
        if topic == "use":
            return read_use_condition(text)
        if "rentree" in fold(topic):
            rules = read_reentry(text)
        else:
            rules = read_product_condition(text) + (read_equipment(text) if "porter un" in text.plain else ())
        return tuple(rule.model_copy(update={"crops": self._lexicon.widen(rule.crops)}) for rule in rules)

    @cached_property
    def _lexicon(self) -> CropLexicon:
        return CropLexicon(self.vocabulary, self.labels)


def _among(name: str, names: list[str]) -> bool:
    return key(name) in map(key, names)
