"""The consultation's graph. It is a star: every agent reports back to the supervisor, who names the next."""

from plantclinic.consultation.critic import criticise
from plantclinic.consultation.diagnostician import diagnose
from plantclinic.consultation.precedents import recall
from plantclinic.consultation.prescriber import prescribe
from plantclinic.consultation.state import State, Tools
from plantclinic.consultation.supervisor import supervise

_AGENTS = {"diagnosis": diagnose, "cases": recall, "prescriber": prescribe, "critic": criticise}


def run(state: State, tools: Tools) -> State:
    while True:
        state = state.after(supervise(state, tools))
        if state.turn not in _AGENTS:
            return state
        state = state.after(_AGENTS[state.turn](state, tools))
