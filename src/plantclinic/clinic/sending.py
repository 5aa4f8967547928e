"""Cases that reach a server: each is stored once however often it is sent, and its photos are kept."""

import hashlib
import io
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, BinaryIO

from pydantic_core import to_json

from plantclinic.clinic.bans import consultation_today
from plantclinic.clinic.consulting import check_given, consult
from plantclinic.clinic.parts import Parts, checked
from plantclinic.consultation.opening import continued, opened
from plantclinic.readers.photos import MAX_BYTES, Photo, as_jpeg, read_photo
from plantclinic.results.base import Language
from plantclinic.results.case import Case
from plantclinic.results.consultation import Consultation
from plantclinic.store import consultations
from plantclinic.store.consultations import Receipt
from plantclinic.wording import Wording

Files = Mapping[str, BinaryIO]
"""Each photo once, by the SHA-256 of the file as it was first sent."""


@dataclass(frozen=True)
class Reply:
    """What a sending does to a stored consultation, beyond adding to it."""

    id: str
    revision: int | None = None
    """Of the state that the sender saw."""
    cleared: Collection[str] = ()
    """Fields of the case that are emptied first."""
    dropped: Collection[str] = ()
    """The SHA-256 of photos to take out. The others stay, beside any new ones."""


@dataclass(frozen=True)
class Sending:
    sender: str
    only_owner: str | None
    """Whose consultations the sender may continue, or None for anyone's."""
    details: Mapping[str, Any]
    photos: Sequence[BinaryIO] = field(default_factory=list)
    reply: Reply | None = None
    key: str | None = None

    @cached_property
    def files(self) -> Files:
        return {hashlib.sha256(_content(each)).hexdigest(): each for each in self.photos}

    def digest(self) -> str:
        """Of what is said. Its language and the revision may have moved on by the time of a repeat."""
        reply = self.reply and (self.reply.id, sorted(self.reply.cleared), sorted(self.reply.dropped))
        said = sorted((name, value) for name, value in self.details.items() if name != "lang")
        return hashlib.sha256(to_json([reply, said, [*self.files]])).hexdigest()


def receive(parts: Parts, sending: Sending) -> Consultation:
    database, reply, case = parts.database, sending.reply, checked(Case, dict(sending.details))
    check_given(case, len(sending.photos), is_new=reply is None)
    # Before the key is looked up, so that a twin of this request cannot be what has changed it.
    kept = consultations.load_kept(database, reply.id, sending.only_owner) if reply else None
    receipt = Receipt(sending.sender, sending.key, sending.digest()) if sending.key else None
    first = consultations.received(database, receipt) if receipt else None
    if first is None:
        if reply and kept:
            consultations.check_revision(reply.revision or kept.revision, kept.revision)
            result, new = _continued(parts, kept.consultation, case, sending.files, reply)
        else:
            result, new = _started(parts, case, sending)
        jpegs, revision = {each.sha256: as_jpeg(each) for each in new}, kept.revision if kept else None
        first = consultations.save(database, result, photos=jpegs, receipt=receipt, revision=revision)
        if first is None:
            parts.casebook.lister.add_consultation(result.id)
            return parts.casebook.with_verdict(result) if reply else result
    return consultation_today(consultations.load(database, first, sending.only_owner), parts)


def _started(parts: Parts, case: Case, sending: Sending) -> tuple[Consultation, list[Photo]]:
    opening = opened(case, parts.vocabulary)
    photos = _read(sending.files, opening.case.lang)
    return consult(parts, opening, photos, owner=sending.sender), photos


def _continued(
    parts: Parts, earlier: Consultation, added: Case, files: Files, reply: Reply
) -> tuple[Consultation, list[Photo]]:
    stored = consultations.photos_kept(parts.database, earlier.id)
    staying = [each.sha256 for each in earlier.photos if each.sha256 in stored.difference(reply.dropped)]
    changes: dict[str, Any] = {"case": earlier.case.model_copy(update=dict.fromkeys(reply.cleared))}
    is_seen_anew = bool(files or (stored and _changes_the_view(earlier, added, reply)))
    if is_seen_anew:
        changes |= {"photos": [], "photo_assessment": None, "model_opinion": None}
        again = {each: io.BytesIO(consultations.photo(parts.database, earlier.id, each)) for each in staying}
        files = {**again, **files}
    check_given(added, len(files), is_new=False)
    opening = continued(earlier.model_copy(update=changes), added, parts.vocabulary, is_seen_anew)
    photos = _read(files, opening.case.lang)
    new = [photo for photo in photos if photo.sha256 not in staying]
    return consult(parts, opening, photos, owner=earlier.owner), new


def _changes_the_view(earlier: Consultation, added: Case, reply: Reply) -> bool:
    """Whether what the photos gave before no longer holds, so that they are looked at again."""
    case = earlier.case
    now = dict.fromkeys(reply.cleared) | added.model_dump(exclude_unset=True, exclude_none=True)
    moved = (
        now.get(name, getattr(case, name)) != getattr(case, name) for name in ("crop", "problem", "lang")
    )
    return bool(reply.dropped) or any(moved)


def _read(files: Files, language: Language) -> list[Photo]:
    """They go by number: a file's name can tell who took it, and where."""
    text = Wording(language).text
    return [
        replace(read_photo(_content(file), text("photo_numbered", number=number)), sha256=sha256)
        for number, (sha256, file) in enumerate(files.items(), 1)
    ]


def _content(file: BinaryIO) -> bytes:
    file.seek(0)
    return file.read(MAX_BYTES + 1)
