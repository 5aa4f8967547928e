"""What the sheets say to do about a problem, by kind of measure."""

from collections import defaultdict
from functools import cached_property

from plantclinic.answers.composing.context import Context
from plantclinic.answers.composing.practices import covering, is_an_order, plainness, practices_in
from plantclinic.answers.composing.recipes import occasions
from plantclinic.answers.cues import cue
from plantclinic.answers.drafts import Offer
from plantclinic.answers.lines import Line
from plantclinic.answers.sheets import Sentence
from plantclinic.answers.subjects import Subject
from plantclinic.knowledge.graph.passages import CONTROL_FIELDS, KINDS, OPEN_FIELDS
from plantclinic.knowledge.graph.wordlists import words
from plantclinic.vocabulary.amounts import has_dose
from plantclinic.wording import Wording

_ROOM = {"cultural": 800, "physical": 560, "biological": 330, "chemical": 460}
_MOST = {"cultural": 6, "physical": 4, "biological": 2, "chemical": 3}
_FEW = 3
_SHORT_ADVICE = 14
"""Sentences. A sheet with no more on control is a list of measures, and one with more explains them."""
_NEAR = 3
_ASKED_FOR = 0.5
_FERTILISERS = {("cultural", "feeding"), ("cultural", "soil")}
_APPLIED = {*_FERTILISERS, ("cultural", "mulch"), ("cultural", "varieties"), ("cultural", "rotation")}


class Management:
    def __init__(self, subject: Subject, context: Context, share: float = 1) -> None:
        """`share` is of the usual length."""
        self._subject, self._turn, self._share = subject, context.turn, share
        self._chooser, self._pesticides = context.chooser, context.pesticides

    def kinds(self) -> tuple[str, ...]:
        """Those that were asked for. What is only a guess gets no pesticide."""
        asked = self._chooser.asked
        named = tuple(kind for kind in KINDS if asked.says(kind)) if not asked.says("pesticides") else ()
        if asked.wants_pesticide and self._turn.has_measures:
            named = ("chemical",)
        is_barred = self._subject.is_guess or asked.says("no_chemicals")
        return tuple(kind for kind in named or KINDS if not (is_barred and kind == "chemical"))

    def lines(self, wording: Wording) -> list[Line]:
        lines = []
        for kind in self.kinds():
            # Room that another kind leaves is this one's.
            share = self._share * (1 + 0.25 * sum(not self._by_kind[each] for each in KINDS[:2]))
            ranked = {each: -place for place, each in enumerate(self._ranked(kind))}
            room, most = int(_ROOM[kind] * share), max(1, round(_MOST[kind] * share))
            chosen = self._chooser.best(ranked, room, most, margin=len(ranked))
            items = occasions(self._own_recipes, self._pesticides) if kind == "chemical" else []
            items += [Line(each.text, (each.quote,), "item") for each in chosen]
            lines += [Line(wording.text(f"answer_{kind}"), style="heading"), *items] if items else []
        return lines

    def recipes(self) -> list[Line]:
        """Whole, from the first sheet: those with the pesticide that was asked about, if one was."""
        asked = set(self._pesticides.all_named_in(self._chooser.asked.text))
        found = [
            each
            for each in self._own_recipes * ("chemical" in self.kinds())
            if has_dose(each.text) and (named := set(self._pesticides.all_named_in(each.text)))
            if not asked or asked & named
        ]
        return [Line(each.text, (each.quote,), "item") for each in found[:_FEW]]

    def offers(self) -> list[Offer]:
        """Those of the first sheet that names any, and of the guides."""
        if "chemical" not in self.kinds():
            return []
        subject, holdings = self._subject, self._chooser.holdings
        stated = holdings.graph.facts("subject", subject.nodes, "treated_with")
        sheets = [sheet for sheet in subject.sheets if any(fact.version == sheet.version for fact in stated)]
        used = {
            sheet.version: sheet for sheet in sheets if sheet is sheets[0] or sheet.version in subject.within
        }
        return [
            Offer(fact.object_name, subject.title, used[fact.version].quote((fact.start, fact.end)))
            for fact in stated
            if fact.version in used and not used[fact.version].is_planted((fact.start, fact.end))
        ]

    def _ranked(self, kind: str) -> list[Sentence]:
        """What the question asks about, the sheet's main practices, and then a short sheet's other advice."""
        candidates, chooser = self._by_kind[kind], self._chooser
        if self._subject.sheets[0].document.language == "zh":
            return sorted(candidates, key=lambda each: -self._merit(each))
        asked = [each for each in candidates if chooser.fit(each, self._subject) >= _ASKED_FOR]
        main = [*covering(candidates, kind, self._measures, self._merit)]
        own = [each for each in candidates if each.sheet is self._subject.sheets[0]]
        count = sum(each.sheet is self._subject.sheets[0] for each in self._measures)
        is_short = count <= _SHORT_ADVICE
        rest = [
            each
            for each in own * is_short
            if count <= 2 * _FEW or plainness(each) > 0 or practices_in(each.flat)
        ]
        ranked = [*sorted(asked, key=lambda each: -plainness(each))[:2], *main, *rest]
        return sorted(dict.fromkeys(ranked), key=lambda each: is_short and each not in own)

    def _merit(self, sentence: Sentence) -> float:
        chooser, subject = self._chooser, self._subject
        is_own = sentence.sheet is subject.sheets[0]
        return 2 * chooser.fit(sentence, subject) + chooser.merit(sentence, subject) + 0.5 * is_own

    @cached_property
    def _own_recipes(self) -> list[Sentence]:
        recipes = self._by_kind["recipe"]
        return [each for each in recipes if each.sheet is self._subject.sheets[0] and each.is_sayable]

    @cached_property
    def _measures(self) -> list[Sentence]:
        """A starter profile only stands in where the first sheet says little."""
        sentences, first = self._subject.sentences, self._subject.sheets[0]
        stated = sum(each.field in CONTROL_FIELDS and each.sheet is first for each in sentences)
        return [
            each
            for each in sentences
            if each.field in CONTROL_FIELDS
            or (each.field in OPEN_FIELDS and _is_a_measure(each, stated < _FEW))
            if each.sheet is first or stated < _FEW or not each.sheet.document.is_starter
        ]

    @cached_property
    def _by_kind(self) -> dict[str, list[Sentence]]:
        by_kind, measures = defaultdict(list), self._measures
        chemical = [*map(self._is_chemical, measures)]
        for at, sentence in enumerate(measures):
            is_near = any(chemical[max(0, at - _NEAR) : at])
            by_kind[self._kind(sentence, chemical[at], is_near)].append(sentence)
        return by_kind

    def _is_chemical(self, sentence: Sentence) -> bool:
        """Urea and sulfur are also fertilisers."""
        text, practices = sentence.flat, practices_in(sentence.flat)
        if words("chemical").search(text) or sentence.field == "chemical_control":
            return True
        if not _FERTILISERS.isdisjoint(practices):
            return False
        is_named = self._pesticides.are_named_in(text) and self._pesticides.all_named_in(sentence.text)
        return bool(is_named) or any(kind == "chemical" for kind, _ in practices)

    def _kind(self, sentence: Sentence, is_chemical: bool, is_near_a_pesticide: bool) -> str:
        """A recipe is no kind: its pesticides are listed apart, without their doses and limits."""
        text, stated = sentence.flat, (sentence.field or "").removesuffix("_control")
        kinds = {kind for kind, _ in practices_in(text)}
        if sentence.sheet.document.language == "zh":
            kinds = {kind for kind in ("biological", "physical") if words(kind).search(text)}
            is_chemical = is_chemical and (
                "药" in text or stated == "chemical" or self._is_a_recipe(sentence)
            )
        if is_chemical and self._is_a_recipe(sentence):
            return "recipe"
        if is_chemical:
            return "biological" if "biological" in kinds and cue("sparing").is_in(text) else "chemical"
        is_other = kinds - {"cultural"} or not _APPLIED.isdisjoint(practices_in(text))
        if is_near_a_pesticide and cue("applying").is_in(text) and not is_other:
            return "recipe"
        if stated in KINDS:
            return stated
        return next((kind for kind in ("biological", "physical") if kind in kinds), "cultural")

    def _is_a_recipe(self, sentence: Sentence) -> bool:
        text = sentence.flat
        if sentence.sheet.document.language == "zh" and (
            "%" in text or "波美" in text or self._pesticides.are_named_in(text)
        ):
            return True
        return has_dose(sentence.text) or "%" in text or cue("use_limits").is_in(text)


def _is_a_measure(sentence: Sentence, is_sparse: bool) -> bool:
    """Outside a section on control, an order is one. Where there is hardly such a section, so is advice."""
    text = sentence.flat
    if sentence.text[0].isupper() and is_an_order(sentence):
        return True
    return is_sparse and cue("works").is_in(text) and cue("measures").is_in(text)
