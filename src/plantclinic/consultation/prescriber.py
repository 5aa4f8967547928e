"""The prescriber: drafts every use under the right labels, then shortlists those that stand."""

from plantclinic.consultation.choosing import MOST_OFFERED, preference
from plantclinic.consultation.state import State, Tools, Update, joined
from plantclinic.formulary.dispensing import with_mix
from plantclinic.formulary.drafting import drafts_of
from plantclinic.formulary.ranking import Standing, one_of_each, shortlist, standing
from plantclinic.formulary.situation import Terms
from plantclinic.results.base import Note
from plantclinic.results.consultation import Step
from plantclinic.results.options import Option


def prescribe(state: State, tools: Tools) -> Update:
    first = state.rounds == 0
    proposal, update = (_drafts(state, tools), {}) if first else _shortlist(state, tools)
    step = _step(tools, "trace_drafted" if first else "trace_shortlisted", count=len(proposal))
    return joined(update, {"proposal": proposal, "rounds": state.rounds + 1, "trace": [step]})


def _drafts(state: State, tools: Tools) -> dict[int, Option]:
    crop, problem = state.situation.crop, state.situation.problem
    if crop is None or problem is None:
        return {}
    entries = (entry for each in state.registers for entry in tools.shelf.entries(each, crop, problem))
    return drafts_of(entries, state.situation, tools.restater)


def _shortlist(state: State, tools: Tools) -> tuple[dict[int, Option], Update]:
    approved = {id_: verdict.option for id_, verdict in state.verdicts.items() if not verdict.rejection}
    terms = {id_: Terms(entry, state.situation) for id_, entry in tools.shelf.by_id(approved).items()}
    standings = [standing(terms[id_], approved[id_], tools.vocabulary) for id_ in terms]
    offered = {each.id: approved[each.id] for each in one_of_each(standings)[:MOST_OFFERED]}
    preferred = preference(offered, state, tools)
    proposal = {}
    for each in shortlist(standings, state.case.limit, [*preferred.reasons]):
        notes = _notes(each, approved[each.id], preferred.reasons.get(each.id), tools)
        option = approved[each.id].model_copy(update={"notes": notes, "mix": None}, deep=True)
        proposal[each.id] = with_mix(option, terms[each.id], tools.wording)
    if not preferred.reasons:
        return proposal, preferred.update
    step = _step(tools, "trace_model_chose", count=len(preferred.reasons), offered=len(offered))
    return proposal, {"trace": [step]}


def _notes(place: Standing, option: Option, reason: str | None, tools: Tools) -> list[Note]:
    repeated = ", ".join(place.repeated_modes)
    notes = [tools.wording.note("mode_already_used", modes=repeated)] if repeated else []
    if option.authorisation == "provisional":
        notes.append(tools.wording.note("provisional"))
    return [*notes, tools.wording.note("model_reason", words=reason)] if reason else notes


def _step(tools: Tools, code: str, **counts: int) -> Step:
    return Step(agent="prescriber", message=tools.wording.text(code, **counts))
