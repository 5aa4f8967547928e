"""Which differences of spelling leave a name the same."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

_ACCENTS_AND_INVISIBLES = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\ufeff\x00\ud800-\udfff]")
_GAPS = re.compile(r"[\s_\-\u2010-\u2015\u2212]+")
_CHINESE = re.compile("[\u3400-\u9fff]+")
# Ligatures and apostrophes, then Chinese variants that OpenCC leaves as they are.
_VARIANTS = str.maketrans({"œ": "oe", "æ": "ae", "’": "'", "‘": "'", "銹": "锈", "菸": "烟"})
_PUNCTUATION = re.compile(r"\(s\)|[ -/:-@\[-`{-~°«»“”、。]+")
_PLURAL_ENDINGS = (
    (re.compile(r"ies?$"), "y"),
    (re.compile(r"(ch|sh)es?$"), r"\1"),
    (re.compile(r"(o|ss|us)es?$"), r"\1"),
    (re.compile(r"(eau|ou)x$"), r"\1"),
    (re.compile(r"(?<![isu])s$"), ""),
)


def fold(text: str) -> str:
    """Lower case and simplified Chinese, without accents or full-width forms. Hyphens, underscores and gaps
    become one space."""
    if text.isascii():
        return _GAPS.sub(" ", text.lower().replace("\0", "")).strip()
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    plain = unicodedata.normalize("NFC", _ACCENTS_AND_INVISIBLES.sub("", decomposed)).translate(_VARIANTS)
    return _GAPS.sub(" ", _CHINESE.sub(lambda run: _simplifier()(run[0]), plain)).strip()


@lru_cache(maxsize=16384)
def words(name: str) -> tuple[str, ...]:
    """The folded words of a name, in the singular. They are for comparing, not for showing."""
    return tuple(_singular(word) for word in _PUNCTUATION.split(fold(name)) if word)


def key(name: str) -> str:
    """Two names are the same where their keys are. Gaps do not count: "white fly" is "whiteflies"."""
    return "".join(words(name))


def has_chinese(text: str) -> bool:
    return _CHINESE.search(text) is not None


@cache
def _simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert


def _singular(word: str) -> str:
    if len(word) > 3 and word[-1] in "esx":
        for ending, stem in _PLURAL_ENDINGS:
            if ending.search(word):
                return ending.sub(stem, word)
    return word
