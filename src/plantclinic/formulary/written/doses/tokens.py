"""Cuts a cell or a heading into tokens. Each kind is one character, so that patterns can match a row of them.

n number     u measure    % concentration   a area      t other thing   s seed      x times
/ per        - to         | or              : ratio     , break         < at most   > at least
i active     f product    w water           W in water  r remark        T total     F foreign   ? unknown
"""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from plantclinic.formulary.written.numbers import NUMBER, plain
from plantclinic.shipped import shipped_toml
from plantclinic.vocabulary.quantities import kilograms_in, litres_in

LETTER_A = "A"
"""An acre beside US measures. Elsewhere it may be an are or a year."""

_SYMBOL_KINDS = {"measures": "u", "concentrations": "%", "areas": "a", "things": "t"}
_WORD_KINDS = {
    "per": "/", "for": "/", "to": "-", "or": "|", "times": "x", "ratio": ":", "break": ",",
    "at_most": "<", "at_least": ">", "seed": "s", "active": "i", "product": "f", "water": "w",
    "in_water": "W", "filler": "", "remark": "r", "total": "T", "foreign": "F",
}  # fmt: skip
_ABBREVIATING_STOP = re.compile(r"(?<=[a-z])\.(?!\d) ?")
_PER_HUNDRED = re.compile("(?<=[/每])百")
_EITHER = re.compile(r"u(?:[|/]u|,u,)")


@dataclass(frozen=True)
class Token:
    kind: str
    value: str
    """A number's digits, or a unit's symbol. "g|mL" is either of two."""


Tokens = tuple[Token, ...]


def shape_of(tokens: Tokens) -> str:
    return "".join(token.kind for token in tokens)


def is_blank(text: str) -> bool:
    bare = plain(text).strip("-/ .")
    return not bare or bare.replace(".", "") in _listed(_lists()["cells"]["blank"])


def speaks_of_drenching(text: str) -> bool:
    return _holds_any(text, "drenching")


def speaks_of_dressing(text: str) -> bool:
    return _holds_any(text, "dressing")


def _holds_any(text: str, name: str) -> bool:
    return any(word in text.lower() for word in _listed(_lists()["cells"][name]))


@lru_cache(maxsize=4096)
def tokens_of(text: str) -> Tokens:
    pattern, known = _lexicon()
    found: list[Token] = []
    for match in pattern.finditer(_ABBREVIATING_STOP.sub(" ", _PER_HUNDRED.sub("100", plain(text)))):
        if match["number"]:
            found.append(Token("n", match[0]))
        elif match[0] == "a" and found and found[-1].kind == "/":
            found.append(Token("a", LETTER_A))
        elif (token := known.get(match[0].replace(" ", ""), Token("?", match[0]))).kind:
            found.append(token)
    return _with_choices(tuple(found))


def either(one: str, other: str) -> str | None:
    """A mass and a volume as one measure, of which the product's state will choose."""
    for mass, volume in ((one, other), (other, one)):
        if kilograms_in(mass) and litres_in(volume):
            return f"{mass}|{volume}"
    return None


def _with_choices(tokens: Tokens) -> Tokens:
    shape = shape_of(tokens)
    for match in reversed(list(_EITHER.finditer(shape))):
        start, end = match.span()
        if "/" in match[0] and (shape[:start].endswith("u/") or shape[end:].startswith("/u/u")):
            continue
        choice = either(tokens[start].value, tokens[start + 2].value)
        # "g/L" is a concentration, but nobody means one by "gm/ml", or by "kg/L" for each hectare.
        if choice and ("/" not in match[0] or choice == "g|mL" or (choice == "kg|L" and "a" in shape)):
            tokens = (*tokens[:start], Token("u", choice), *tokens[end:])
    return tokens


@cache
def _lexicon() -> tuple[re.Pattern[str], dict[str, Token]]:
    words = {",": Token(",", "")}
    for table, kind in _SYMBOL_KINDS.items():
        for symbol, listed in _lists()[table].items():
            words |= dict.fromkeys(_listed(listed), Token(kind, symbol))
    for name, kind in _WORD_KINDS.items():
        words |= dict.fromkeys(_listed(_lists()["words"][name]), Token(kind, name))
    words |= {f"{word[0]} {word[1]}": token for word, token in words.items() if _is_initials(word, token)}
    choices = "|".join(_pattern(word) for word in sorted(words, key=len, reverse=True))
    pattern = re.compile(rf"{choices}|(?P<number>{NUMBER})|[a-z]+|\S")
    return pattern, {word.replace(" ", ""): token for word, token in words.items()}


def _is_initials(word: str, token: Token) -> bool:
    """Whether it is also written with stops, as "a.i." is."""
    return token.kind in ("i", "f") and len(word) == 2 and word.isascii()


def _pattern(word: str) -> str:
    end = "(?![a-z])" if "a" <= word[-1] <= "z" else r"(?![\d.,]?\d)" if word[-1].isdigit() else ""
    return re.escape(word).replace(r"\ ", " ?").replace("/", "/ ?" if len(word) > 1 else "/") + end


def _listed(words: str) -> list[str]:
    return [word.strip() for word in words.split(",")]


@cache
def _lists() -> dict[str, Any]:
    return shipped_toml("registers/dose-words.toml")
