"""The case form: what it is filled with, and what a filled one says."""

import re
from typing import Any

from starlette.datastructures import FormData

from plantclinic.clinic.sending import Reply
from plantclinic.errors import InputError
from plantclinic.results.case import Case, applications

_REPLACED = (
    *("crop", "problem", "severity", "affected_part", "field_distribution", "district", "onset", "region"),
    *("stage", "harvest", "setting", "user", "flowering", "area", "tank", "water", "used"),
)
_READ = (*_REPLACED, "symptoms", "notes", "lang", "accept_old_register")
_ANSWERS = {"yes": "yes", "no": "no", "unsure": "not sure"}
_MOST_SIGNS = 9
# Not a bare comma, which is within names such as 2,4-D.
_BETWEEN_NAMES = re.compile(r"[;\n，；、]|,(?!\d)")


def typed_in(form: FormData) -> dict[str, Any]:
    """To fill the form with again."""
    texts = [(name, value.strip()) for name, value in form.multi_items() if isinstance(value, str)]
    listed = {name: [value for each, value in texts if each == name and value] for name in ("used", "drop")}
    return dict(texts) | {name: values for name, values in listed.items() if name in form}


def typed_of(case: Case) -> dict[str, Any]:
    """Without the symptoms and notes, which a reply adds to."""
    values = {name: getattr(case, name) for name in _REPLACED}
    typed: dict[str, Any] = {name: str(value) for name, value in values.items() if value is not None}
    if case.flowering is not None:
        typed["flowering"] = "yes" if case.flowering else "no"
    return typed | {"used": list(case.used or ()), "nothing_used": case.used == ()}


def details_of(typed: dict[str, Any]) -> dict[str, Any]:
    said = typed | {"stage": typed.get("bbch") or typed.get("stage"), "symptoms": _reply_in(typed)}
    details = {name: said[name] for name in _READ if said.get(name)}
    names = [name.strip() for each in typed.get("used", ()) for name in _BETWEEN_NAMES.split(each)]
    if any(names) or typed.get("nothing_used"):
        return details | {"used": applications([*filter(None, names)]) or []}
    return {name: value for name, value in details.items() if name != "used"}


def reply_of(consultation_id: str, typed: dict[str, Any]) -> Reply:
    """A field that the form shows holds the whole of its value, so an emptied one is cleared."""
    revision = typed.get("revision", "")
    if not re.fullmatch("[0-9]{0,18}", revision):
        raise InputError("revision: it is not a number.")
    shown = [name for name in _REPLACED if name in typed]
    return Reply(consultation_id, int(revision or 0) or None, shown, typed.get("drop", ()))


def _reply_in(typed: dict[str, Any]) -> str:
    """The answers to the questions on signs, by number, and then the user's own words."""
    answers = {number: _ANSWERS.get(typed.get(f"sign{number}", "")) for number in range(1, _MOST_SIGNS + 1)}
    numbered = ", ".join(f"{number} {answer}" for number, answer in answers.items() if answer)
    return "\n".join(filter(None, (numbered, typed.get("symptoms", "").replace("\r\n", "\n"))))
