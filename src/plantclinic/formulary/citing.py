"""Where the names and the statements of a use stand in its register."""

from typing import Any

from plantclinic.formulary.records import Entry
from plantclinic.formulary.restating import Restater, group_of, shown_terms
from plantclinic.formulary.situation import Term, Terms
from plantclinic.results.options import Source, Statement

_CITED_CELLS = {
    "product": "product",
    "registration": "registration",
    "actives": "actives",
    "method": "label",
    "authorisation": "authorisation",
    "user": "user",
    "buffer_water": "buffer_water",
    "buffer_arthropods": "buffer_arthropods",
    "buffer_plants": "buffer_plants",
}
_WRITTEN_CELLS = {
    name: name
    for name in ("product", "registration", "actives", "strength", "formulation", "crop", "target", "method")
} | {"authorisation": "status", "valid_until": "valid_until", "user": "user", "grazing": "grazing"}


def identity(entry: Entry) -> dict[str, Any]:
    """What the product is, and how its use stands. Of documents, only a label can give a registration number,
    and none can say that it is in force."""
    use, cell, kind = entry.use, entry.evidence.cell, entry.register.edition.kind
    grazing = entry.evidence.written.cells.get("grazing") if entry.evidence.written else None
    return {
        "product": use.product,
        "registration": use.registration if use.registration and kind in ("register", "label") else None,
        "composition": " ".join(filter(None, (cell("actives"), cell("strength")))) or cell("product"),
        "authorisation": use.authorisation if kind == "register" else "unconfirmed",
        "grazing": grazing.headed if grazing and any(map(str.isalnum, grazing.text)) else None,
        "entry": entry.key,
        "review": entry.review,
    }


def statements_of(terms: Terms) -> list[Statement]:
    return [
        Statement(topic=each.topic, text=each.text, document=each.document, locator=each.locator)
        for each in terms.entry.conditions
        if each.text
    ]


def cell_sources(terms: Terms) -> dict[str, Source]:
    cells = _WRITTEN_CELLS if terms.entry.evidence.written else _CITED_CELLS
    sources = {name: source for name, cell in cells.items() if (source := terms.entry.cite(cell))}
    # A source may name a product by its actives alone.
    return sources if "product" in sources else {"product": sources["actives"], **sources}


def list_sources(terms: Terms, restater: Restater) -> dict[str, Source]:
    """A list draws on several rows of one file. For conditions, the use's own row comes first."""
    groups: dict[str, list[Term]] = {}
    for term in shown_terms(terms):
        group = groups.setdefault(group_of(term.rule.code), [])
        if not group or group[0].condition.document == term.condition.document:
            group.append(term)
    sources = {}
    for name, group in groups.items():
        rows = ", ".join(map(str, sorted({term.condition.row for term in group})))
        quotes = dict.fromkeys(restater.quote(term, terms.situation) for term in group)
        restated = "" if group[0].condition.text else ", restated"
        places = "; ".join(dict.fromkeys(term.condition.place for term in group if term.condition.place))
        sources[name] = Source(
            document=group[0].condition.document,
            locator=places or f"row {rows}{restated}",
            quote=" … ".join(quotes),
        )
    own = terms.entry.evidence.condition
    if own and own.text:
        sources["conditions"] = Source(document=own.document, locator=own.locator, quote=own.text)
    return sources
