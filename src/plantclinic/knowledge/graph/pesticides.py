"""The pesticides that a passage offers against a problem, and its words on how they were used."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from plantclinic.knowledge.graph.facts import Fact
from plantclinic.knowledge.graph.lexicon import Lexicon
from plantclinic.knowledge.graph.passages import Passage
from plantclinic.knowledge.graph.text import HAN, flat, spelling
from plantclinic.knowledge.graph.topics import Topic
from plantclinic.knowledge.graph.wordlists import words
from plantclinic.results.documents import Span
from plantclinic.vocabulary import ActiveFinder, Vocabulary
from plantclinic.vocabulary.amounts import has_dose
from plantclinic.vocabulary.spelling import has_chinese

_OPTION_END = re.compile(r",(?!\d{3})|(?<=[液克升])(?=[、或])")
# Its unit is in the table's header.
_BARE_FIGURE = re.compile(r"\| \d[\d.,–~ -]* \|")
_LIMIT_WITHIN = 40
_TEXTS_REMEMBERED = 4096


class Offer(NamedTuple):
    written: str
    active: str | None
    """None for a product that the vocabulary lacks."""
    span: Span


class Pesticides:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._finder = ActiveFinder(vocabulary)
        # Titles and headings come with each passage, and the best passages with many queries.
        self._all_named_in = lru_cache(_TEXTS_REMEMBERED)(self._find_all)

    def all_named_in(self, text: str) -> list[str]:
        """Also those that it advises against, each by its active's name if that is known."""
        return list(self._all_named_in(text))

    def each_named_in(self, text: str) -> list[Offer]:
        return self.named_in(text, flat(text), denied=True)

    def are_named_in(self, flat_text: str) -> bool:
        """Quick, and so without regard to context."""
        return any(self._names.find(flat_text)) or bool(self._product.search(flat_text))

    def named_in(self, text: str, flat_text: str, denied: bool = False) -> list[Offer]:
        """A document is read as spelt: a near miss is no pesticide."""
        offers: list[Offer] = []
        taken: list[Span] = []
        # The finder tries every word as a misspelling, which is too slow for whole documents.
        for mention in self._finder.mentions(text) if any(self._names.find(flat_text)) else ():
            start = text.find(mention.written, taken[-1][1] if taken else 0)
            taken.append((start, start + len(mention.written)))
            if mention.how != "misspelling" and (denied or not mention.negated):
                offers += [Offer(mention.written, active, taken[-1]) for active in mention.actives]
        for product in self._product.finditer(flat_text):
            start, end = product.span("name")
            if not any(first < end and start < last for first, last in taken):
                offers.append(Offer(text[start:end], None, (start, end)))
        return offers

    def offered_in(self, passage: Passage) -> list[Offer]:
        offers = self.named_in(passage.text, passage.flat)
        return [offer for offer in offers if not _is_warned_of(passage, _option(passage, offer, offers))]

    def _find_all(self, text: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(offer.active or offer.written for offer in self.each_named_in(text)))

    @cached_property
    def _names(self) -> Lexicon[bool]:
        actives = (
            name for active in self._vocabulary.actives() for name in (*active.all_names, *active.includes)
        )
        brands = (brand.name for brand in self._vocabulary.trade_names())
        return Lexicon(dict.fromkeys(map(spelling, (*actives, *brands)), True))

    @cached_property
    def _product(self) -> re.Pattern[str]:
        return re.compile(
            rf"\d ?% ?的?(?P<name>[{HAN}][{HAN}·•?]{{1,9}}?)(?:{words('formulations').chinese})"
        )


def treatments(
    passage: Passage,
    topic: Topic | None,
    offers: list[Offer],
    crops: Sequence[str],
    header: str | None = None,
) -> Iterator[Fact]:
    """A use needs a dose. Its whole sentence or row is quoted, as its basis or a limit may be anywhere.

    A row has a `header`, if only an empty one.
    """
    context = {"against": topic and topic.name, "crop": ", ".join(crops), "header": header}
    said = {name: value for name, value in context.items() if value}
    for offer in offers:
        active = {"active": offer.active} if offer.active else {}
        if topic:
            yield passage.fact(topic, "treated_with", (offer.written, "pesticide"), "tags", **active)
        if header is None:
            is_dosed = has_dose(passage.text[slice(*_option(passage, offer, offers))])
        else:
            is_dosed = row_has_dose(passage.text)
        if is_dosed:
            pesticide = Topic(offer.written, "pesticide")
            yield passage.fact(pesticide, "has_use", (passage.text, "use"), "tags", **active, **said)


def row_has_dose(row: str) -> bool:
    return has_dose(row) or bool(_BARE_FIGURE.search(row))


def forbids(clause: str) -> bool:
    """ "Do not apply more than" and "do not use within" only limit a use."""
    found = words("forbidden").finditer(clause)
    return any(not words("limits").search(clause[each.end() : each.end() + _LIMIT_WITHIN]) for each in found)


def _option(passage: Passage, offer: Offer, offers: list[Offer]) -> Span:
    """In Chinese, one sentence lists many products. What follows each, up to the next, is said of it."""
    if not has_chinese(passage.flat):
        return 0, len(passage.text)
    starts = [0, *(found.end() for found in _OPTION_END.finditer(passage.flat))]
    own, *others = (starts[bisect_right(starts, each.span[0]) - 1] for each in (offer, *offers))
    return own, min((start for start in others if start > own), default=len(passage.text))


def _is_warned_of(passage: Passage, option: Span) -> bool:
    clause = passage.flat[slice(*option)]
    is_doubted = words("useless", "warned_of").search(clause) and not has_dose(passage.text[slice(*option)])
    return bool(is_doubted) or forbids(clause)
