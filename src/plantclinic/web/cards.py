"""What parts/option.html needs of an option. Its words are those of `formulary/topics.py`."""

import re
from collections.abc import Iterable
from datetime import date
from itertools import groupby
from typing import NamedTuple

from plantclinic.formulary.phrasing import Line, option_facts, sources_line
from plantclinic.formulary.topics import Topic, places_of, topics_of
from plantclinic.results.options import Option, Source
from plantclinic.web.passages import seal_of
from plantclinic.wording import Wording

_KEY_FIGURES = ("dose", "phi", "harvest", "reentry")
_COLUMN = ', column "'
_FOLDED = ("hazards", "bees", "water", "conditions", "not_checked")


class Card(NamedTuple):
    facts: dict[str, str]
    actives: list[Topic]
    check_first: list[Topic]
    key_figures: list[Topic]
    directions: list[Topic]
    precautions: list[Topic]
    register: str
    places: list[str]


def card_of(option: Option, wording: Wording, sprayed: date | None = None) -> Card:
    topics = {topic.name: topic for topic in topics_of(option, wording, sprayed)}
    when = topics["when"]
    topics["phi"] = Topic("phi", wording.text("show_before_harvest"), when.lines[:1])
    topics["when"] = Topic("when", when.label, when.lines[1:])

    def taken(*names: str) -> list[Topic]:
        return [topic for name in names if (topic := topics.pop(name, None)) and topic.lines]

    return Card(
        facts=option_facts(option, wording),
        actives=taken("actives"),
        check_first=taken("check_first"),
        key_figures=taken(*_KEY_FIGURES),
        precautions=taken(*_FOLDED),
        directions=taken(*topics),
        register=sources_line([option], wording),
        places=places_of(option),
    )


def cited(option: Option, fields: Iterable[str]) -> list[Source]:
    return [*dict.fromkeys(option.sources[name] for name in fields if name in option.sources)]


def row_of(option: Option, source: Source) -> dict[str, Source]:
    """By column, the cells of the source's row that the option rests on, if it is a table's."""
    row, is_cell, _ = source.locator.partition(_COLUMN)
    cells = (each for each in option.sources.values() if is_cell and each.document == source.document)
    start = row + _COLUMN
    return {
        each.locator.removeprefix(start).rstrip('"'): each for each in cells if each.locator.startswith(start)
    }


def passage_of(option: Option, source: Source) -> str | None:
    is_stored = option.entry and option.register.kind != "register" and "://" not in source.locator
    return f"/passages/{option.entry}/{seal_of(source.quote)}" if is_stored else None


def around(figure: str, text: str) -> tuple[str, str, str]:
    """Never within another number, or a code such as H324."""
    found = figure and re.search(rf"(?<![0-9A-Za-z.]){re.escape(figure)}(?![0-9])", text)
    return (text[: found.start()], figure, text[found.end() :]) if found else (text, "", "")


def runs(topic: Topic) -> list[list[Line]]:
    """Its lines, together where they rest on the same sources."""
    return [list(lines) for _, lines in groupby(topic.lines, key=lambda line: line.fields)]
