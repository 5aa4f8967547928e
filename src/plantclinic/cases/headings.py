"""The wording of a heading: which remarks leave its field the same, and whether it asks for a person."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from plantclinic.shipped import shipped_toml
from plantclinic.vocabulary.spelling import has_chinese, words

_BRACKETS = re.compile(r"(?<=\S)\s*[(\[【]([^)\]】]*)[)\]】]?")
_NUMBER = re.compile(r"(?<![\d\s])\s*\d{1,2}$")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_AFTER_DIGITS = re.compile(r"(?<=\d)(?=[^\d ])")
_NAME = r"(?:(?:full|first|last|given|family) ?)?(?:(?:sur)?name|(?:pre)?nom)(?: (?:et|and) \w+| prenom)?"
_CONTACT = (
    r"(?:contact|(?:tele)?phone|tel|mobile|portable|e ?mail|courriel|address|adresse|whatsapp)"
    r"(?: (?:number|no|detail|address|id))?"
)
_OF = r"(?: ?(?:of|the|du|de|la|l|des) ?)*"
_LONGEST = 12


def without_remark(heading: str) -> tuple[str, str]:
    """The heading without its number and brackets, and what those held."""
    text = unicodedata.normalize("NFKC", heading).replace("(s)", "")
    remark = " ".join([*_BRACKETS.findall(text), *(["percent"] if "%" in text else [])])
    return _NUMBER.sub("", _BRACKETS.sub(" ", text).strip()), remark


def splits(heading: str) -> Iterator[tuple[str, str]]:
    """Each start of a heading with the rest, the longest first: a unit may follow without brackets."""
    parts = _words(heading)
    for count in range(len(parts), 0, -1) if len(parts) <= _LONGEST else ():
        yield " ".join(parts[:count]), " ".join(parts[count:])


def is_hint(remark: str, role: str) -> bool:
    """Whether the remark is only a unit, a format or another word for the same field."""
    latin, chinese = _hints(role)
    rest = _AFTER_DIGITS.sub(" ", chinese.sub(" ", " ".join(words(remark))))
    # A year, as in "Crop (2018)", tells one column from another.
    digits = 8 if role == "date" else 3
    return all(word in latin or (word.isdecimal() and len(word) <= digits) for word in rest.split())


def private_role(heading: str) -> str | None:
    """The field of a heading such as "Father's Name" or "Téléphone du client"."""
    text = " ".join(_words(heading))
    if _things().search(text):
        return None
    return next((role for role, pattern in _private().items() if pattern.search(text)), None)


def is_person(heading: str) -> bool:
    return re.fullmatch(_any_of("persons"), " ".join(_words(heading))) is not None


@cache
def listed_headings() -> dict[str, list[str]]:
    return _data("columns")


def _words(text: str) -> tuple[str, ...]:
    return words(_CAMEL_CASE.sub(" ", text))


@cache
def _hints(role: str) -> tuple[frozenset[str], re.Pattern[str]]:
    hints = _data("heading-words")["hints"]
    own = [hints.get(word, word) for word in hints["fields"].get(role, "").split()]
    # The headings that are only kept have nothing in common.
    headings = [] if role == "ignore" else [role, *listed_headings()[role]]
    known = frozenset(word for text in (hints["anywhere"], *own, *headings) for word in words(text))
    return known, re.compile(_either(filter(has_chinese, known)))


@cache
def _private() -> dict[str, re.Pattern[str]]:
    person = _any_of("persons")
    return {
        "farmer_name": re.compile(
            rf"\b{person}(?: ?s)? ?{_NAME}\b|^{_NAME}{_OF} ?{person}\b"
            rf"|{person}的?(?:名称|名|称呼)$|姓名|名字$"
        ),
        "farmer_contact": re.compile(
            rf"^{person}(?: ?s)? ?{_CONTACT}$|^{_CONTACT}{_OF} ?{person}$"
            rf"|{person}的?(?:联系)?(?:方式|电话|手机|微信|邮箱|地址|住址|身份证)号?码?$"
        ),
    }


@cache
def _things() -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z]){_any_of('things')}(?![a-z])")


@cache
def _any_of(name: str) -> str:
    return _either(" ".join(words(each)) for each in _data("heading-words")["people"][name])


def _either(texts: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(texts, key=len, reverse=True)))})"


@cache
def _data(name: str) -> dict[str, Any]:
    return shipped_toml(f"cases/{name}.toml")
