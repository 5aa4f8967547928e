"""A use's rules in the clinic's own words."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from plantclinic.formulary.records import ANY_CROP, Entry
from plantclinic.formulary.situation import Situation, Term, Terms
from plantclinic.results.options import Source
from plantclinic.vocabulary import Vocabulary
from plantclinic.wording import Wording, catalogue

_GROUPS = {
    "wear_": "protective_equipment",
    "bee_": "bees",
    "water_": "water",
    "hazard": "hazards",
    "reentry": "reentry",
}
_LISTS_OF_CROPS = ("only_crops", "not_crops")
_LARGEST_HOLDS = (
    "phi_at_least",
    "water_buffer",
    "water_strip",
    "bystander_distance",
    "wild_margin",
    "drift_reduction",
)
_SMALLEST_HOLDS = ("max_applications",)


def plain_number(value: Decimal | int) -> str:
    return f"{Decimal(value).normalize():f}"


@cache
def group_of(code: str) -> str:
    return next((group for start, group in _GROUPS.items() if code.startswith(start)), "conditions")


@dataclass(frozen=True)
class Restater:
    vocabulary: Vocabulary
    wording: Wording

    def term(self, term: Term, situation: Situation) -> str:
        rule = term.rule
        if rule.code == "hazard":
            code = rule.names[0]
            known = f"hazard_{code}" in catalogue()
            return f"{code}: {self.wording.text(f'hazard_{code}')}" if known else rule.quote or code
        names = self.crops(rule.names) if rule.code in _LISTS_OF_CROPS else ", ".join(rule.names)
        unit = rule.unit or ""
        text = self.wording.text(
            f"rule_{rule.code}",
            value="" if rule.value is None else plain_number(rule.value),
            unit=self.wording.text(f"unit_{unit}") if f"unit_{unit}" in catalogue() else unit,
            names=names,
            quote=rule.quote or "",
        )
        scope = "" if term.certain else self._scope(term, situation)
        return self.wording.text("scoped", scope=scope, text=text) if scope else text

    def crops(self, names: Iterable[str]) -> str:
        return ", ".join(dict.fromkeys(map(self._crop, names)))

    def source(self, term: Term, situation: Situation) -> Source:
        condition = term.condition
        locator = condition.locator if term.rule.quote else f"{condition.locator}, restated"
        return Source(document=condition.document, locator=locator, quote=self.quote(term, situation))

    def quote(self, term: Term, situation: Situation) -> str:
        return term.rule.quote or self.term(term, situation)

    def lists(self, terms: Terms) -> dict[str, list[str]]:
        """The use's conditions, and what protects the worker, bees and water. No list is left empty where
        that could be read as "no danger"."""
        lists: dict[str, list[str]] = {group: [] for group in _GROUPS.values()}
        lists["conditions"] = _verbatim(terms.entry)
        lists["water"] = self._buffer(terms)
        longer_by_law = _longer_by_law(terms)
        lists["reentry"] = [self.wording.text("law_reentry_hazard", **longer_by_law)] if longer_by_law else []
        for term in shown_terms(terms):
            # A hurried reader would go by the shorter time.
            if not (longer_by_law and term.rule.code == "reentry"):
                lists[group_of(term.rule.code)].append(self.term(term, terms.situation))
        for group in _GROUPS.values():
            lists[group] = lists[group] or [self.wording.text(_none_listed(group, terms.entry))]
        lists["bees"] += self._evening_rule(terms.situation)
        lists["reentry"] += [] if longer_by_law else self._legal_reentry(terms)
        return {group: list(dict.fromkeys(lines)) for group, lines in lists.items()}

    def _crop(self, name: str) -> str:
        plain, _, kind = name.partition("/")
        crop = self.vocabulary.find_crop(plain)
        shown = crop.display(self.wording.language) if crop else plain
        if plain == ANY_CROP:
            shown = self.wording.text("any_crop")
        return self.wording.text(f"kind_{kind}", crop=shown) if kind else shown

    def _scope(self, term: Term, situation: Situation) -> str:
        crops: Iterable[str] = term.rule.crops
        if situation.crop:
            kinds = situation.kinds_among(term.rule.crops)
            crops = [] if "" in kinds else [f"{situation.crop.name}/{kind}" for kind in sorted(kinds)]
        setting = self.wording.text(f"in_{term.rule.setting}") if term.rule.setting else ""
        return ", ".join(filter(None, (self.crops(crops), setting)))

    def _buffer(self, terms: Terms) -> list[str]:
        width = terms.entry.use.buffers_m.get("water")
        if width is None or any(
            (term.rule.value or 0) > width and term.certain for term in terms.of("water_buffer")
        ):
            return []
        return [self.wording.text("rule_water_buffer", value=plain_number(width))]

    def _evening_rule(self, situation: Situation) -> list[str]:
        if not (situation.law and situation.crop and situation.attracts_bees):
            return []
        return [self.wording.text("law_evening", **situation.law.bees.model_dump())]

    def _legal_reentry(self, terms: Terms) -> list[str]:
        law = terms.situation.law
        if law is None or terms.entry.use.method == "seed":
            return []
        if terms.of("reentry", "reentry_when_dry", "reentry_not_needed"):
            return []
        return [self.wording.text("law_reentry", **law.waiting.reentry_hours, law=law.waiting.document)]


def _longer_by_law(terms: Terms) -> dict[str, object] | None:
    """Where a hazard of the product calls for a longer re-entry time than any that the register states."""
    law = terms.situation.law
    by_hazard = law.waiting.hours_for(terms.hazards) if law and terms.entry.use.method != "seed" else None
    if not (law and by_hazard) or by_hazard[0] <= max(map(hours_of, terms.of("reentry")), default=0):
        return None
    return {"hours": by_hazard[0], "hazard": by_hazard[1], "law": law.waiting.document}


def _none_listed(group: str, entry: Entry) -> str:
    """A table or guide may say it in a note that the clinic has not read."""
    return "none_read" if entry.evidence.written else f"no_{group}_listed"


def _verbatim(entry: Entry) -> list[str]:
    if entry.evidence.written:
        return [": ".join(filter(None, (each.topic, each.text))) for each in entry.conditions if each.text]
    own = entry.evidence.condition
    return [own.text] if own and own.text else []


def hours_of(term: Term) -> int:
    return int(term.rule.value or 0) * (24 if term.rule.unit == "d" else 1)


def shown_terms(terms: Terms) -> list[Term]:
    """Without those that a stricter or equal one, certain to hold, makes idle."""
    use = terms.entry.use
    columns = {
        "water_buffer": use.buffers_m.get("water"),
        "max_applications": use.max_applications,
        "phi_at_least": use.phi_days,
    }

    def outdone(term: Term) -> bool:
        code, value = term.rule.code, term.rule.value
        same = (
            other
            for other in terms.of(code)
            if (other.rule.value, other.rule.names) == (value, term.rule.names)
        )
        if code != "unread" and not term.certain and any(other.certain for other in same):
            return True
        if value is None or code not in (*_LARGEST_HOLDS, *_SMALLEST_HOLDS):
            return False
        others = [other.rule.value for other in terms.of(code) if other.certain]
        firm = [figure for figure in (*others, columns.get(code)) if figure is not None]
        sign = 1 if code in _LARGEST_HOLDS else -1
        return any(sign * figure > sign * value or (figure == value and not term.certain) for figure in firm)

    ranked = (*_LARGEST_HOLDS, *_SMALLEST_HOLDS)
    return [
        term for term in terms.all if (term.certain and term.rule.code not in ranked) or not outdone(term)
    ]
