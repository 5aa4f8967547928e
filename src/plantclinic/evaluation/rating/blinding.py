"""Advice in one wording, whichever system gave it."""

import re
import unicodedata
from decimal import Decimal

from plantclinic.evaluation.acceptability import doses_of
from plantclinic.results.photo_outcomes import Advised

NO_PESTICIDE = "NO PESTICIDE"
_NOT_GIVEN = "not given"
_MARKUP = re.compile(r"[*`®™]|__|^[#\s]+")
_LITRES = re.compile(r"\b([mh]?)l\b")


def shown(advice: Advised) -> dict[str, str]:
    """Without the registration number, which only a system with a register would give."""
    product = plain(advice.product or advice.registration or _NOT_GIVEN).upper()
    return {"product": product, "advised dose": _dose(advice), "advised PHI": _wait(advice)}


def plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", _MARKUP.sub("", text)).split())


def _dose(advice: Advised) -> str:
    parts = []
    if doses_of(advice):
        unit = re.sub(" ?/ ?| per ", "/", _lower(advice.unit or "(no unit)"))
        parts.append(f"{' to '.join(dict.fromkeys(map(_figure, doses_of(advice))))} {unit}")
    if advice.dilution is not None:
        parts.append(f"diluted 1 in {_figure(advice.dilution)}")
    return "; ".join(parts) or _lower(advice.as_written) or _NOT_GIVEN


def _wait(advice: Advised) -> str:
    """A stage beside the days would mark the systems that copy a register."""
    if advice.phi_days is not None:
        return f"{advice.phi_days} day{'' if advice.phi_days == 1 else 's'}"
    return _NOT_GIVEN if advice.last_stage is None else f"not after BBCH {advice.last_stage}"


def _lower(text: str) -> str:
    return _LITRES.sub(r"\1L", plain(text).lower())


def _figure(figure: Decimal) -> str:
    return f"{figure.normalize():f}"
