"""From a draft to the answer: the register, each pesticide's standing, a model's wording, the sources."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from plantclinic.answers.composing.context import Context
from plantclinic.answers.drafts import Draft
from plantclinic.answers.lines import Line
from plantclinic.answers.marking import Marker, Registers
from plantclinic.answers.prescribing import Target, circumstances, option_lines, target_of
from plantclinic.answers.rendering import Numbering
from plantclinic.answers.replies import replies_to
from plantclinic.errors import UnknownNameError
from plantclinic.results.answers import Quote
from plantclinic.results.base import Note
from plantclinic.results.consultation import Consultation
from plantclinic.vocabulary.amounts import has_dose

_OPTIONS = 3
Rewrite = Callable[[Sequence[Line], Callable[[list[Line]], None]], tuple[list[Line] | None, Note | None]]
"""Puts lines in a model's words, and shows them as they come. Where it cannot, it says why."""


@dataclass
class Finisher:
    draft: Draft
    context: Context
    registers: Registers
    owner: str
    is_corrected: bool
    """A name was read as another, so the register is not asked."""

    def fields(self, rewrite: Rewrite | None, show: Callable[[str], None] | None) -> dict[str, Any]:
        """Those of an `Answer`."""
        draft, wording = self._with_register(), self.context.wording
        with self.registers.standings(self._region, self._target, wording) as standings:
            marker = Marker(self.context.pesticides, self.context.holdings.graph, standings, wording)
            lines, closing = self._marked(draft, marker)
            for quote in (*self._nearest, *(quote for line in (*lines, *closing) for quote in line.quotes)):
                marker.check(quote.quote)
            marker.check(self.context.asked.text)
            checked = standings.warnings()
        written, failure = None, None
        if (
            rewrite
            and draft.status == "answered"
            and not draft.is_exact
            and any(line.quotes for line in lines)
        ):
            written, failure = rewrite(lines, lambda sofar: self._show(sofar, marker, closing, show))
        whole = [
            *draft.opening,
            *(written or lines),
            *closing,
            *(Line(note.message) for note in draft.questions),
        ]
        numbering = self._numbering(whole)
        quoted = [quote.quote for quote in (*numbering.sources(), *numbering.citations())]
        named = {
            check.active: check for text in (*quoted, self.context.asked.text) for check in marker.known(text)
        }
        is_chemical = bool(named) or any(map(has_dose, quoted))
        warnings = [*draft.warnings, *filter(None, [failure]), *self._cautions(whole, failure)]
        warnings += [wording.note("answer_quotation"), *checked] if is_chemical else []
        return {
            "status": draft.status,
            "answer": numbering.text(whole, wording),
            "method": "model" if written else "composed",
            "subjects": [each.title for each in draft.subjects] or [name for name, _ in draft.choices],
            "sources": numbering.sources(),
            "citations": numbering.citations(),
            "pesticides": [*named.values()],
            "region": self._region,
            "replies": replies_to(draft, wording),
            "options": self._consultation.options if self._consultation else [],
            "consultation": self._consultation.id if self._consultation else None,
            "questions": [*draft.questions, *(self._consultation.questions if self._consultation else ())],
            "warnings": [
                *dict.fromkeys([*warnings, *(self._consultation.warnings if self._consultation else ())])
            ],
        }

    def _with_register(self) -> Draft:
        """The register may know a problem that no document does."""
        draft, wording = self.draft, self.context.wording
        if self._consultation and draft.status != "answered":
            if self._consultation.options or draft.status == "clarify":
                draft.status, draft.lines, draft.closing, draft.questions = "answered", [], [], []
                draft.awaited, draft.choices = None, []
        elif (
            self._wants_pesticide and draft.status == "answered" and not (self._consultation or draft.awaited)
        ):
            if self._region is None:
                draft.questions.append(wording.note("ask_region"))
                draft.awaited = "region"
            elif self._has_circumstances:
                draft.closing.append(self.context.say("answer_use_consult", region=self._region))
            elif not self.context.asked.named("plant") and self._target.crop is None:
                draft.questions.append(wording.note("ask_crop_for_register"))
                draft.awaited = "plant"
            else:
                draft.closing.append(self.context.say("answer_not_in_register", region=self._region))
        elif self._wants_pesticide and draft.status == "unknown" and not (self._region or draft.awaited):
            draft.questions.append(wording.note("ask_region"))
            draft.awaited = "region"
        return draft

    def _marked(self, draft: Draft, marker: Marker) -> tuple[list[Line], list[Line]]:
        asked, consultation = self.context.asked, self._consultation
        is_diagnosis = draft.status == "clarify" or any(
            each.is_guess and each.is_problem for each in draft.subjects
        )
        own = [offer.written for offer in self.context.pesticides.each_named_in(asked.text)]
        with_pesticides = bool(own) or not is_diagnosis
        lines, recipes = marker.safe(draft.lines, with_pesticides)
        quotations = [] if consultation or is_diagnosis else marker.quotations([*draft.quotations, *recipes])
        offers = [
            *draft.offers,
            *marker.offers_in([*draft.lines, *draft.quotations] if with_pesticides else ()),
        ]
        closing = [*quotations, *marker.standing_lines(offers, dict.fromkeys(own))]
        if asked.wants_dose:
            has_options = consultation and consultation.options
            closing.append(self.context.say("answer_keep_to_the_dose" if has_options else "answer_no_dose"))
        return lines, [
            *closing,
            *(option_lines(consultation, self.context.wording) if consultation else ()),
            *draft.closing,
        ]

    def _show(
        self, sofar: list[Line], marker: Marker, closing: list[Line], show: Callable[[str], None] | None
    ) -> None:
        """A pesticide is not shown before its standing."""
        if show:
            is_chemical = any(marker.known(line.text) for line in sofar)
            lines = [*self.draft.opening, *sofar, *(closing if is_chemical else ())] if sofar else []
            show(self._numbering(lines).text(lines, self.context.wording))

    def _numbering(self, lines: Sequence[Line]) -> Numbering:
        leading = [each.sheets[0].document.id for each in self.draft.subjects]
        return Numbering(lines, leading, self._nearest)

    def _cautions(self, lines: Sequence[Line], of_model: Note | None) -> list[Note]:
        holdings, wording = self.context.holdings, self.context.wording
        quotes = [quote for line in lines if line.style != "entry" for quote in line.quotes]
        languages = {holdings.documents[holdings.versions[quote.document]].language for quote in quotes}
        is_translated = of_model is not None and of_model.code == "model_translated"
        codes = ["answer_other_language"] * (bool(languages - {wording.language, None}) and not is_translated)
        codes += ["answer_from_starter"] * any(quote.starter for line in lines for quote in line.quotes)
        return [*map(wording.note, codes)]

    @property
    def _region(self) -> str | None:
        return self.context.turn.region

    @cached_property
    def _nearest(self) -> list[Quote]:
        return self.context.finder.nearest()

    @cached_property
    def _wants_pesticide(self) -> bool:
        is_known = len(self.draft.subjects) == 1 and not self.draft.subjects[0].is_guess
        return is_known and self.draft.subjects[0].is_problem and self.context.asked.wants_pesticide

    @property
    def _has_circumstances(self) -> bool:
        """Options that ignored "I harvest tomorrow" would pass for ones that allow it."""
        asked, turn = self.context.asked, self.context.turn
        return asked.says("circumstances") and not (asked.says("use") and turn.has_measures)

    @cached_property
    def _target(self) -> Target:
        draft = self.draft
        is_a_list = bool(draft.choices) and draft.status == "answered" and draft.is_exact
        is_unsure = self.context.turn.is_doubted or (not draft.subjects and self.context.asked.describes)
        if self._region is None or self.is_corrected or is_a_list or is_unsure:
            return Target(None, None)
        return target_of(self.context.asked, draft.subjects, self.registers.dialect.vocabulary)

    @cached_property
    def _consultation(self) -> Consultation | None:
        asked, target = self.context.asked, self._target
        crop, problem = target.crop_words, target.problem_words
        is_sought = asked.wants_pesticide or (asked.wants("control") and not asked.says("no_chemicals"))
        if not (crop and problem and is_sought) or self._has_circumstances:
            return None
        case = {"crop": crop, "problem": problem, "region": self._region, "lang": asked.language}
        try:
            return self.registers.consult(**case, **circumstances(asked), limit=_OPTIONS, owner=self.owner)
        except UnknownNameError:
            return None
