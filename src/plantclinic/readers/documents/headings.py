"""The standard field that a heading names. The headings are in data/documents."""

import re
from functools import cache
from importlib.resources import files

import rtoml

from plantclinic.vocabulary.spelling import fold, key

_NUMBERING = re.compile(r"^(?:\(?[\d.]+[).、 ]|\(?[一二三四五六七八九十]+[)、. ])\s*")
_REMARK = re.compile(r"(?<=.)\(.*\)$")
_BRACKETS = re.compile("[【】〖〗]")
_MAX_LENGTH = 80


def field_of(heading: str) -> str | None:
    return _names("fields").get(_key(heading))


def role_of(heading: str) -> str | None:
    """Whether a column gives a fact sheet's title, url, date or row_number."""
    return _names("about").get(_key(heading))


def preference(heading: str) -> int:
    """Among columns of one role, the lowest is the likeliest."""
    return list(_names("about")).index(_key(heading))


def is_known(heading: str) -> bool:
    return bool(field_of(heading) or role_of(heading))


def _key(heading: str) -> str:
    if len(heading) > _MAX_LENGTH:
        return ""
    return key(_REMARK.sub("", _NUMBERING.sub("", _BRACKETS.sub("", fold(heading)))).replace("&", " and "))


@cache
def _names(part: str) -> dict[str, str]:
    text = files("plantclinic").joinpath("data/documents/headings.toml").read_text(encoding="utf-8")
    return {key(name): meaning for meaning, names in rtoml.loads(text)[part].items() for name in names}
