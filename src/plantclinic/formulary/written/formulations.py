"""The kind of formulation that a code or a name gives."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Literal

from plantclinic.shipped import shipped_toml
from plantclinic.vocabulary.spelling import fold

# A code counts after a strength, in brackets or at the end. Elsewhere "AS" and "OF" are words.
_CODE = re.compile(
    r"(?:(?<!2,)(?P<number>\d)|%|\b[wWmM]/[wWvVmM]\b[/)]?|/[lL]\b|/[kK][gG]\b)"
    r" ?(?P<after>[A-Za-z]{1,4})(?![A-Za-z/-])"
    r"|(?<![A-Za-z-])(?P<alone>[A-Z]{2,4})(?= ?(?:$|\)|\d))"
)
_STOPPED = re.compile(r"\b[A-Z](?:\.[A-Z]){1,2}\b\.?")


@dataclass(frozen=True)
class Formulation:
    code: str | None = None
    state: Literal["solid", "liquid"] | None = None
    direct: bool = False
    seed: bool = False


def formulation_coded(code: str | None) -> Formulation:
    return _by("also").get((code or "").lower(), Formulation())


@lru_cache(maxsize=4096)
def formulation_in(text: str) -> Formulation:
    """Blank where the text names none, or kinds of different states."""
    found = [kind for _, kind in codes_in(text)] or _worded(text)
    if len({kind.state for kind in found}) != 1:
        return Formulation()
    return found[0]


def codes_in(text: str) -> list[tuple[str, Formulation]]:
    """Each with its letters as they stand there."""
    found, text = [], unicodedata.normalize("NFKC", text)
    text = _STOPPED.sub(lambda code: code[0].replace(".", ""), text)
    for start in range(len(text)):
        if match := _CODE.match(text, start):
            code = match["after"] or match["alone"]
            us_brand = match["number"] and code.isupper() and _by("after_number").get(code.lower())
            if (kind := us_brand or _by("also").get(code.lower())) and (code, kind) not in found:
                found.append((code, kind))
    return [(code, kind) for code, kind in found if code not in ("as", "of")]


def without_words(name: str) -> str:
    """A name without the formulation that ends it, as 可湿性粉剂 does."""
    for start in range(1, len(name)):
        mid_word = name[start - 1].isascii() and name[start - 1].isalpha() and name[start].isascii()
        if not mid_word and fold(name[start:]).removesuffix("s") in _by("words"):
            return name[:start].strip()
    return name


def _worded(text: str) -> list[Formulation]:
    folded = fold(text)
    kinds = [_by("words")[match[1]] for match in _words().finditer(folded)]
    if any(word in folded for word in _listed(_lists()["mixed_with_water"])):
        kinds = [Formulation(state=kind.state) if kind.direct else kind for kind in kinds]
    return sorted(kinds, key=lambda kind: kind.code is None)


@cache
def _words() -> re.Pattern[str]:
    choices = "|".join(map(re.escape, sorted(_by("words"), key=len, reverse=True)))
    return re.compile(rf"(?:(?<![a-z])|(?![a-z]))({choices})s?(?:(?![a-z])|(?<![a-z]))")


@cache
def _by(key: str) -> dict[str, Formulation]:
    found: dict[str, Formulation] = {}
    for code, row in _lists()["kinds"].items():
        kind = Formulation(code, row.get("state"), row.get("direct", False), row.get("seed", False))
        found |= dict.fromkeys(_listed(row.get(key, "")) + ([code.lower()] if key == "also" else []), kind)
    if key == "words":
        for state, words in _lists()["states"].items():
            found |= dict.fromkeys(_listed(words), Formulation(state=state))
    return found


def _listed(words: str) -> list[str]:
    return [word.strip().lower() for word in words.split(",") if word]


@cache
def _lists() -> dict[str, Any]:
    return shipped_toml("registers/formulations.toml")
