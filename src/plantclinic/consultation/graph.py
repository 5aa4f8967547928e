"""The consultation's graph. It is a star: every agent reports back to the supervisor, who names the next."""

from plantclinic.consultation.critic import criticise
from plantclinic.consultation.diagnostician import diagnose
from plantclinic.consultation.prescriber import prescribe
from plantclinic.consultation.state import State, Tools, Update
from plantclinic.consultation.supervisor import supervise


def _recall(state: State, tools: Tools) -> Update:
    """A clinic without records is spared importing SciPy."""
    if tools.cases is None:
        return {}
    from plantclinic.consultation.precedents import recall

    return recall(tools.cases, state, tools)


_AGENTS = {"diagnosis": diagnose, "cases": _recall, "prescriber": prescribe, "critic": criticise}


def run(state: State, tools: Tools) -> State:
    while True:
        state = state.after(supervise(state, tools))
        if state.turn not in _AGENTS:
            return state
        state = state.after(_AGENTS[state.turn](state, tools))
