"""Words with a fixed meaning in a record's cells: placeholders, settings and outcomes."""

import re
from functools import cache

from plantclinic.shipped import shipped_toml
from plantclinic.vocabulary.spelling import fold, key

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_CODE = re.compile(r"-?\d+(?:\.0)?")
_LONGEST_PLACEHOLDER = 20


def is_missing(text: str, field: str | None = None) -> bool:
    if not _LETTER_OR_DIGIT.search(text):
        return True
    if len(text) > _LONGEST_PLACEHOLDER:
        return False
    word = text.lower() if text.isascii() and " " not in text and "-" not in text else fold(text)
    if field == "crop" and (word in listed("missing", "crop") or _CODE.fullmatch(text)):
        return True
    if field in ("region", "district") and word in listed("missing", "place"):
        return True
    return word in listed("missing", "anywhere")


def choice(field: str, text: str) -> str | None:
    """The setting or the outcome that a cell names."""
    return _choices(field).get(key(text))


@cache
def listed(table: str, name: str) -> frozenset[str]:
    return frozenset(map(fold, _words()[table][name]))


@cache
def characters(name: str) -> str:
    return "".join("".join(_words()["characters"][name]).split())


@cache
def _choices(field: str) -> dict[str, str]:
    return {key(word): value for value, words in _words()[field].items() for word in words}


@cache
def _words() -> dict[str, dict[str, list[str]]]:
    return shipped_toml("cases/values.toml")
