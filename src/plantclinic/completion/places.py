"""A document of one region may quote another's figures."""

import re
from functools import cache

from plantclinic.completion.claims import Claim
from plantclinic.completion.prose.words import listed, nationalities
from plantclinic.knowledge.graph.wordlists import data
from plantclinic.shipped import shipped_toml

# Also a state of the USA, and a crop.
_AMBIGUOUS = ("Georgia", "Chile")
_CODE = re.compile(r"\b(?:Region|Country): ?([A-Z]{2})\b")
_ABROAD = "abroad"
_ENDINGS = ("n", "an", "ian", "ese", "i", "ish", "ic")


def is_of_another_country(claim: Claim) -> bool:
    """Where its sentence, row or heading names a country other than the document's own."""
    written = claim.written
    places = (f"{note.heading}: {note.text}" if note.heading else note.text for note in written.notes)
    quoted = {part for cell in written.cells.values() for part in (cell.quote or "", cell.place)}
    text = "\n".join([*quoted, *filter(_is_within, places)])
    # 印度棗 is a fruit.
    for name in filter(None, (written.text("crop"), written.text("target"), written.text("product"))):
        text = text.replace(name, "…")
    region = claim.document.region
    named = [codes[found[1]] for pattern, codes in _patterns() for found in pattern.finditer(text)]
    named += [{code} for code in _CODE.findall(text)]
    return region is not None and any(region not in codes for codes in named)


def _is_within(note: str) -> bool:
    return note.startswith(("Region", "Country", "国家", "地区"))


@cache
def _patterns() -> list[tuple[re.Pattern[str], dict[str, set[str]]]]:
    """A country counts as a place, or as the owner of a source: "French label", but not "French bean"."""
    countries = {name: {code} for name, code in _countries().items()}
    owners = _adjectives() | countries
    sources = "|".join(map(re.escape, listed("sources_of_figures")))
    as_a_place = (
        rf'(?:\b(?:[Ii]n|[Ff]or|[Uu]nder|[Ff]rom) (?:the )?|[在：(]|: |^|section ")({_any(countries)})'
    )
    as_an_owner = (
        rf"(?<![A-Za-z])({_any(owners)})(?:['’]s)?(?:(?: [\w-]+)?? |[的之]?(?:[农農][药藥])?)(?i:{sources})"
    )
    abroad = {name: {_ABROAD} for word in listed("abroad") for name in (word, word.capitalize())}
    return [
        (re.compile(rf"{as_a_place}(?![a-z]| [A-Z])", re.MULTILINE), countries),
        (re.compile(rf"{as_an_owner}(?:s|es)?(?![a-z])"), owners),
        (re.compile(rf"(?<![A-Za-z])({_any(abroad)})(?![a-z])"), abroad),
    ]


def _any(names: dict[str, set[str]]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


@cache
def _countries() -> dict[str, str]:
    coded = shipped_toml("answers/countries.toml")
    by_name = {name: code for code, name in coded.items() if name not in _AMBIGUOUS}
    lines = (line.split(", ") for names in data("countries").values() for line in names.splitlines())
    known = by_name | {name: by_name[names[0]] for names in lines if names[0] in by_name for name in names}
    return known | nationalities("short_names")


def _adjectives() -> dict[str, set[str]]:
    """Most are the name, less up to two letters, with an ending. Those that are no words do no harm."""
    found: dict[str, set[str]] = {}
    for name, code in _countries().items():
        for stem in (name, name[:-1], name[:-2]) if name.isascii() and name.istitle() else ():
            for ending in _ENDINGS if len(stem) > 3 else ():
                found.setdefault(stem + ending, set()).add(code)
    return found | {name: {code} for name, code in nationalities("adjectives").items()}
