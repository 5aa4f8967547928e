"""The pages' own words, from `wording/`, beside those that the whole clinic shares."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from plantclinic.results.base import Language
from plantclinic.wording import catalogue

_FLAG = re.compile(r"`?(?<![\w-])--([a-z][a-z-]*)`?")
_COUNTED = re.compile(r"(?<![\d.,])(\d+)((?: [^\W\d]+\(s\))+)")
_QUOTES = {"en": "“{}”", "zh": "“{}”", "fr": "« {} »"}


@cache
def own_messages() -> dict[str, dict[Language, str]]:
    messages: dict[str, dict[Language, str]] = {}
    for file in files(__package__).joinpath("wording").iterdir():
        messages.update(tomllib.loads(file.read_text(encoding="utf-8")))
    return messages


def text(language: Language, code: str, /, **values: object) -> str:
    return (own_messages().get(code) or catalogue()[code])[language].format(**values)


def without_flags(message: str, language: Language) -> str:
    """A message names a flag of the command line. A page has a field in its place: `input_NAME`."""

    def label(flag: re.Match[str]) -> str:
        known = own_messages().get(f"input_{flag[1].replace('-', '_')}")
        return _QUOTES[language].format(known[language]) if known else flag[0]

    return _in_number(_FLAG.sub(label, message), language)


def _in_number(message: str, language: Language) -> str:
    """Turns 1 day(s) into 1 day."""

    def agreed(counted: re.Match[str]) -> str:
        is_one = counted[1] == "1" or (counted[1] == "0" and language == "fr")
        return counted[0].replace("(s)", "" if is_one else "s")

    return _COUNTED.sub(agreed, message) if "(s)" in message else message
