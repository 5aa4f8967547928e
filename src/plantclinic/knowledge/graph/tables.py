"""Facts in tables: a row's problem, its crop, and the pesticides that it lists."""

import re
from collections import defaultdict
from collections.abc import Iterator

from plantclinic.knowledge.graph.facts import PROBLEMS, Fact
from plantclinic.knowledge.graph.outline import Outline
from plantclinic.knowledge.graph.passages import Passage
from plantclinic.knowledge.graph.pesticides import (
    Offer,
    Pesticides,
    forbids,
    row_has_dose,
    treatments,
)
from plantclinic.knowledge.graph.text import flat
from plantclinic.knowledge.graph.topics import Topic, topic_in
from plantclinic.knowledge.graph.wordlists import words
from plantclinic.results.documents import DocumentTable, Section
from plantclinic.vocabulary.amounts import has_dose

_LONGEST_ROW = 4000
_LONGEST_NAMING_CELL = 150
_LONGEST_VERDICT = 30
_OF_A_DOSE = re.compile(r"rate|dose|amount|/| per |用量")

Row = dict[str, list[Passage]]
"""Cells by the role of their column."""


def table_facts(
    outline: Outline, table: DocumentTable, pesticides: Pesticides, product: list[Offer]
) -> Iterator[Fact]:
    """`product` has the actives of a label, which its rows do not repeat."""
    section = outline.section_at(table.rows[0].start)
    around, crop = outline.topic_at(section), outline.crop_of(section)
    header = " ".join(
        outline.document.text[row.start : row.end] for row in table.rows if row.role == "header"
    )
    if _is_of_other_products(header, section):
        product = []
    above: list[Offer] = []
    for whole, cells in _rows(outline, table):
        plants = [name for cell in cells["crop"] for name in _plants(cell)]
        topics = [topic for cell in cells["problem"] for topic in _problems(cell, outline, plants or crop)]
        offers = above = _named(whole, cells, pesticides, above)
        if product and (cells["problem"] or cells["crop"]) and row_has_dose(whole.text):
            offers = product
        if any(forbids(cell.flat) and len(cell.text) <= _LONGEST_VERDICT for cell in cells["other"]):
            offers = []
        # As the cell words them: field peas are not any peas.
        worded_crops = [" ".join(cell.text.split()) for cell in cells["crop"]] or crop
        for topic in topics:
            for host in plants or crop:
                yield whole.fact(topic, "damages", (host, "plant"), "tags")
        for topic in topics or ([] if cells["problem"] or around is None else [around]):
            yield from treatments(whole, topic, offers, worded_crops, header)
        if offers is product and not topics:
            yield from treatments(whole, None, offers, worded_crops, header)


def _named(whole: Passage, cells: Row, pesticides: Pesticides, above: list[Offer]) -> list[Offer]:
    named = (pesticides.offered_in(cell) for cell in cells["other"] if len(cell.text) <= _LONGEST_NAMING_CELL)
    offers = {offer.active or offer.written: offer for each in named for offer in reversed(each)}
    # A brand in brackets stands under its active.
    is_brand = any(cell.text.startswith("(") for cell in cells["other"][:1]) and has_dose(whole.text)
    return list(offers.values()) or (above if is_brand else [])


def _is_of_other_products(header: str, section: Section) -> bool:
    """A column such as "Product per ha" holds the label's own dose."""
    titles = (*flat(header).split("|"), *map(flat, section.headings[-1:]))
    return any(words("other_products").search(each) and not _OF_A_DOSE.search(each) for each in titles)


def _rows(outline: Outline, table: DocumentTable) -> Iterator[tuple[Passage, Row]]:
    by_row = defaultdict(list)
    for cell in table.cells:
        by_row[cell.row].append(cell)
    roles: dict[int, str] = {}
    for number, row in enumerate(table.rows):
        passages = {
            cell.column: outline.passage((cell.start, cell.end), None, None) for cell in by_row[number]
        }
        if row.role == "header":
            roles |= {column: role for column, cell in passages.items() if (role := _role(cell.flat))}
        elif row.end - row.start <= _LONGEST_ROW:
            cells: Row = defaultdict(list)
            for column, passage in passages.items():
                cells[roles.get(column, "other")].append(passage)
            yield outline.passage((row.start, row.end), None, None), cells


def _role(header: str) -> str | None:
    return next(
        (role for role in ("remarks", "problem", "crop") if words(f"column_{role}").search(header)), None
    )


def _plants(cell: Passage) -> list[str]:
    denial = words("negations").search(cell.flat)
    tags = (tag for tag in cell.tags if tag.type == "plant" and not (denial and denial.start() < tag.start))
    return [cell.text[tag.start : tag.end] for tag in tags]


def _problems(cell: Passage, outline: Outline, hosts: list[str]) -> list[Topic]:
    if len(cell.text) > _LONGEST_NAMING_CELL:
        return []
    text = cell.text.replace("\n", " ")
    parts = [
        part for line in text.replace("、", ",").replace(";", ",").split(",") for part in line.split(" and ")
    ]
    listed = [topic_in(part.strip(), outline.known, hosts) for part in parts if part.strip()]
    if listed and all(listed):
        return list(filter(None, listed))
    if whole := topic_in(text, outline.known, hosts):
        return [whole]
    tagged = (
        topic_in(text[tag.start : tag.end], outline.known, hosts) for tag in cell.tags if tag.type in PROBLEMS
    )
    return list(filter(None, tagged))
