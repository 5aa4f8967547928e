"""Amounts of product in free text. Patterns are for unfolded text, so that the rest stays as written."""

import re
from functools import cache

_DIGITS = r"(?:\d+(?:[.,．]\d+|/\d+|[ \u00a0\u202f]\d{3}(?!\d)){0,6}|(?<![a-z.])\.\d+|[½¼¾])"
NUMBER_WORD = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    "|(?:twen|thir|fou?r|fif|six|seven|eigh|nine)ty|hundred|thousand|half|quarter"
    "|une?|deux|trois|quatre|cinq|sept|huit|neuf|dix|onze|douze|treize|quatorze|quinze|seize|vingts?|trente"
    "|quarante|cinquante|soixante|cents?|mille|demie?"
)
_WORDS = rf"\b(?:an? )?(?:{NUMBER_WORD})(?:[ -](?:{NUMBER_WORD}|and|an?|of|et|point|virgule)\b){{0,8}}\b"
_CHINESE_DIGIT = "[零〇一二两兩三四五六七八九十百千万萬半]"
_CHINESE_NUMBER = rf"{_CHINESE_DIGIT}{{1,12}}(?:[点點]{_CHINESE_DIGIT}{{1,4}})?"
_TO = r"\s?(?:[-–—~～至到]|to|à|or|ou)\s?"
_LATIN_UNIT = (
    r"(?:(?:milli|kilo|centi)?(?:gra+m(?:me)?|lit+(?:re|er|ar|r|e)?)|kilo|gr?m|gr|[mk]g|g|[mcdh]l|m\.l|mil+i"
    r"|ltr?|cc|ppm|(?:fl\.? ?|fluid )?(?:oz|ounce)|pt|pint|qt|quart"
    r"|lb|pound|tsp|tbsp|(?:tea|table)?spoon(?:ful)?|cuill[eè]re|gal(?:lon)?|drop|goutte"
    r"|tablet)s?|l(?!['’])"
)
_CHINESE_UNIT = "毫升|毫克|千克|公斤|公克|公升|倍液?|[克升斤]"
_UNIT = rf"(?:(?:{_LATIN_UNIT})(?:(?![a-zà-ÿ])|(?=per))|{_CHINESE_UNIT})"
_BASIS = (
    r"(?:(?:ha|hac|hectare|acre|ac|mu|bigha|katha|pump|tank|plant|plante|tree|arbre|m2|m²)s?(?![a-z])"
    r"|公[顷頃]|平方米|[亩畝株])"
)
_NUMBER = rf"(?:(?<!\d){_DIGITS}|{_WORDS}|{_CHINESE_NUMBER})"
_RANGE = rf"{_NUMBER}(?:{_TO}{_NUMBER})?"
_PER = rf"\.?\s*(?:[/／每]|per|par|prati)\s*(?:{_RANGE}\s*)?(?:{_UNIT}|{_BASIS})"
_PERCENT = r"\s?(?:[%％]|per\s?cent\b)"
_BELOW_ONE = r"(?<![\d.,．])(?:[0０][.,．]|(?<![a-z])\.)\d+"
_SHARE_OF = r"\s*(?:of|des?|du)\s+(?:the\s+)?(?:plant|lea[fv]|fruit|tree|crop|field|feuille|arbre)"
# Each starts like this, and none within a word. Saying so first makes the search several times as fast.
_START = rf"(?:(?=[\d.@每½¼¾]|{_CHINESE_DIGIT})|\b(?=[a-z])(?=(?:an? )?(?:{NUMBER_WORD})))"
_AMOUNT = (
    rf"{_START}(?:(?:@\s*|每{_BASIS})?{_RANGE}[\s-]*{_UNIT}(?:{_PER}){{0,3}}"
    rf"|@\s*{_RANGE}(?![.,]?\d|(?:{_TO}\d+)?\s*(?:days?|weeks?|jours?)\b)(?:{_PERCENT})?(?:{_PER}){{0,3}}"
    rf"|{_RANGE}\s*(?:/|per|par)\s*(?:{_RANGE}\s*)?{_UNIT}"
    rf"|{_RANGE}{_PERCENT}(?=\s*(?:solution|溶液))"
    rf"|{_BELOW_ONE}(?:(?:{_PERCENT})?{_TO}{_DIGITS})?{_PERCENT}(?!{_SHARE_OF})"
    r"|(?<![\d:])1\s?[:：]\s?\d{3,})"
)


def without_doses(text: str) -> str:
    """Each mass, volume, dilution or rate becomes `…`; other figures stay."""
    return text and _amount().sub("…", text)


def has_dose(text: str) -> bool:
    return _amount().search(text) is not None


def dose_spans(text: str) -> list[tuple[int, int]]:
    return [amount.span() for amount in _amount().finditer(text)]


@cache
def _amount() -> re.Pattern[str]:
    """It is slow to compile, and most commands never use it."""
    return re.compile(_AMOUNT, re.IGNORECASE)
