"""The patterns of data/registers/cues, and the plain spelling that they are matched against."""

import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import rtoml

from plantclinic.vocabulary.spelling import fold

# Folding would turn "7¹" into 71, and lose the dash of a range.
_RAISED = re.compile("[¹²³⁰⁴-⁹ªᵃ-ᶻ①-⒛†‡§※]+")
_DASH = re.compile("[-~\u2010-\u2015\u2212\u2500\u301c\u223c\uff0d\uff5e\ufe63]")
_VARIANTS = str.maketrans("~著乾ㄧ薰週", "-着干一熏周")
_CHINESE_GAP = re.compile(r"(?<=[\u3400-\u9fff]) | (?=[\u3400-\u9fff])")
_DIGITS = {sign: value for signs in ("〇一二三四五六七八九", "零壹两") for value, sign in enumerate(signs)}
_TENS = {"十": 10, "廿": 20, "卅": 30, "百": 100}
_NUMERAL = f"[{''.join(_DIGITS)}{''.join(_TENS)}]{{1,5}}"
_COUNTED = re.compile(
    rf"(?<!第){_NUMERAL}(?=(?:[-至到、或]{_NUMERAL})?个?(?:天|日|周|星期|月|年|小时|次|遍))"
)
_PIECE = re.compile(r"(?<!\?P)<([A-Z_]+)>")


@cache
def cue_tables() -> dict[str, Any]:
    tables: dict[str, Any] = {}
    for file in files("plantclinic").joinpath("data/registers/cues").iterdir():
        tables.update(rtoml.loads(file.read_text("utf-8")))
    return tables


@cache
def pattern(source: str) -> re.Pattern[str]:
    """<NAME> stands for any of the patterns that are listed under that name."""
    while (expanded := _PIECE.sub(_alternatives, source)) != source:
        source = expanded
    # With ASCII rules, a word also ends where Chinese begins.
    return re.compile(source, re.ASCII)


def cue(name: str) -> re.Pattern[str]:
    return pattern(f"<{name}>")


def says(name: str, text: str) -> bool:
    return cue(name).search(text) is not None


@lru_cache(maxsize=8192)
def plain(text: str) -> str:
    """Folded, with one kind of dash, a star for each footnote mark, and counts in figures."""
    folded = fold(_DASH.sub("~", _RAISED.sub("*", text.replace("-to-", " to ")))).translate(_VARIANTS)
    folded = _COUNTED.sub(_in_figures, _CHINESE_GAP.sub("", folded))
    return cue("SPELT_COUNT").sub(lambda word: str(cue_tables()["number_words"][word[0]]), folded)


def _alternatives(piece: re.Match[str]) -> str:
    return f"(?:{'|'.join(cue_tables()[piece[1]])})"


def _in_figures(numeral: re.Match[str]) -> str:
    signs = numeral[0]
    if len(signs) == 2 and all(sign in _DIGITS for sign in signs):
        first, second = (_DIGITS[sign] for sign in signs)
        # 两三天 is "two or three days", but 二一天 is 21.
        return f"{first}-{second}" if second == first + 1 else f"{first}{second}"
    if re.search(f"[{''.join(_DIGITS)}]{{2}}|百.$", signs.replace("零", "_")):
        return signs
    total = digit = 0
    for sign in signs:
        if sign in _TENS:
            total, digit = total + (digit or 1) * _TENS[sign], 0
        else:
            digit = _DIGITS[sign]
    return str(total + digit)
