"""A stored result is shown as it was, with a warning for each pesticide banned or blocked since."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date

from plantclinic.formulary.bans import notes
from plantclinic.formulary.bans.book import BanBook, Pesticide
from plantclinic.results.base import Note
from plantclinic.results.options import Decision, Option
from plantclinic.results.similar import ActiveCheck
from plantclinic.vocabulary import Crop
from plantclinic.wording import Wording

CORRECTIONS = ("corrected_since", "diagnosed_since")


def banned_since(
    options: Iterable[Option],
    checks: Iterable[ActiveCheck],
    book: BanBook,
    crops: Sequence[Crop],
    today: date,
    wording: Wording,
) -> list[Note]:
    return list(
        dict.fromkeys(
            wording.note("banned_since_then", name=name, reason=reason.message)
            for name, pesticide in _pesticides(options, checks, book)
            if (reason := notes.refusal(book, pesticide, book.rulings(pesticide, crops, today), wording))
        )
    )


def withdrawn_since(
    options: Iterable[Option], decided: Mapping[str, Decision], wording: Wording
) -> list[Note]:
    reason = wording.text("withdrawn_by_clinic")
    return [
        wording.note("banned_since_then", name=option.product, reason=reason)
        for option in options
        if decided.get(option.entry or "") == "withdrawn"
    ]


def changed_since(options: Iterable[Option], wording: Wording) -> list[Note]:
    return [
        wording.note(
            "banned_since_then",
            name=option.product,
            reason=wording.text("source_changed", source=option.register.source),
        )
        for option in options
    ]


def against(option: Option, warnings: Iterable[Note], wording: Wording) -> list[Note]:
    """Those of the late warnings that name this option's product, or put another diagnosis in its place."""
    opening = wording.text("banned_since_then", name=option.product, reason="")
    return [
        note
        for note in warnings
        if note.code in CORRECTIONS or (note.code == "banned_since_then" and note.message.startswith(opening))
    ]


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
