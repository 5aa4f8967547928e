"""One option to take home: on one sheet of paper, and as a text for a message."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Self

from rich.cells import cell_len

from plantclinic.errors import InputError, NotFoundError
from plantclinic.formulary.phrasing import option_title, sources_line
from plantclinic.formulary.topics import Topic, places_of, topics_of
from plantclinic.results.base import Note
from plantclinic.results.measures import Measure
from plantclinic.results.options import Option
from plantclinic.web.consult.showing import Showing
from plantclinic.web.messages import text, without_flags
from plantclinic.wording import Wording

_LATEST_SPRAY = timedelta(days=366)
_HOW_TO_SPRAY = ("dose", "amounts", "note", "harvest")
_NOT_IN_A_MESSAGE = ("hazards", "not_checked")
_SAID_OTHERWISE = ("read_the_label",)
_IN_A_MESSAGE = re.compile("spray_|no_spray_|seed_treatment|label_unverified|register_old")
_SIZES = {"roomy": 3350, "close": 4250, "tight": 5500}
"""The most text that fits one page in each size of consult-print.css, in the width of Latin letters."""
_A_LINE_END = 50


@dataclass(frozen=True)
class Prescription:
    shown: Showing
    number: int
    option: Option | None
    sprayed: date

    @classmethod
    def of(cls, shown: Showing, number: int, sprayed: date | None) -> Self:
        options = shown.result.options
        if number > max(len(options), 1):
            raise NotFoundError(f"The consultation has no option {number}.")
        if sprayed and not shown.result.day <= sprayed <= shown.today + _LATEST_SPRAY:
            raise InputError(f"sprayed: give a day from {shown.result.day}, and within a year.")
        return cls(shown, number, options[number - 1] if options else None, sprayed or shown.today)

    @cached_property
    def barred(self) -> list[Note]:
        return self.shown.barred(self.option, self.sprayed) if self.option else self.shown.warnings("doctor")

    @cached_property
    def topics(self) -> list[Topic]:
        """A forbidden product keeps its waits and precautions, for whoever has used it, but not its dose."""
        topics = topics_of(self.option, self._wording, self.sprayed) if self.option else []
        return [each for each in topics if not (self.barred and each.name in _HOW_TO_SPRAY)]

    @cached_property
    def warnings(self) -> list[str]:
        shown = self.shown
        notes = [note for place in ("diagnosis", "questions", "options") for note in shown.warnings(place)]
        return [*self._age, *(note.message for note in notes if note.code not in _SAID_OTHERWISE)]

    @property
    def title(self) -> str:
        return option_title(self.option, self._wording) if self.option else self._text("show_no_options")

    @property
    def job(self) -> str:
        """What the amounts are for."""
        case, is_measured = self.shown.result.case, any(each.name == "amounts" for each in self.topics)
        given = {name: getattr(case, name) for name in ("area", "tank", "water") if is_measured}
        return " · ".join(self._labelled(self._text(f"input_{name}"), it) for name, it in given.items() if it)

    @property
    def source(self) -> str:
        option = self.option
        return "; ".join([sources_line([option], self._wording), *places_of(option)]) if option else ""

    @cached_property
    def measures(self) -> list[Measure]:
        """They alone give way, where the option's own words need the page."""
        measures = self.shown.result.measures
        return measures if self._length(measures) <= _SIZES["tight"] else []

    @property
    def size(self) -> str:
        length = self._length(self.measures)
        return next((name for name, most in _SIZES.items() if length <= most), "tiny")

    @property
    def message(self) -> str:
        shown, result = self.shown, self.shown.result
        lines = [
            *([self._text("consult_example_notice")] if shown.is_example else []),
            *(f"⚠ {note.message}" for note in self.barred),
            f"{shown.headline} ({result.day})",
            *([self._text("consult_confirm_first")] if self.option else []),
            *(note.message for note in result.warnings if _IN_A_MESSAGE.match(note.code)),
            *self._age,
            "",
            self.title,
            *filter(None, [self.job]),
            *(self._labelled(each.label, " ".join(each.paragraphs)) for each in self._briefly()),
            *([] if self.option else [f"- {each.text}" for each in result.measures]),
            "",
            self._text("consult_label_prevails"),
        ]
        return "\n".join(without_flags(line, shown.language) for line in lines)

    def _briefly(self) -> list[Topic]:
        """Of the conditions and water, what has a figure. Restrictions are under "Check first", and stay."""
        topics = [
            replace(each, lines=[line for line in each.lines if re.search(r"\d", line.text)])
            if each.name in ("conditions", "water")
            else each
            for each in self.topics
            if each.name not in _NOT_IN_A_MESSAGE
        ]
        return [each for each in topics if each.lines]

    @property
    def _age(self) -> list[str]:
        day = self.shown.result.day
        return [self._text("consult_checked_on", day=day)] if self.option and day != self.sprayed else []

    def _length(self, measures: list[Measure]) -> int:
        paragraphs = [
            *self.warnings,
            *(each.text for each in measures),
            *(note.message for note in self.barred),
        ]
        paragraphs += [paragraph for topic in self.topics for paragraph in topic.paragraphs]
        return sum(cell_len(each) + _A_LINE_END for each in (self.title, self.job, self.source, *paragraphs))

    def _labelled(self, label: str, words: str) -> str:
        return self._text("consult_labelled", label=label, words=words)

    def _text(self, code: str, **values: object) -> str:
        return text(self.shown.language, code, **values)

    @property
    def _wording(self) -> Wording:
        return Wording(self.shown.language)
