"""One entry as a reviewer is shown it, and their decision on it."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from plantclinic.clinic.parts import Parts
from plantclinic.errors import InputError, NotFoundError
from plantclinic.formulary import reviews
from plantclinic.formulary.critic.vetting import DRAFT, WITHDRAWN
from plantclinic.formulary.listing import list_uses
from plantclinic.formulary.quoting import Quote, quotes_of
from plantclinic.formulary.records import Entry
from plantclinic.formulary.restating import Restater
from plantclinic.formulary.shelf import Shelf
from plantclinic.formulary.situation import Situation
from plantclinic.results.formulary import Review
from plantclinic.results.options import Decision, ListedUse
from plantclinic.wording import Wording

MAX_ENTRIES = 1000
MAX_CHARACTERS = 2000


class ChangedError(InputError):
    """An entry is no longer as its reviewer saw it."""


class Dossier(NamedTuple):
    use: ListedUse
    built_for: tuple[str, str] | None
    quotes: list[Quote]
    seen: str
    """Stands for all of this, in any language."""


def entry_of(parts: Parts, entry_id: str, wording: Wording) -> ListedUse:
    with parts.shelf() as shelf:
        return _listed(parts, _find(entry_id, shelf), shelf, wording)


def dossier_of(parts: Parts, entry_id: str, wording: Wording) -> Dossier:
    with parts.database.reading() as connection:
        shelf = Shelf(connection, parts.dialect)
        entry = _find(entry_id, shelf)
        use = _listed(parts, entry, shelf, wording)
        plain = use if wording == Wording() else _listed(parts, entry, shelf, Wording())
        return Dossier(use, entry.evidence.built_for, quotes_of(entry, connection), _digest(entry, plain))


def obstacle(use: ListedUse) -> str | None:
    """What an approval cannot lift."""
    return use.withheld.message if use.withheld and use.withheld.code not in (DRAFT, WITHDRAWN) else None


def decide(
    parts: Parts,
    entry_ids: Sequence[str],
    action: Decision,
    by: str,
    note: str | None,
    seen: str | None = None,
) -> list[Review]:
    """With `seen`, that of a `Dossier`, an entry is approved only if it still stands so."""
    by, note = by.strip(), (note or "").strip() or None
    if not by:
        raise InputError("by: give the name of the person who decides.")
    if not 0 < len(entry_ids) <= MAX_ENTRIES or max(len(by), len(note or "")) > MAX_CHARACTERS:
        raise InputError(
            f"Give 1 to {MAX_ENTRIES:,} entries, and a name and a note of at most "
            f"{MAX_CHARACTERS:,} characters."
        )
    with parts.database.writing() as connection:
        shelf = Shelf(connection, parts.dialect)
        entries = {entry.key: entry for entry in (_find(each, shelf) for each in entry_ids)}.values()
        for entry in entries if action == "approved" else ():
            use = _listed(parts, entry, shelf, Wording())
            if seen not in (None, _digest(entry, use)):
                raise ChangedError(f"{use.product} ({entry.key}) has changed since it was shown.")
            if cause := obstacle(use):
                raise InputError(f"{use.product} ({entry.key}) cannot be approved. {cause}")
        return [reviews.record(connection, entry, action, by, note) for entry in entries]


def _find(entry_id: str, shelf: Shelf) -> Entry:
    found = shelf.by_key([entry_id.strip().lower()])
    if not found:
        raise NotFoundError(
            f'No entry in force has the id "{entry_id[:40]}". Its words or its document may have changed.'
        )
    return found[0]


def _listed(parts: Parts, entry: Entry, shelf: Shelf, wording: Wording) -> ListedUse:
    situation = Situation(today=parts.today(), region=entry.register.edition.region)
    if built_for := entry.evidence.built_for:
        crop = parts.vocabulary.find_crop(built_for[0])
        situation = replace(situation, crop=crop if crop and crop.name == built_for[0] else None)
    return list_uses([entry], situation, shelf, Restater(parts.vocabulary, wording))[0]


def _digest(entry: Entry, use: ListedUse) -> str:
    return hashlib.sha256((entry.evidence.model_dump_json() + use.model_dump_json()).encode()).hexdigest()
