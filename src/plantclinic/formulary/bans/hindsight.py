"""A stored result is shown as it was, with a warning for each pesticide banned or blocked since."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple, TypeVar

from plantclinic.formulary.bans import notes
from plantclinic.formulary.bans.book import BanBook, Pesticide
from plantclinic.results.answers import Answer
from plantclinic.results.base import Note
from plantclinic.results.consultation import Consultation
from plantclinic.results.options import Decision, Option
from plantclinic.results.similar import ActiveCheck
from plantclinic.vocabulary import Crop
from plantclinic.wording import Wording

Shown = TypeVar("Shown", Consultation, Answer)


class Late(NamedTuple):
    warning: Note
    name: str | None = None
    """The product or the active that it forbids. Without one, it holds for every option."""


def banned_since(
    options: Iterable[Option],
    checks: Iterable[ActiveCheck],
    book: BanBook,
    crops: Sequence[Crop],
    today: date,
    wording: Wording,
) -> list[Late]:
    return [
        _forbidding(name, reason.message, wording)
        for name, pesticide in _pesticides(options, checks, book)
        if (reason := notes.refusal(book, pesticide, book.rulings(pesticide, crops, today), wording))
    ]


def withdrawn_since(
    options: Iterable[Option], decided: Mapping[str, Decision], wording: Wording
) -> list[Late]:
    return [
        _forbidding(option.product, wording.text("withdrawn_by_clinic"), wording)
        for option in options
        if decided.get(option.entry or "") == "withdrawn"
    ]


def changed_since(options: Iterable[Option], wording: Wording) -> list[Late]:
    return [
        _forbidding(option.product, wording.text("source_changed", source=option.register.source), wording)
        for option in options
    ]


def warned(shown: Shown, late: Sequence[Late]) -> Shown:
    """The warnings go before its own. An option is `withheld` by the first that bears on it."""

    def marked(option: Option) -> Option:
        reason = next((each.warning for each in late if each.name in (None, option.product)), None)
        return option.model_copy(update={"withheld": option.withheld or reason}) if reason else option

    warnings = [*dict.fromkeys(each.warning for each in late), *shown.warnings]
    return shown.model_copy(update={"warnings": warnings, "options": [*map(marked, shown.options)]})


def _forbidding(name: str, reason: str, wording: Wording) -> Late:
    return Late(wording.note("banned_since_then", name=name, reason=reason), name)


def _pesticides(
    options: Iterable[Option], checks: Iterable[ActiveCheck], book: BanBook
) -> Iterator[tuple[str, Pesticide]]:
    for option in options:
        names = [*filter(None, (option.product, *option.other_names, option.registration))]
        make_up = (option.product, option.composition)
        yield option.product, Pesticide([*map(book.active, option.actives)], names, make_up, option.method)
    for check in checks:
        if check.status != "banned":
            yield check.active, Pesticide([book.active(check.active)])
