"""Copies a stored use into an option. Nothing here decides whether the use is suitable."""

from collections.abc import Iterable
from functools import partial

from plantclinic.formulary.citing import cell_sources, identity, list_sources, statements_of
from plantclinic.formulary.figures import Figures
from plantclinic.formulary.records import Entry
from plantclinic.formulary.restating import Restater
from plantclinic.formulary.situation import Situation, Terms
from plantclinic.formulary.written_figures import WrittenFigures
from plantclinic.results.options import Option, Safety


def drafts_of(entries: Iterable[Entry], situation: Situation, restater: Restater) -> dict[int, Option]:
    """By id. Cases of the same scope share them, so copy one in depth before it leaves the clinic."""
    question = "draft", situation.scope_key, restater
    return {
        entry.id: entry.remembered(question, partial(draft, Terms(entry, situation.scope), restater))
        for entry in entries
    }


def draft(terms: Terms, restater: Restater) -> Option:
    entry, use = terms.entry, terms.entry.use
    figures = (WrittenFigures if entry.evidence.written else Figures)(terms, restater)
    lists, actives = restater.lists(terms), use.actives_in(restater.vocabulary)
    phi_days = figures.phi_days()
    return Option(
        **identity(entry),
        other_names=list(use.other_names),
        actives=[active.name for active in actives],
        modes_of_action=sorted({mode for active in actives for mode in active.modes}),
        user=use.user,
        biocontrol=use.biocontrol,
        organic=use.organic,
        method=use.method,
        dose=figures.dose(),
        phi_days=phi_days,
        phi_note=entry.evidence.cell("phi") if use.phi_not_required and phi_days is None else None,
        first_stage=figures.first_stage(),
        last_stage=figures.last_stage(),
        max_applications=figures.max_applications(),
        conditions=lists.pop("conditions"),
        safety=Safety(
            reentry_hours=figures.reentry_hours(),
            spray_interval_days=figures.spray_interval_days(),
            buffers_m=use.buffers_m,
            **lists,
        ),
        register=entry.register.edition,
        statements=statements_of(terms),
        sources=cell_sources(terms) | list_sources(terms, restater) | figures.sources,
    )
