"""What a prescription still names once its known actives are taken out."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files

import rtoml

from plantclinic.vocabulary.amounts import NUMBER_WORD, dose_spans
from plantclinic.vocabulary.dosage import CHINESE_FORMULATION, FORMULATION, names_something
from plantclinic.vocabulary.spelling import fold, has_chinese

_BLANK = "\n"
_WORD = re.compile(r"[\u3400-\u9fff]+|(?:[^\W_\u3400-\u9fff]|[\u0300-\u036f\u00ad\u200b-\u200d])+")
_INSIDE_A_NAME = re.compile(r"[ \t\xa0]*|[-\u2010\u2011]")
_FIGURE = re.compile(
    rf"(?<![\d.,])\d+(?:[.,]\d+)?(?:\s?[-–~～至]\s?[\d.]+)?\s?"
    rf"(?:[%％]|(?:{FORMULATION}|x|times|days?|weeks?|jours?)(?![a-z])|[天日次周遍月年])"
    r"|(?<!\d)\d+(?:[.,:/-]\d+)+|百分之[零一二三四五六七八九十点]+|[一二两三四五六七八九十半]{1,3}[天次周遍]",
    re.IGNORECASE,
)
_CHINESE_LINK = re.compile(r"(?<=\n)加|(?<![\u3400-\u9fff])用|[加等](?![\u3400-\u9fff])")
# With no figure before them, these are syllables, as in 使百克.
_ENDS_A_BRAND = re.compile(r"(?<=[\u3400-\u9fff])[百万萬]克")
# Chinese growers know some pesticides by a number alone.
_CODE = re.compile(r"[1-9]\d{2,3}(?<!0)")


def leftover_names(text: str, read: Iterable[tuple[int, int]]) -> list[str]:
    """As they are written, in order, and each once."""
    rest = _blanked(text, read)
    rest = _blanked(rest, (span for span in dose_spans(rest) if not _ENDS_A_BRAND.fullmatch(rest, *span)))
    rest = _blanked(rest, (figure.span() for figure in _FIGURE.finditer(rest)))
    rest = _blanked(rest, _chinese_fillers(rest))
    rest = _blanked(rest, (link.span() for link in _CHINESE_LINK.finditer(rest)))
    rest = _blanked(rest, (word.span() for word in _WORD.finditer(rest) if _is_filler(word[0])))
    with_codes = has_chinese(text) or len(text.split()) == 1
    names = (name for run in _runs(rest) if (name := _name(rest, run, with_codes)))
    return list(dict.fromkeys(names))


def _blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    letters = list(text)
    for start, end in spans:
        letters[start:end] = _BLANK * (end - start)
    return "".join(letters)


def _chinese_fillers(text: str) -> Iterator[tuple[int, int]]:
    if not has_chinese(text):
        return
    simplified = "".join(fold(letter)[:1] if has_chinese(letter) else letter for letter in text)
    yield from (filler.span() for filler in _chinese_filler().finditer(simplified))


def _is_filler(word: str) -> bool:
    folded = fold(word)
    if has_chinese(folded):
        return len(folded) == 1 or set(folded) <= _words("zh_letters")
    if folded.isdigit():
        return False
    letters = folded.strip("0123456789")
    # A capital may end a product's name, as in Karate K.
    if len(word) == 1:
        return not word.isupper()
    return (
        letters in _words("latin") or bool(re.fullmatch(NUMBER_WORD, letters)) or not names_something(letters)
    )


def _runs(text: str) -> Iterator[list[re.Match[str]]]:
    """Words that follow each other in one script."""
    run: list[re.Match[str]] = []
    for word in _WORD.finditer(text):
        if run and not _continues(text, run[-1], word):
            yield run
            run = []
        run.append(word)
    yield run


def _continues(text: str, first: re.Match[str], second: re.Match[str]) -> bool:
    gap = text[first.end() : second.start()]
    if has_chinese(first[0]) or has_chinese(second[0]):
        return not gap and not (first[0].isdigit() or second[0].isdigit())
    if first[0].isdigit() or second[0].isdigit():
        return gap == "-"
    return _INSIDE_A_NAME.fullmatch(gap) is not None


def _name(text: str, run: list[re.Match[str]], with_codes: bool) -> str | None:
    name = text[run[0].start() : run[-1].end()] if run else ""
    if name.isdigit():
        return name if with_codes and _CODE.fullmatch(name) else None
    return name if any(len(word[0]) > 1 for word in run) and names_something(name) else None


@cache
def _chinese_filler() -> re.Pattern[str]:
    words = sorted(_words("zh"), key=len, reverse=True)
    return re.compile("|".join([CHINESE_FORMULATION, *words]))


@cache
def _words(kind: str) -> frozenset[str]:
    text = files("plantclinic").joinpath("data/vocabulary/everyday.toml").read_text("utf-8")
    return frozenset(rtoml.loads(text)["fillers"][kind].split())
