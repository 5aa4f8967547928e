"""Stored options that their source no longer gives: a newer edition changed or dropped them."""

from collections.abc import Sequence

from plantclinic.clinic.browsing import Search
from plantclinic.clinic.parts import Parts
from plantclinic.errors import InputError
from plantclinic.formulary.shelf import Shelf
from plantclinic.results.diagnosis import Diagnosis
from plantclinic.results.options import Option

_MOST_USES = 100
_TERMS = (
    *("product", "registration", "actives", "composition", "authorisation", "entry"),
    *("dose", "phi_days", "first_stage", "last_stage", "max_applications"),
)


def outdated(options: Sequence[Option], against: Diagnosis | None, parts: Parts) -> list[Option]:
    with parts.shelf() as shelf:
        editions = [source.edition for source in shelf.sources()]
        held = shelf.keys_in_force([option.entry for option in options if option.entry])
        moved = [each for each in options if each.register not in editions or each.entry not in {*held, None}]
        return [option for option in moved if not (against and _stands(option, against, shelf, parts))]


def _stands(option: Option, against: Diagnosis, shelf: Shelf, parts: Parts) -> bool:
    """France's edition is replaced each week, and most of its uses stay word for word."""
    name = option.registration or option.product
    try:
        search = Search(option.register.region, against.crop, against.problem, name)
        listed = parts.browser.page(search, 0, _MOST_USES, "en").found
    except InputError:
        return False
    alike = [each.id for each in listed if not each.use.withheld and _terms(each.use) == _terms(option)]
    said = {each.text for each in option.statements}
    return any(
        {each.text for each in entry.conditions if each.text} == said for entry in shelf.by_id(alike).values()
    )


def _terms(option: Option) -> list[object]:
    figures = option.model_dump(mode="json", include={*_TERMS})
    return [figures, option.safety.spray_interval_days, option.safety.buffers_m]
