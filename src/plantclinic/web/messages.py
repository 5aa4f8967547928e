"""The pages' own words, from `wording/`, beside those that the whole clinic shares."""

import re
from functools import cache
from string import Formatter

from plantclinic.results.base import Language
from plantclinic.wording import catalogue, messages_in

_FLAG = re.compile(r"`?(?<![\w-])--([a-z][a-z-]*)`?")
_FLAGS_AT_THE_END = re.compile(r" ?[(（][^()（）]*--[a-z][^()（）]*[)）]$")
_ON_A_PAGE = "on_a_page_"
_COUNTED = re.compile(r"(?<![\d.,])(\d+)((?: [^\W\d]+\(s\))+)")
_QUOTES = {"en": "“{}”", "zh": "“{}”", "fr": "« {} »"}


def own_messages() -> dict[str, dict[Language, str]]:
    return messages_in("web/wording")


def text(language: Language, code: str, /, **values: object) -> str:
    return (own_messages().get(code) or catalogue()[code])[language].format(**values)


def quoted(words: str, language: Language) -> str:
    return _QUOTES[language].format(words)


def without_flags(message: str, language: Language) -> str:
    """A message names a flag of the command line. A page has a field in its place: `input_NAME`."""

    def label(flag: re.Match[str]) -> str:
        known = own_messages().get(f"input_{flag[1].replace('-', '_')}")
        return quoted(known[language], language) if known else flag[0]

    if "--" in message or "plantclinic " in message:
        message = _FLAG.sub(label, _for_a_page(_FLAGS_AT_THE_END.sub("", message)))
    return _in_number(message, language)


def _for_a_page(message: str) -> str:
    for pattern, words in _page_forms():
        if found := pattern.search(message):
            message = message.replace(found[0], words.format(**found.groupdict()))
    return message


@cache
def _page_forms() -> list[tuple[re.Pattern[str], str]]:
    """`on_a_page_CODE` stands in for a message that names a command, also where that was stored long ago."""
    return [
        (pattern_of(catalogue()[code.removeprefix(_ON_A_PAGE)][language]), words)
        for code, versions in own_messages().items()
        if code.startswith(_ON_A_PAGE)
        for language, words in versions.items()
    ]


def pattern_of(template: str) -> re.Pattern[str]:
    pattern = ""
    for words, name, _, _ in Formatter().parse(template):
        value = f"(?P={name})" if f"(?P<{name}>" in pattern else f"(?P<{name}>.{{1,2000}}?)"
        pattern += re.escape(words) + (value if name else "")
    return re.compile(f"^{pattern}" if template.startswith("{") else pattern)


def _in_number(message: str, language: Language) -> str:
    """Turns 1 day(s) into 1 day."""

    def agreed(counted: re.Match[str]) -> str:
        is_one = counted[1] == "1" or (counted[1] == "0" and language == "fr")
        return counted[0].replace("(s)", "" if is_one else "s")

    return _COUNTED.sub(agreed, message) if "(s)" in message else message
