"""An answer's plain text as headings, paragraphs and lists, with its marks as citations that open."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from plantclinic.results.answers import Answer, Citation
from plantclinic.results.similar import ActiveCheck
from plantclinic.wording import catalogue

_MARK = re.compile(r" ?\[(\d{1,5})\]")
_LABEL = re.compile(r"[^\[.。:：]{1,140}(?::(?= |$)|：)")
_ENDINGS = tuple(".。?？!！]")
_TONES = {
    "answer_named_banned": "danger",
    "answer_named_not_registered": "danger",
    "answer_named_unchecked": "warning",
    "answer_quoted_doses": "warning",
    "answer_chemical": "warning",
}
_TERM = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]{4,}")
_SHARED = 0.7


class Piece(NamedTuple):
    words: str
    number: int | None = None
    """Of the mark that follows them."""
    quotes: Sequence[int] = ()
    """The places, among that document's quotes, of those that the words repeat."""


@dataclass
class Block:
    kind: Literal["title", "heading", "question", "paragraph"]
    label: str = ""
    text: list[Piece] = field(default_factory=list)
    items: list[list[Piece]] = field(default_factory=list)
    tone: str = ""
    has_options: bool = False
    """Its items were the options, whose cards stand in their place."""


class Cited(NamedTuple):
    quotes: list[Citation]
    pesticides: list[ActiveCheck]


def cited_in(answer: Answer, named_in: Callable[[str], list[str]]) -> dict[int, Cited]:
    """By their documents' numbers."""
    quotes: dict[int, list[Citation]] = {}
    for citation in sorted(answer.citations, key=lambda each: each.number):
        quotes.setdefault(citation.number, []).append(citation)

    def checks(own: list[Citation]) -> list[ActiveCheck]:
        names = {name.casefold() for each in own for name in named_in(each.quote)}
        text = " ".join(each.quote for each in own).casefold()
        return [
            each for each in answer.pesticides if (name := each.active.casefold()) in names or name in text
        ]

    return {number: Cited(own, checks(own) if answer.pesticides else []) for number, own in quotes.items()}


def blocks_of(text: str, answer: Answer | None = None, cited: dict[int, Cited] | None = None) -> list[Block]:
    """A draft has only its text."""
    products = [each.product for each in answer.options] if answer else []
    questions = [note.message for note in answer.questions] if answer else []
    blocks: list[Block] = []
    for line, items, opens in _lines(text):
        block = _block(line, opens, questions, cited or {})
        block.has_options = 0 < len(products) == len(items) and all(map(str.startswith, items, products))
        block.items = [] if block.has_options else [_pieces(item, cited or {}) for item in items]
        blocks.append(block)
    return blocks


def _lines(text: str) -> Iterator[tuple[str, list[str], bool]]:
    """Each with the items under it, and whether it opens a paragraph that has more."""
    for paragraph in filter(None, text.split("\n\n")):
        runs = re.split(r"\n(?!- )", paragraph)
        for at, run in enumerate(runs):
            line, *items = f"\n{run}".split("\n- ")
            yield line.strip(), items, at == 0 and bool(items or runs[1:])


def _block(line: str, opens: bool, questions: list[str], cited: dict[int, Cited]) -> Block:
    if any(line.endswith(question) for question in questions):
        return Block("question", text=_pieces(line, cited))
    if label := _LABEL.match(line) or _toned().match(line):
        label = _toned().match(line) or label
        rest, tone = line[label.end() :], _TONES.get(label.lastgroup or "", "")
        return Block("paragraph" if rest else "heading", label[0], _pieces(rest, cited), tone=tone)
    if line and opens and not line.endswith(_ENDINGS):
        return Block("title", line)
    return Block("paragraph", text=_pieces(line, cited))


@cache
def _toned() -> re.Pattern[str]:
    """The headings that warn, in any language."""
    headings = (f"(?P<{code}>{'|'.join(map(re.escape, catalogue()[code].values()))})" for code in _TONES)
    return re.compile(rf"(?:[^\[]* – )?(?:{'|'.join(headings)}) ?[:：]")


def _pieces(line: str, cited: dict[int, Cited]) -> list[Piece]:
    *marked, rest = _MARK.split(line)
    pieces, said = [], set[str]()
    for words, number in zip(marked[::2], map(int, marked[1::2]), strict=True):
        said = _terms(words) or said
        quotes = cited[number].quotes if number in cited else []
        repeated = [at for at, each in enumerate(quotes) if quotes[1:] and _overlap(said, _terms(each.quote))]
        pieces.append(Piece(words, number, repeated))
    return [*pieces, Piece(rest)] if rest else pieces


def _terms(text: str) -> set[str]:
    return set(_TERM.findall(text.casefold()))


def _overlap(said: set[str], quoted: set[str]) -> bool:
    return len(said & quoted) > _SHARED * min(len(said), len(quoted))
