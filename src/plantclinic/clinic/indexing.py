"""Bringing any of a clinic's indexes up to date, or making it anew from the database."""

from collections.abc import Collection

from plantclinic.clinic.parts import Parts
from plantclinic.errors import InputError
from plantclinic.models.language_model import language_model
from plantclinic.results.base import Note

INDEXES = ("cases", "knowledge", "graph")


def index(parts: Parts, names: Collection[str], *, rebuild: bool, with_model: bool) -> list[Note]:
    """All of them, where none is named. The language model comes last, as it can take hours."""
    if unknown := [name for name in names if name not in INDEXES]:
        raise InputError(f'"{unknown[0]}" is no index. Give {", ".join(INDEXES)}, or none for all of them.')
    chosen, warnings = names or INDEXES, []
    if with_model and not ("graph" in chosen and language_model(parts.settings)):
        raise InputError("--with-model is for the graph, and needs PLANTCLINIC_LLM_MODEL.")
    if "cases" in chosen:
        warnings += parts.case_index.complete(rebuild=rebuild)
    if "graph" in chosen:
        warnings += parts.library.complete_graph(rebuild=rebuild)
    if "knowledge" in chosen:
        warnings += parts.library.complete_by_rules(rebuild=rebuild)
    if with_model:
        warnings += parts.library.ask_model()
    return list(dict.fromkeys(warnings))
