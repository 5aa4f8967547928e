"""Reads the conditions that hold for all of a product's uses, clause by clause."""

import re
from collections.abc import Mapping

from plantclinic.formulary.ephy.phrasebook import number, pattern, phrases, phrases_file
from plantclinic.formulary.ephy.text import Text
from plantclinic.formulary.ephy.use_reader import read_use_condition
from plantclinic.formulary.records import Rule
from plantclinic.results.options import Setting

_ON_HARVEST = r"<PHI>|avant (?:la )?recolte|ne pas recolter"
_WAIT = r"(?P<days>(?:\d+(?: jours?)? (?:ou|et) )?\d+) ?(?P<unit>jours?|j|semaines?|mois)\b"
_ON_DOSE = r"\bdose\b.*<NUMBER> ?<UNIT>"


def read_hazards(written: str) -> tuple[Rule, ...]:
    code = re.match(r"(?:EU)?H\d{3}[A-Za-z]{0,2}\b", written)
    return (Rule(code="hazard", names=(code[0] if code else written,), quote=written),)


def read_equipment(text: Text) -> tuple[Rule, ...]:
    """Every item that any task calls for."""
    rules: dict[tuple[str, tuple[str, ...]], Rule] = {}
    for phrase in phrases("equipment"):
        # Each task lists the same items again.
        firsts = {match[0]: match for match in reversed(phrase.matches(text, text.plain))}
        for match in sorted(firsts.values(), key=lambda match: match.start()):
            for rule in phrase.rules(text, match):
                names = tuple(name.upper().replace(" ", "") for name in rule.names)
                rules.setdefault((rule.code, names), rule.model_copy(update={"names": names}))
    return tuple(rules.values())


def read_reentry(text: Text) -> tuple[Rule, ...]:
    rules = []
    for start, end in text.sentences():
        crops = _crops_of(text, start, end)
        for phrase in phrases("reentry"):
            for match in phrase.matches(text, text.plain[start:end], start):
                rules += [
                    rule.model_copy(update={"crops": crops}) for rule in phrase.rules(text, match, start)
                ]
    return tuple(dict.fromkeys(rules))


def read_product_condition(text: Text) -> tuple[Rule, ...]:
    rules: list[Rule] = []
    heading: Setting | None = None
    for start, end in text.sentences():
        clause = text.plain[start:end]
        if pattern(r"^(?:pour|dans le ca|usages)[^:]*(?:<HOUSE>|<FIELD>|structures)[^:]*:").search(clause):
            heading = _setting_of(clause)
        rules += _read_clause(text, start, end, _setting_of(clause) or heading)
    return tuple(dict.fromkeys(rules))


def _read_clause(text: Text, start: int, end: int, setting: Setting | None) -> list[Rule]:
    clause = text.plain[start:end]
    scope = {
        "crops": _crops_of(text, start, end),
        "setting": setting,
        "quote": text.original[start:end].strip(),
    }
    rules = [
        rule.model_copy(update=scope | ({"crops": ()} if phrase.ignores_crops else {}))
        for phrase in phrases("product")
        for match in phrase.matches(text, clause, start)
        for rule in phrase.rules(text, match, start)
    ]
    rules += [rule.model_copy(update={"setting": setting}) for rule in _waits(text.part(start, end))]
    for low, high in _unmatched(text, start, end, matched=bool(rules)):
        rules += _as_use_condition(text.part(low, high), scope)
    return rules


def _waits(clause: Text) -> list[Rule]:
    """Each number of days in a clause on the PHI, with the crops that follow it. Of "1 or 3 days", which
    depends on the use, only the shorter is sure."""
    if not pattern(_ON_HARVEST).search(clause.plain):
        return []
    waits = list(pattern(_WAIT).finditer(clause.plain))
    ends = [wait.start() for wait in waits[1:]] + [len(clause.plain)]
    rules = []
    for wait, end in zip(waits, ends, strict=False):
        crops = _crops_of(clause, wait.end() if len(waits) > 1 else 0, end)
        days = min(map(number, re.findall(r"\d+", wait["days"]))) if wait["unit"].startswith("j") else None
        code = "unread_phi" if days is None else "phi_at_least"
        rules.append(Rule(code=code, value=days, crops=crops, quote=clause.original.strip()))
    return rules


def _unmatched(text: Text, start: int, end: int, matched: bool) -> list[tuple[int, int]]:
    """Where a clause binds, or gives a dose, and no pattern reads it. Each "do not" is its own part."""
    clause = text.plain[start:end]
    if not matched:
        binds = pattern(phrases_file()["product"]["binding"]).search(clause) or pattern(_ON_DOSE).search(
            clause
        )
        return [(start, end)] if binds and not clause.rstrip().endswith(":") else []
    parts = list(re.finditer(r"ne pas (?:(?!, ne pas ).)*", clause))
    return [
        (start + part.start(), start + part.end())
        for part in parts
        if len(parts) > 1 and not any(pattern(phrase.source).search(part[0]) for phrase in phrases("product"))
    ]


def _as_use_condition(part: Text, scope: Mapping[str, object]) -> list[Rule]:
    """A list of the only crops, or of those left out, is not itself limited to the crops that it names."""
    names_the_only = pattern(r"\b(?:uniquement|seulement|reserve)\b (?:sur|pour|a|aux)\b").search(part.plain)
    rules = read_use_condition(part)
    if any(rule.code == "unread" for rule in rules):
        rules = tuple(rule for rule in rules if rule.code.startswith("unread"))
        return [
            rule.model_copy(update={**scope, **({"crops": ()} if names_the_only else {})}) for rule in rules
        ]
    return [
        rule.model_copy(update={"code": "unread_dose"}) if rule.code == "dose" else rule for rule in rules
    ]


def _crops_of(text: Text, start: int, end: int) -> tuple[str, ...]:
    """Where in doubt, a clause holds for every crop."""
    words = phrases_file()["product"]
    clause = text.plain[start:end]
    anchor = pattern(words["scope"]).search(clause)
    if anchor is None or pattern(words["exception"]).search(clause, 0, anchor.end()):
        return ()
    return text.crops_in(start + anchor.start(), end)


def _setting_of(clause: str) -> Setting | None:
    """What holds in an open shelter may hold in any greenhouse, since the case does not say which it is."""
    field, house = pattern("<FIELD>").search(clause), pattern("<HOUSE>|structures permanentes").search(clause)
    if pattern(phrases_file()["product"]["open_air"]).search(clause) or (field and house):
        return None
    several_scopes = len(re.findall(r"\bpour (?:les|l')", clause.replace("pour les abeilles", ""))) > 1
    return None if several_scopes else "field" if field else "greenhouse" if house else None
