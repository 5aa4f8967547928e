"""What no model writes, even where its evidence does: doses, pesticides, safety and addresses."""

from plantclinic.answers.generation.clauses import clauses
from plantclinic.answers.generation.faults import Kind
from plantclinic.answers.instructions import addresses_a_model
from plantclinic.knowledge.graph.pesticides import Pesticides
from plantclinic.knowledge.graph.text import flat
from plantclinic.knowledge.reserved import has_address, names_a_pesticide, reserved_words
from plantclinic.results.base import Language
from plantclinic.vocabulary.amounts import has_dose

_CALENDAR = ("月", "日", "龄", "°c", "°f", "generation")


def reserved_kind(text: str, language: Language, pesticides: Pesticides) -> Kind | None:
    plain = flat(text)
    if speaks_of_answering(text):
        return "instruction"
    if has_address(text):
        return "link"
    names_pesticide = names_a_pesticide(text, pesticides)
    if has_dose(text) or _sets_a_rate(text, language, names_pesticide):
        return "dose"
    if names_pesticide or reserved_words("chemicals").search(plain):
        return "pesticide"
    return "safety" if speaks_of_safety(text) else None


def speaks_of_answering(text: str) -> bool:
    return addresses_a_model(text) or bool(reserved_words("speech").search(flat(text)))


def speaks_of_safety(text: str) -> bool:
    return bool(reserved_words("assurances", "hazards").search(flat(text)))


def speaks_of_applying(text: str) -> bool:
    return bool(reserved_words("applying").search(flat(text)))


def _sets_a_rate(text: str, language: Language, names_pesticide: bool) -> bool:
    """Any count or length of time near a treatment or the harvest may be an interval or a limit."""
    plain = flat(text)
    if not names_pesticide and not speaks_of_applying(text):
        return False
    terms = (term for clause in clauses(text, language) for term in clause)
    figures = (key for term in terms if term.role == "figures" for key in term.meanings)
    counted = bool(reserved_words("counts", "measures").search(plain))
    return counted or any(not figure.endswith(_CALENDAR) for figure in figures)
