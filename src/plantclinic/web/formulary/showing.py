"""What the formulary's templates need worked out."""

from typing import NamedTuple

from plantclinic.clinic.entries import Dossier
from plantclinic.formulary.phrasing import Line, dose_line, timing_lines
from plantclinic.formulary.quoting import Quote
from plantclinic.formulary.topics import topics_of
from plantclinic.results.options import ListedUse, Source
from plantclinic.wording import Wording


class Evidence(NamedTuple):
    source: Source
    words: str
    """Those of the quote that were read."""
    address: str | None


class Comparison(NamedTuple):
    """What the clinic would say, beside what it rests on."""

    name: str
    label: str | None
    lines: list[Line]
    evidence: list[Evidence]


def key_lines(use: ListedUse, wording: Wording) -> list[Line]:
    """The dose, and what keeps it from the harvest."""
    wait, *timing = timing_lines(use, wording)
    dose = Line(dose_line(use, wording), figure=use.dose.as_written if use.dose else "")
    stages = [line for line in timing if "last_stage" in line.fields]
    return [dose, *(stages if "last_stage" in wait.fields else [wait, *stages])]


def comparisons(dossier: Dossier, wording: Wording) -> list[Comparison]:
    """All that a card would say. The notes that it shows whole are among the entry's `other_words`."""
    use = dossier.use
    named = {"product": use.product, "registration": use.registration, "crop": use.crop, "target": use.target}
    rows: list[tuple[str, str | None, list[Line]]] = [
        (name, None, [Line(text, (name,))]) for name, text in named.items() if text
    ]
    notes = tuple(quote.cell.text for quote in dossier.quotes if quote.field is None)
    for topic in topics_of(use, wording):
        if topic.name == "when":
            wait, *timing = topic.lines
            rows.append(("phi", wording.text("show_before_harvest"), [wait]))
            rows += [(topic.name, topic.label, [line]) for line in timing]
        elif topic.name == "conditions":
            rows.append((topic.name, topic.label, [x for x in topic.lines if not x.text.endswith(notes)]))
        elif topic.name != "not_checked":
            rows.append((topic.name, topic.label, topic.lines))
    return [Comparison(name, label, lines, _evidence(dossier, lines)) for name, label, lines in rows if lines]


def other_words(dossier: Dossier, compared: list[Comparison]) -> list[Evidence]:
    """The rest of what an approval covers."""
    shown = {(each.source, each.words) for row in compared for each in row.evidence}
    rest = (Evidence(quote.cell.source, quote.cell.text, _address(quote)) for quote in dossier.quotes)
    return [each for each in dict.fromkeys(rest) if (each.source, each.words) not in shown]


def _evidence(dossier: Dossier, lines: list[Line]) -> list[Evidence]:
    fields = [name for line in lines for name in line.fields if name in dossier.use.sources]
    return [*dict.fromkeys(_cited(dossier, name) for name in fields)]


def _cited(dossier: Dossier, name: str) -> Evidence:
    source = dossier.use.sources[name]
    same = [quote for quote in dossier.quotes if quote.cell.source == source]
    if same:
        # Several cells of one sentence have the same source.
        quote = next((each for each in same if each.field and each.field in name), None)
        quote = quote or (same[0] if len(same) == 1 else None)
        return Evidence(source, quote.cell.text if quote else "", _address(same[0]))
    # A rule quotes sentences of a note.
    first = source.quote.partition(" … ")[0]
    within = (
        each for each in dossier.quotes if first in each.cell.text and each.cell.place in source.locator
    )
    return Evidence(source, "", next(map(_address, within), None))


def _address(quote: Quote) -> str | None:
    if quote.document_id is None:
        return None
    passage = f"?start={quote.span[0]}&end={quote.span[1]}#passage" if quote.span else ""
    return f"/documents/{quote.document_id}{passage}"
