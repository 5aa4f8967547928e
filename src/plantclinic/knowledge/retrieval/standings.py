"""No passage is shown without the standing of the pesticides that it is about."""

from sqlalchemy import Connection

from plantclinic.formulary.standing import Standings
from plantclinic.knowledge.graph.headings import LABEL_OPENING, constituents
from plantclinic.knowledge.graph.pesticides import Pesticides
from plantclinic.knowledge.retrieval.passages import may_hold_a_dose
from plantclinic.results.search import FoundPassage, Hit, SearchResult
from plantclinic.store import documents as store
from plantclinic.wording import Wording


def with_standings(
    found: SearchResult,
    connection: Connection,
    pesticides: Pesticides,
    standings: Standings,
    wording: Wording,
) -> SearchResult:
    def checked(hit: Hit, passage: FoundPassage) -> FoundPassage:
        texts = [hit.document.title, *passage.headings, passage.table_header or "", passage.quote]
        # A label names its active once, far from its doses.
        if hit.document.row is None:
            texts.append(constituents(store.opening(connection, hit.document.id, LABEL_OPENING)))
        names = dict.fromkeys(name for text in texts for name in pesticides.all_named_in(text))
        names |= dict.fromkeys(name for text in texts for name in standings.blocked_in(text))
        return passage.model_copy(update={"pesticides": [*map(standings.of, names)]})

    hits = [
        hit.model_copy(update={"passages": [checked(hit, passage) for passage in hit.passages]})
        for hit in found.hits
    ]
    warnings, shown = list(found.warnings), [each for hit in hits for each in hit.passages]
    if any(each.pesticides for each in shown) or any(may_hold_a_dose(each.quote) for each in shown):
        warnings += [wording.note("graph_quotation"), *standings.warnings()]
    return found.model_copy(update={"hits": hits, "warnings": warnings})
