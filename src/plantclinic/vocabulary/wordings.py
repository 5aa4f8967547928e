"""Every wording that is looked for in free text, what it stands for, and how far it may be misspelt."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from plantclinic.shipped import shipped_toml
from plantclinic.vocabulary.misspellings import sound
from plantclinic.vocabulary.spelling import key, words
from plantclinic.vocabulary.terms import Active, TradeName
from plantclinic.vocabulary.tokens import tokenize

_ESTER_LAST = re.compile(r"(.+)[ -](m?ethyl)")
_QUALIFIER = re.compile(r"^(?:alpha|beta|gamma|lambda|theta|zeta|s)-|[ -](?:m?ethyl|m|p)$")
_PUNCTUATION = re.compile(r"[^\w\s'’-]")
_NEVER_GUESSED = -1.0
# By the least length of a name's sound.
_TOLERANCES = ((14, 2.5), (10, 2.0), (8, 1.5), (7, 1.0), (5, 0.5))
_MOST_FOR_SHORT_BRANDS = 1.0
_LESS_FOR_RARE_NAMES = 1.0
_SHORTEST_DISTINCTIVE = 8
_SHORTEST_DISTINCTIVE_IF_RARE = 11


@dataclass(frozen=True)
class Wording:
    tokens: tuple[str, ...]
    punctuated: bool
    actives: tuple[str, ...] = ()
    """Empty where the wording only looks like a pesticide, as "neem cake" does."""
    is_brand: bool = False
    needs_context: bool = False
    has_relatives: bool = False
    """With a qualifier it is another active, as parathion-methyl is."""
    tolerance: float = _NEVER_GUESSED
    easily_imitated: bool = True
    """A word that is merely close to it may well be an ordinary one."""
    is_rival: bool = True
    """A word that is about as close to it as to an active is not read."""

    @property
    def length(self) -> int:
        return sum(map(len, self.tokens))


def all_wordings(actives: Sequence[Active], brands: Sequence[TradeName]) -> Iterator[Wording]:
    """The weakest claim first."""
    yield from (replace(_plain(word), is_rival=False) for word in _everyday()["lookalikes"])
    yield from map(_plain, _everyday()["phrases"])
    for brand in brands:
        yield from (_plain(f"{brand.name} {ending}") for ending in brand.other_products)
    yield from map(_of_brand, brands)
    qualified = {_QUALIFIER.sub("", active.name) for active in actives if _QUALIFIER.search(active.name)}
    for active in actives:
        yield from (_of_active(name, active, active.name in qualified) for name in _forms(active))


def _forms(active: Active) -> Iterator[str]:
    for name in (*active.all_names, *active.includes):
        if name.endswith(("ins", "oils")):
            yield " ".join(words(name))
        if ester := _ESTER_LAST.fullmatch(name):
            yield f"{ester[2]} {ester[1]}"
        yield name


def _of_active(name: str, active: Active, has_relatives: bool) -> Wording:
    wording = _plain(name)
    if active.role == "adjuvant" or key(active.name) in _everyday_keys("substances"):
        return wording
    # Most actives with no mode of action, no Chinese name and no second English one are long out of use.
    is_rare = not (active.modes or active.zh or active.en)
    tolerance = _NEVER_GUESSED if key(name) in _everyday_keys("never_misspelt") else _tolerance(wording)
    return replace(
        wording,
        actives=(active.name,),
        needs_context=key(name) in _everyday_keys("need_context"),
        has_relatives=has_relatives,
        tolerance=max(min(tolerance, 0), tolerance - _LESS_FOR_RARE_NAMES) if is_rare else tolerance,
        easily_imitated=len(name) < (_SHORTEST_DISTINCTIVE_IF_RARE if is_rare else _SHORTEST_DISTINCTIVE),
    )


def _of_brand(brand: TradeName) -> Wording:
    wording = replace(_plain(brand.name), actives=brand.actives, is_brand=True, needs_context=brand.everyday)
    if brand.everyday:
        return wording
    if len(brand.name) >= _SHORTEST_DISTINCTIVE_IF_RARE:
        return replace(wording, tolerance=_tolerance(wording), easily_imitated=False)
    return replace(wording, tolerance=min(_tolerance(wording), _MOST_FOR_SHORT_BRANDS))


def _plain(name: str) -> Wording:
    return Wording(tuple(token.folded for token in tokenize(name)), bool(_PUNCTUATION.search(name)))


def _tolerance(wording: Wording) -> float:
    joined = "".join(wording.tokens)
    # Leaving out the letter of metalaxyl-M or Acrobat M is no slip: it gives another product.
    if not (joined.isascii() and joined.isalpha()) or min(map(len, wording.tokens)) == 1:
        return _NEVER_GUESSED
    length = len(sound(joined))
    return next((tolerance for least, tolerance in _TOLERANCES if length >= least), _NEVER_GUESSED)


@cache
def _everyday() -> dict[str, list[str]]:
    return shipped_toml("vocabulary/everyday.toml")


@cache
def _everyday_keys(kind: str) -> frozenset[str]:
    return frozenset(map(key, _everyday()[kind]))
