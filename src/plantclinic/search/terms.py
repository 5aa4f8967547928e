"""Cuts text into the terms that it is matched by. A term is a number below SPACE, so no dictionary is kept.

Chinese goes by pairs of characters: word segmenters split the names of pests and pesticides.
"""

import hashlib
import re
import zlib
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, pairwise

from plantclinic.vocabulary.spelling import fold, has_chinese
from plantclinic.vocabulary.spelling import words as singular_words

SPACE = 2**20

_CLAUSE_END = re.compile(r"[,;.!?。、।]| but | mais |但")
# Not \w, which leaves out the vowel signs of Indian scripts.
_WORD = re.compile(r"[\u3400-\u9fff]+|[^\s!-/:-@\[-`{-~\u2000-\u206f\u3000-\u303f\u3400-\u9fff]+")
_DENIAL = re.compile(r"\b(?:no|not|without|sans|pas|aucune?)\b|没有|未见|未发现|无")
_FILLERS = frozenset(
    "a about an and are at by for from has have how i in is it me my of on or the to what with "  # noqa: SIM905
    "au aux d de des du en et l la le les sur un une".split()
)


def words(text: str) -> list[str]:
    return _words(fold(text))


def word_terms(text: str) -> set[int]:
    """Words, and neighbours within a clause. "No white powder" shares none with "white powder"."""
    terms: set[int] = set()
    for clause in _CLAUSE_END.split(fold(text)):
        affirmed, *denied = _DENIAL.split(clause)
        said = [*_words(affirmed), *(["not"] if denied else [])]
        said += [f"not {word}" for part in denied for word in _words(part)]
        terms.update(
            map(_number, chain(said, map("+".join, pairwise(said)), ["+".join(said)] * (len(said) > 2)))
        )
    return terms


def affirmed_clauses(text: str) -> list[str]:
    """Folded, and each cut short where it says "no"."""
    return [_DENIAL.split(clause, maxsplit=1)[0] for clause in _CLAUSE_END.split(fold(text))]


def units(folded: str) -> list[str]:
    """Words in the singular, and whole runs of Chinese."""
    return [unit for chunk in folded.split() for unit in _units(chunk)]


def letter_terms(text: str) -> set[int]:
    """Pieces of words, which still match where a word is misspelt."""
    return set(chain.from_iterable(map(_pieces, words(text))))


def shared_words(query: str, text: str) -> list[str]:
    """In the query's order, with Chinese pairs joined up again."""
    theirs = set(words(text))
    shared: list[str] = []
    for run in _WORD.findall(fold(query)):
        joining = False
        for word in _split(run):
            if word in theirs:
                shared.append(shared.pop() + word[1:] if joining else word)
            joining = word in theirs
    return list(dict.fromkeys(shared))


def number_of(text: str) -> int:
    """For a whole text, which it tells from any other. It is above zero, and fits a signed 64-bit field."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()) >> 1 | 1


def _words(folded: str) -> list[str]:
    runs: list[str] = _WORD.findall(folded)
    found = [word for run in runs for word in _split(run)] if has_chinese(folded) else runs
    return [word for word in found if word not in _FILLERS]


@lru_cache(maxsize=2**15)
def _units(chunk: str) -> tuple[str, ...]:
    return tuple(word for run in _WORD.findall(chunk) for word in singular_words(run))


def _split(run: str) -> Iterator[str]:
    return map("".join, pairwise(run)) if len(run) > 1 and has_chinese(run) else iter([run])


@lru_cache(maxsize=2**16)
def _pieces(word: str) -> tuple[int, ...]:
    if has_chinese(word):
        return tuple(map(_number, (word, *word)))
    padded = f" {word} "
    return tuple(
        _number(padded[start : start + size]) for size in (3, 4) for start in range(len(padded) - size + 1)
    )


def _number(term: str) -> int:
    return zlib.crc32(term.encode(errors="replace")) % SPACE
