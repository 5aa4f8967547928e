"""Numbers an answer's documents, and writes its lines as text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from plantclinic.answers.lines import Line
from plantclinic.results.answers import AnswerSource, Citation, Quote
from plantclinic.wording import Wording

MOST_SOURCES = 5
_WIDE_ENDS = ("。", "；", "？", "！")
# A document's own reference must not pass for one of the answer's.
_LIKE_A_MARK = re.compile(r"\[(\s*\d[\d\s,–-]*)\]")


class Numbering:
    def __init__(self, lines: Sequence[Line], leading: Sequence[int], nearest: Sequence[Quote]) -> None:
        """Cited documents come first, with `leading` ones at their head, and then the nearest others."""
        self._cited = list(dict.fromkeys(quote for line in lines for quote in line.quotes))
        firsts = {quote.document: quote for quote in reversed(self._cited)}
        order = [
            each for each in dict.fromkeys([*leading, *(q.document for q in self._cited)]) if each in firsts
        ]
        self._firsts = [firsts[each] for each in order]
        for quote in nearest:
            if all((quote.title, quote.url) != (each.title, each.url) for each in self._firsts):
                self._firsts.append(quote)
        self._numbers = {quote.document: number for number, quote in enumerate(self._firsts, 1)}

    def sources(self) -> list[AnswerSource]:
        cited = {quote.document for quote in self._cited}
        return [
            AnswerSource(**dict(quote), number=number, cited=quote.document in cited)
            for number, quote in enumerate(self._firsts[:MOST_SOURCES], 1)
        ]

    def citations(self) -> list[Citation]:
        return [Citation(**dict(quote), number=self._numbers[quote.document]) for quote in self._cited]

    def text(self, lines: Sequence[Line], wording: Wording) -> str:
        return "".join(self._pieces(lines, wording)).strip()

    def _pieces(self, lines: Sequence[Line], wording: Wording) -> Iterator[str]:
        gap, previous = "" if wording.language == "zh" else " ", ""
        for (style, _), group in groupby(lines, _paragraph):
            if style == "entry":
                yield gap + wording.text("answer_comma").join(self._marked(group))
            elif style == "item":
                yield from (f"\n- {_unmarked(line.text)}{self._marks(line)}" for line in group)
            elif style == "sentence":
                yield "\n" + "\n" * (previous not in ("title", "heading")) + _joined(self._marked(group))
            else:
                ending = wording.text("answer_colon") if style == "heading" else ""
                apart = "\n" if previous == "title" else "\n\n"
                yield from (f"{apart}{_unmarked(line.text)}{ending}" for line in group)
            previous = style

    def _marked(self, lines: Iterable[Line]) -> Iterator[str]:
        """A run of lines from the same documents has its mark once, at its end."""
        for marks, run in groupby(lines, self._marks):
            *others, last = run
            yield from (_unmarked(line.text) for line in others)
            yield _unmarked(last.text) + marks

    def _marks(self, line: Line) -> str:
        numbers = sorted({self._numbers[quote.document] for quote in line.quotes})
        return " " * bool(numbers) + "".join(f"[{number}]" for number in numbers)


def as_evidence(lines: Sequence[Line], wording: Wording) -> list[Line]:
    """For a language model: a list is one piece."""
    pieces: list[Line] = []
    for style, group in groupby(lines, lambda line: line.style):
        run = list(group)
        if style == "entry":
            names = wording.text("answer_comma").join(line.text for line in run)
            text = wording.text("answer_labelled", label=pieces.pop().text, text=names)
            pieces.append(Line(text, tuple(dict.fromkeys(quote for line in run for quote in line.quotes))))
        elif style in ("title", "heading"):
            pieces += [Line(line.text, style="heading") for line in run]
        else:
            pieces += run
    return pieces


def _paragraph(line: Line) -> tuple[str, bool]:
    """The clinic's own sentences stand apart from those that it quotes."""
    return line.style, line.style == "sentence" and bool(line.quotes)


def _joined(sentences: Iterable[str]) -> str:
    return "".join(each if each.endswith(_WIDE_ENDS) else f"{each} " for each in sentences).rstrip()


def _unmarked(text: str) -> str:
    return _LIKE_A_MARK.sub(r"(\1)", text)
