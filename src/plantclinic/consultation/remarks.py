"""A model's own words, as far as a grower may be shown them.

They may describe and compare. They never say what to apply, how much, when or how safely.
"""

import re
from collections.abc import Iterable
from functools import cached_property

from plantclinic.knowledge.graph.pesticides import Pesticides
from plantclinic.knowledge.graph.text import flat
from plantclinic.knowledge.reserved import has_address, names_a_pesticide, reserved_words
from plantclinic.models.replies import one_line
from plantclinic.results.options import Option
from plantclinic.results.vision import ModelOpinion
from plantclinic.vocabulary import Vocabulary, fold
from plantclinic.vocabulary.amounts import NUMBER_WORD, has_dose

LONGEST = 600
_MOST_FEATURES = 8
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")
_MODE_OF_ACTION = re.compile(
    r"(?<![a-z])(?:(?:frac|irac|hrac)(?: group)?|groupe?s?|modes? (?:of |d.)action) ?"
    r"[a-z]{0,2} ?\d{1,2}[a-z]?(?![a-z\d])"
    # A further code must be seen to count nothing: "FRAC 3, 2 sprays".
    r"(?: ?(?:[,+/&、和与]|and|et) ?[a-z]?\d{1,2}(?= ?(?:$|[^\w\s%]|and|et\b|activ|fungic|mode|[和与组类])))*"
    r"|第 ?\d{1,2} ?[组类]"
)
_HAZARD_CODE = re.compile(r"(?<![a-z])(?:eu)?h[234]\d\d[a-z]{0,2}(?![a-z\d])")
# "One", "un" and 一 count only before a unit, as they are articles too.
_FIGURE = re.compile(rf"\d|[½¼¾]|\b(?!(?:one|une?)\b)(?:zero|{NUMBER_WORD})\b")
_TIME_OR_RATE = re.compile(
    rf"(?:\d|\b(?:{NUMBER_WORD})\b)[ -]?(?:day|week|month|hour|time|jour|semaine|heure|fois)s?\b"
    r"|[\d零〇一二两三四五六七八九十百千半] ?个?(?:[天日周月次遍倍成]|小时|星期)"
    r"|(?:/|\bp[ae]r )(?:ha|hl|mu|acre|亩)\b"
)
_SURENESS = re.compile(r"confiden|confian|\bsure?\b|certain|probab|likel|chance|置信|把握|概率|可能性")
_SHARE = re.compile(r"%|percent|0[.,]\d|\d/10")
# Capitals are how a trade name shows where no list has it.
_CAPITALISED = re.compile(r"(?:(?<=[^\s.!?。！？])\s*|(?=[A-Z]{3}))(?<![A-Za-z])([A-Z][A-Za-z]{2,})")
_ABBREVIATIONS = frozenset(["frac", "irac", "hrac", "group", "bbch", "sdhi", "dmi", "qoi", "moa", "fhb"])


class Remarks:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def of_photos(self, opinion: ModelOpinion) -> ModelOpinion:
        features = filter(None, map(self._describing, opinion.features[:_MOST_FEATURES]))
        kept = {"features": [*features], "rationale": self._describing(opinion.rationale)}
        return opinion.model_copy(update=kept)

    def gives_a_figure(self, text: str, option: Option | None) -> bool:
        """The codes of modes of action and of hazards are names, which the model was given."""
        rest = self._apart_from(text, option)
        counted = reserved_words("counts", "measures").search(flat(rest))
        return _has_amount(text) or bool(counted or _FIGURE.search(rest))

    def on_option(self, text: str, option: Option | None) -> str:
        """Whole or not at all, since one sentence can turn another round. It may name only this option."""
        text = one_line(text)
        if len(text) > LONGEST or self.gives_a_figure(text, option):
            return ""
        rest = self._apart_from(text, option)
        lists = "directions", "timing", "harming", "assurances", "chemicals"
        is_reserved = reserved_words(*lists).search(flat(rest))
        return "" if is_reserved or self._points_elsewhere(text, option) else text

    def _describing(self, text: str) -> str:
        sentences = filter(None, _SENTENCE_END.split(one_line(text[: 4 * LONGEST])))
        kept = " ".join(each for each in sentences if self._only_describes(each))
        return kept if len(kept) <= LONGEST else f"{kept[:LONGEST]}…"

    def _only_describes(self, sentence: str) -> bool:
        plain = flat(sentence)
        for harmless in reserved_words("describing").finditer(plain):
            plain = plain.replace(harmless[0], " ")
        lists = "applying", "advising", "harming", "measures", "assurances", "chemicals"
        advises = reserved_words(*lists).search(plain) or _has_amount(sentence)
        states_confidence = _SURENESS.search(plain) and _SHARE.search(plain)
        return not (advises or states_confidence or self._points_elsewhere(sentence, None))

    def _points_elsewhere(self, text: str, option: Option | None) -> bool:
        rest = _without(text, self._names_of(option))
        is_unknown = any(fold(name) not in self._known_words for name in _CAPITALISED.findall(rest))
        return is_unknown or has_address(text) or names_a_pesticide(rest, self._pesticides)

    def _apart_from(self, text: str, option: Option | None) -> str:
        rest = fold(_without(one_line(text), self._names_of(option)))
        return _HAZARD_CODE.sub(" it ", _MODE_OF_ACTION.sub(" it ", rest))

    def _names_of(self, option: Option | None) -> list[str]:
        if option is None:
            return []
        actives = filter(None, map(self._vocabulary.find_active, option.actives))
        return [option.product, *option.actives, *(name for each in actives for name in each.all_names)]

    @cached_property
    def _pesticides(self) -> Pesticides:
        return Pesticides(self._vocabulary)

    @cached_property
    def _known_words(self) -> frozenset[str]:
        """Those of the names of crops and problems, such as Puccinia."""
        crops = self._vocabulary.crops()
        problems = {each for crop in crops for each in self._vocabulary.problems_of(crop)}
        names = (name for term in (*crops, *problems) for name in term.all_names)
        return _ABBREVIATIONS.union(*(re.findall("[a-z]+", fold(name)) for name in names))


def _has_amount(text: str) -> bool:
    return has_dose(text) or bool(_TIME_OR_RATE.search(fold(text)))


def _without(text: str, names: Iterable[str]) -> str:
    for name in sorted(names, key=len, reverse=True):
        text = re.sub(rf"(?<![a-z\d]){re.escape(name)}(?![a-z\d])", " it ", text, flags=re.IGNORECASE)
    return text
