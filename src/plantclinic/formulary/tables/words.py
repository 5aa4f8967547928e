"""The word lists of register tables, and how a text is compared with them."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from plantclinic.shipped import shipped_toml
from plantclinic.vocabulary.spelling import words

_CAMEL_CASE = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[a-z])(?=[A-Z][a-z])")
_PIECE = re.compile(r"[\u3400-\u9fff]|\d+|[^\u3400-\u9fff\d\u2000-\u206f\u3000-\u303f]+")
_LONGEST = 300


@lru_cache(maxsize=4096)
def pieces(text: str) -> tuple[str, ...]:
    """Folded words, numbers and single Chinese characters."""
    spaced = _CAMEL_CASE.sub(" ", text[:_LONGEST]).replace("%", " percent ").replace("％", " percent ")
    return tuple(piece for word in words(spaced) for piece in _PIECE.findall(word))


def heading_key(text: str) -> str:
    return "".join(pieces(text))


def mentions(text: str, kind: str) -> bool:
    return _listed(kind).search(" ".join(pieces(text))) is not None


def is_only(text: str, kind: str) -> bool:
    return _listed(kind).fullmatch(" ".join(pieces(text))) is not None


def is_unit_of(role: str, remark: Iterable[str]) -> bool:
    """Numbers count: "per 100 L", or the 2 of a second column under one heading."""
    return not _units(role).sub("", " ".join(remark)).strip()


@cache
def _listed(kind: str) -> re.Pattern[str]:
    return re.compile(_any_of(_data()["words"][kind]))


@cache
def _units(role: str) -> re.Pattern[str]:
    units = _data()["units"]
    lists = [_any_of(units[kind]) for kind, roles in units["of"].items() if role in roles]
    return re.compile("|".join([*lists, r"\b\d+\b"]))


def _any_of(listed: str) -> str:
    phrases = sorted({" ".join(pieces(phrase)) for phrase in listed.split()}, key=len, reverse=True)
    return rf"\b(?:{'|'.join(map(re.escape, phrases))})\b"


@cache
def _data() -> dict[str, Any]:
    return shipped_toml("registers/table-words.toml")
