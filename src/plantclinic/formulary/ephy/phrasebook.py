"""The patterns of data/registers/ephy-phrases.toml, and the rule that a match makes."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property
from typing import Any

from plantclinic.formulary.ephy.text import Text
from plantclinic.formulary.records import Rule
from plantclinic.results.options import Setting
from plantclinic.shipped import shipped_toml

_NUMBER_WORDS = {
    "un": "1",
    "une": "1",
    "una": "1",
    "deux": "2",
    "trois": "3",
    "quatre": "4",
    "cinq": "5",
    "six": "6",
}
_UNIT_WORDS = {"heure": "h", "heures": "h", "jour": "d", "jours": "d"}
_TARGET_GAP = re.compile(r"[,:;()/]| et | ou ")
_ARTICLE = re.compile(
    r"^(?:(?:montrée sur|contre|dont|sur|de la|de l'|du|des|l[ae]s?\b|l')\s*)+", re.IGNORECASE
)


@cache
def phrases_file() -> dict[str, Any]:
    return shipped_toml("registers/ephy-phrases.toml")


@cache
def pattern(source: str) -> re.Pattern[str]:
    pieces = phrases_file()["pieces"]
    while (expanded := re.sub(r"(?<!\?P)<([A-Z]+)>", lambda piece: pieces[piece[1]], source)) != source:
        source = expanded
    return re.compile(source, re.MULTILINE)


@dataclass(frozen=True)
class Phrase:
    marked_codes: str
    source: str
    topic: str | None = None

    @cached_property
    def codes(self) -> list[str]:
        return [code for code in self.marked_codes.rstrip("?*").split("+") if code != "-"]

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return pattern(self.source)

    @property
    def needs_whole_sentence(self) -> bool:
        return self.marked_codes.endswith("?")

    @property
    def ignores_crops(self) -> bool:
        return self.marked_codes.endswith("*")

    def matches(self, text: Text, plain: str, offset: int = 0) -> list[re.Match[str]]:
        """In `plain`, which stands at `offset` in the text."""
        found = [*self._pattern.finditer(plain)]
        if self.topic is None:
            return found
        return [match for match in found if topic_before(text, offset + match.start()) == self.topic]

    def rules(self, text: Text, match: re.Match[str], offset: int = 0) -> list[Rule]:
        found = {name: match.span(name) for name, value in match.groupdict().items() if value}
        spans = {name: (offset + start, offset + end) for name, (start, end) in found.items()}
        written = {name: text.original[slice(*span)].strip() for name, span in spans.items()}
        where = written.get("setting") or written.get("setting2")
        fields = {
            "value": number(match["value"]) if "value" in written else None,
            "unit": _UNIT_WORDS.get(written.get("unit", "").lower(), written.get("unit")),
            "names": _names(text, spans, written),
            "crops": text.crops_in(*spans["scope"]) if "scope" in spans else (),
            "setting": setting_in(where) if where else None,
            "quote": text.original[offset + match.start() : offset + match.end()].strip(),
        }
        return [Rule.model_validate({"code": code, **fields}) for code in self.codes]


@cache
def phrases(section: str) -> list[Phrase]:
    return [Phrase(*entry) for entry in phrases_file()[section]["phrases"]]


def number(written: str) -> Decimal:
    return Decimal(_NUMBER_WORDS.get(written.lower(), written).replace(",", "."))


def setting_in(words: str) -> Setting:
    return "field" if "champ" in words.lower() else "greenhouse"


def topic_before(text: Text, place: int) -> str | None:
    raised = [
        (match.start(), topic)
        for topic, source in phrases_file()["topics"].items()
        for match in pattern(source).finditer(text.plain, 0, place)
    ]
    return max(raised)[1] if raised else None


def _names(text: Text, spans: dict[str, tuple[int, int]], written: dict[str, str]) -> tuple[str, ...]:
    if "crops" in spans:
        return text.crops_in(*spans["crops"])
    if "targets" in written:
        return _targets(written["targets"])
    return (written["name"],) if "name" in written else ()


def _targets(written: str) -> tuple[str, ...]:
    names: list[str] = []
    for part in _TARGET_GAP.split(written):
        name = _ARTICLE.sub("", part.strip(" .'"))
        if name.lower() in ("brune", "jaune", "noire") and names:
            name = f"{names[-1].split()[0]} {name}"
        if name:
            names.append(name)
    return tuple(names)
