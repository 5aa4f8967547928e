"""Does each field of the option say what the stored source says? Figures are taken here from the source's
raw cells, by code that the prescriber does not share."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal

from plantclinic.formulary.citing import cell_sources, identity, list_sources, statements_of
from plantclinic.formulary.critic.amounts import mix_holds
from plantclinic.formulary.critic.hearing import Finding, Hearing
from plantclinic.formulary.critic.written_audit import wrong_fields
from plantclinic.formulary.situation import Terms
from plantclinic.results.options import Option


def source(hearing: Hearing) -> Iterator[Finding]:
    """A draft that has passed is not audited again. An option for release is a new copy, and always is."""
    option, question = hearing.option, ("audited", hearing.situation.scope_key, hearing.restater)
    passed: list[Option] = hearing.terms.entry.remembered(question, list)
    if any(option is each for each in passed):
        return
    shown = vars(option) | vars(option.safety)
    wrong = [name for name, value in _wording(hearing).items() if shown[name] != value]
    wrong += wrong_fields(hearing) if hearing.terms.entry.evidence.written else _wrong_figures(hearing, shown)
    wrong += [] if mix_holds(option, hearing.terms) else ["mix"]
    if wrong:
        yield hearing.reject("differs_from_source", fields=", ".join(wrong))
    elif not option.checks and option.mix is None:
        passed[:] = [option]


def _wrong_figures(hearing: Hearing, shown: dict[str, object]) -> Iterator[str]:
    figures = _figures(hearing.terms)
    yield from (name for name, value in {**figures, "phi_note": None}.items() if shown[name] != value)
    if not _dose_holds(hearing.option, hearing.terms):
        yield "dose"
    if not _citations_hold(hearing, [name for name in ("dose", *figures) if shown[name] is not None]):
        yield "sources"


def _wording(hearing: Hearing) -> dict[str, object]:
    entry = hearing.terms.entry
    use, actives = entry.use, entry.use.actives_in(hearing.dialect.vocabulary)
    copied = ("user", "biocontrol", "organic", "method", "buffers_m")
    return {
        **identity(entry),
        "other_names": list(use.other_names),
        "actives": [active.name for active in actives],
        "modes_of_action": sorted({mode for active in actives for mode in active.modes}),
        "register": entry.register.edition,
        "statements": statements_of(hearing.terms),
        **{name: getattr(use, name) for name in copied},
        **hearing.restater.lists(hearing.terms),
    }


def _figures(terms: Terms) -> dict[str, Decimal | None]:
    def strictest(pick: Callable[..., Decimal | None], cells: list[str], *codes: str) -> Decimal | None:
        stated = [_number(terms.entry.evidence.cell(cell)) for cell in cells]
        stated += [term.rule.value for term in terms.of(*codes)]
        return pick((value for value in stated if value is not None), default=None)

    own_phi = [term for term in terms.of("phi") if term.certain and (term.rule.crops or term.rule.setting)]
    floors = ["phi_at_least"] if terms.of("phi") or terms.entry.evidence.cell("phi_days") else []
    return {
        "phi_days": strictest(max, [] if own_phi else ["phi_days"], "phi", *floors),
        "first_stage": strictest(max, ["first_stage"], "first_stage"),
        "last_stage": strictest(min, ["last_stage", "phi_stage"], "last_stage"),
        "max_applications": strictest(min, ["max_applications"], "max_applications"),
        "spray_interval_days": strictest(max, ["spray_interval_days"], "interval"),
        "reentry_hours": _reentry(terms),
    }


def _reentry(terms: Terms) -> Decimal | None:
    hours = [(t.rule.value or Decimal(0)) * (24 if t.rule.unit == "d" else 1) for t in terms.of("reentry")]
    if (law := terms.situation.law) and terms.entry.use.method != "seed":
        by_hazard = law.waiting.reentry_hours_by_hazard.items()
        hours += [Decimal(wait) for wait, codes in by_hazard if set(codes) & set(terms.hazards)]
    return max(hours, default=None)


def _dose_holds(option: Option, terms: Terms) -> bool:
    """A missing dose is for another check to reject."""
    dose, cell = option.dose, terms.entry.evidence.cell
    if dose is None:
        return True
    stated = {(term.rule.value, term.rule.unit) for term in terms.of("dose")}
    amount, _, unit = dose.as_written.partition(" ")
    caps = [f"≤ {term.rule.value} {term.rule.unit}" for term in terms.of("max_water")]
    return (
        (stated or {(_number(cell("dose")), cell("dose_unit"))}) == {(dose.max, dose.unit)}
        and (_number(amount), unit) == (dose.max, dose.unit)
        and (dose.min, dose.basis) == (dose.max, "product")
        and (dose.dilution, dose.dilution_max, dose.measure) == (None, None, None)
        and (dose.water in caps if caps else dose.water is None)
    )


def _citations_hold(hearing: Hearing, figures: list[str]) -> bool:
    """Each figure must cite a place of this very use that gives that figure."""
    terms, sources = hearing.terms, hearing.option.sources
    fixed = cell_sources(terms) | list_sources(terms, hearing.restater)
    if set(sources) != {*fixed, *figures} or any(sources[name] != fixed[name] for name in fixed):
        return False
    return all(_cites(hearing, name) for name in figures)


def _cites(hearing: Hearing, name: str) -> bool:
    terms, option = hearing.terms, hearing.option
    cited, cell = option.sources[name], terms.entry.evidence.cell
    value = option.dose.max if name == "dose" and option.dose else (vars(option) | vars(option.safety))[name]
    for column in (name, "phi_stage") if name == "last_stage" else (name,):
        place = terms.entry.cite(column)
        if place and (place.document, place.locator) == (cited.document, cited.locator):
            quote = f"{cell(name)} {cell('dose_unit')}" if name == "dose" else place.quote
            return cited.quote == quote and _number(place.quote) == value
    if name == "reentry_hours" and (law := terms.situation.law) and cited.document == law.waiting.document:
        return cited.locator == law.waiting.url and cited.quote in [f"{h}: {value} h" for h in terms.hazards]
    return any(
        hearing.restater.source(term, terms.situation) == cited
        for term in terms.all
        if term.rule.value is not None and term.rule.value * (24 if term.rule.unit == "d" else 1) == value
    )


def _number(cell: str) -> Decimal | None:
    return Decimal(cell.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?([Ee][-+]?\d+)?", cell) else None
