"""All that is said of one option, by topic. The terminal, the card, the print and the message show this."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date

from plantclinic.formulary.harvesting import earliest_harvest
from plantclinic.formulary.phrasing import Line, dose_line, timing_lines
from plantclinic.results.options import Amount, Mix, Option, Safety
from plantclinic.wording import Wording

_OF_THE_DOSE = ("dose", "dilution", "spray_volume")
_JOINTS = {"when": " ", "reentry": " ", "bees": " ", "water": " ", "hazards": "; "}


@dataclass(frozen=True)
class Topic:
    name: str
    label: str
    lines: list[Line]

    @property
    def paragraphs(self) -> list[str]:
        texts = [line.text for line in self.lines]
        return [_JOINTS[self.name].join(texts)] if self.name in _JOINTS else texts


def topics_of(option: Option, wording: Wording, sprayed: date | None = None) -> list[Topic]:
    """With `sprayed`, the earliest harvest after a spray on that day is among them."""
    safety, when = option.safety, timing_lines(option, wording)
    restrictions = [note.message for note in option.restrictions]
    shown = [*restrictions, *(line.text for line in when)]
    conditions = [each for each in option.conditions if not any(s.startswith(each) for s in shown)]
    modes = f" ({', '.join(option.modes_of_action)})" if option.modes_of_action else ""
    skipped = [name for name, outcome in option.checks.items() if outcome in ("not_done", "unchecked")]
    dose = Line(dose_line(option, wording), _OF_THE_DOSE, option.dose.as_written if option.dose else "")
    lines = {
        "check_first": _citing(restrictions, "conditions"),
        "actives": _citing([", ".join(option.actives) + modes], "actives", "strength"),
        "dose": [dose],
        "amounts": _amounts(option.mix, wording) if option.mix else [],
        "note": _citing(note.message for note in option.notes),
        "when": when,
        "harvest": _harvest(option, sprayed, wording) if sprayed else [],
        "conditions": _citing(conditions, "conditions"),
        "reentry": _reentry(safety),
        "wear": _citing([_equipment(option, wording)], "protective_equipment"),
        "hazards": _citing(safety.hazards, "hazards"),
        "bees": _citing(safety.bees, "bees"),
        "water": _citing(safety.water, "buffer_water", "water"),
        "not_checked": _citing([", ".join(wording.text(f"show_check_{name}") for name in skipped)]),
    }
    topics = [Topic(name, wording.text(f"show_{name}"), each) for name, each in lines.items() if each]
    return _with_unread_joined(topics, wording.text("none_read"))


def places_of(option: Option) -> list[str]:
    """Where its main figures stand."""
    figures = ("dose", "phi_days") if option.entry else ("product",)
    places = (option.sources[name] for name in figures if name in option.sources)
    return [*dict.fromkeys(f"{place.document}, {place.locator.partition(',')[0]}" for place in places)]


def _citing(texts: Iterable[str], *fields: str) -> list[Line]:
    return [Line(text, fields) for text in texts if text]


def _with_unread_joined(topics: list[Topic], unread: str) -> list[Topic]:
    silent = [topic for topic in topics if topic.paragraphs == [unread]]
    label = ", ".join(topic.label for topic in silent)
    return [
        replace(each, label=label) if each in silent else each for each in topics if each not in silent[1:]
    ]


def _amounts(mix: Mix, wording: Wording) -> list[Line]:
    def said(amount: Amount | None) -> str:
        """In French, the point of "13.875 g" can be taken for a mark of thousands."""
        return str(amount).replace(".", ",") if wording.language == "fr" else str(amount)

    text, lines = wording.text, []
    if total := mix.product_total:
        lines.append(Line(text("show_total", product=said(total)), _OF_THE_DOSE, said(total)))
    if each := mix.product_per_tank:
        per_tank = text("show_per_tank", product=said(each), water=said(mix.water_per_tank))
        lines.append(Line(per_tank, _OF_THE_DOSE, said(each)))
    if mix.tanks:
        last = mix.product_last_tank and text(
            "show_last_tank", product=said(mix.product_last_tank), water=said(mix.water_last_tank)
        )
        lines.append(Line(f"{text('show_tanks', count=mix.tanks)} {last or ''}".strip(), _OF_THE_DOSE))
    return lines


def _harvest(option: Option, sprayed: date, wording: Wording) -> list[Line]:
    day = earliest_harvest(option.phi_days, option.safety.reentry_hours, sprayed)
    if day is None:
        return []
    fields = ("phi_days", "reentry_hours") if (day - sprayed).days != option.phi_days else ("phi_days",)
    return [Line(wording.text("show_harvest_from", day=day, sprayed=sprayed), fields, str(day))]


def _reentry(safety: Safety) -> list[Line]:
    """The time that holds comes first: a hurried reader must not stop at a shorter one."""
    hours, fields = str(safety.reentry_hours), ("reentry_hours", "reentry")
    lines = [Line(text, fields, hours if re.search(rf"\b{hours}\b", text) else "") for text in safety.reentry]
    return sorted(lines, key=lambda line: not line.figure)


def _equipment(option: Option, wording: Wording) -> str:
    items = ", ".join(option.safety.protective_equipment)
    return f"{items} {wording.text('show_wear_note')}" if "protective_equipment" in option.sources else items
