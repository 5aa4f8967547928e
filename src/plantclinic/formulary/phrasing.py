"""What must be said wherever an option is."""

from collections.abc import Sequence
from typing import NamedTuple

from plantclinic.results.options import Option
from plantclinic.wording import Wording


class Line(NamedTuple):
    text: str
    fields: tuple[str, ...] = ()
    """The keys of `Option.sources` that it may rest on."""
    figure: str = ""
    """The part of the text to stress."""


def option_title(option: Option, wording: Wording) -> str:
    facts = option_facts(option, wording)
    return f"{option.product} ({', '.join(facts.values())})" if facts else option.product


def option_facts(option: Option, wording: Wording) -> dict[str, str]:
    kind = option.register.kind
    marks = (
        option.registration and "registration",
        kind != "register" and f"from_{kind}",
        option.biocontrol and "biocontrol",
        option.organic and "organic",
        option.user,
    )
    return {mark: wording.text(f"show_{mark}", number=option.registration) for mark in marks if mark}


def numbered(product: str, registration: str | None) -> str:
    return f"{product} ({registration})" if registration else product


def dose_line(option: Option, wording: Wording) -> str:
    dose, method = option.dose, wording.text(f"show_{option.method}")
    if dose is None:
        return "-"
    code = "show_dose_diluted" if dose.max is None else "show_dose_value"
    line = wording.text(
        "show_dose_active" if dose.basis == "active" else code, dose=dose.as_written, method=method
    )
    is_told = not dose.water or dose.water in dose.as_written or "spray_volume" not in option.sources
    return line if is_told else wording.text("show_dose_water", dose=line, water=dose.water)


def sources_line(options: Sequence[Option], wording: Wording) -> str:
    editions = dict.fromkeys(option.register for option in options)
    return "; ".join(wording.text("show_register", **edition.model_dump()) for edition in editions)


def are_registered(options: Sequence[Option]) -> bool:
    return all(option.register.kind == "register" for option in options)


def timing(option: Option, wording: Wording) -> list[str]:
    return [line.text for line in timing_lines(option, wording)]


def timing_lines(option: Option, wording: Wording) -> list[Line]:
    """The wait before harvest comes first."""
    text, first, last = wording.text, option.first_stage, option.last_stage
    figures = {
        "first_stage": first,
        "last_stage": last,
        "max_applications": option.max_applications,
        "interval": option.safety.spray_interval_days,
    }
    lines = [_before_harvest(option, wording)]
    if option.grazing:
        lines.append(Line(text("show_grazing", words=option.grazing), ("grazing",)))
    if last is not None and (first or 0) > last:
        lines.append(Line(text("show_over_winter", first=first, last=last), ("first_stage", "last_stage")))
        del figures["first_stage"], figures["last_stage"]
    return lines + [
        Line(text(f"rule_{code}", value=value), ("spray_interval_days" if code == "interval" else code,))
        for code, value in figures.items()
        if value is not None
    ]


def _before_harvest(option: Option, wording: Wording) -> Line:
    if option.phi_note:
        return Line(wording.text("show_phi_waived", words=option.phi_note), ("phi_note",))
    if option.phi_days is not None:
        return Line(wording.text("show_phi", days=option.phi_days), ("phi_days",), str(option.phi_days))
    if option.last_stage is None:
        return Line(wording.text("show_phi_unknown"))
    return Line(wording.text("show_no_phi"), ("last_stage",))
