"""Lists of bans, and the clinic's own block list."""

from datetime import date
from pathlib import Path

from plantclinic.clinic.outdating import outdated
from plantclinic.clinic.parts import Location, Parts, checked, checked_locations, checked_region
from plantclinic.errors import InputError, NotFoundError
from plantclinic.formulary.bans import stored
from plantclinic.formulary.bans.blocking import blocking
from plantclinic.formulary.bans.book import BanBook
from plantclinic.formulary.bans.forms import identity
from plantclinic.formulary.bans.hindsight import Late, banned_since, changed_since, warned, withdrawn_since
from plantclinic.formulary.reviews import decisions
from plantclinic.formulary.shelf import Shelf
from plantclinic.formulary.written.active_names import find_actives, read_active
from plantclinic.readers.dates import DateOrder
from plantclinic.results.answers import Answer
from plantclinic.results.bans import BanImport, BanList, Block, Blocking
from plantclinic.results.base import Language
from plantclinic.results.consultation import Consultation
from plantclinic.results.options import Option
from plantclinic.results.registers import Ban
from plantclinic.results.similar import ActiveCheck
from plantclinic.store import consultations
from plantclinic.vocabulary import Crop
from plantclinic.vocabulary.spelling import fold, key
from plantclinic.wording import Wording

LONGEST_TEXT = 500
_DATE_ORDERS: dict[str | None, DateOrder | None] = {None: None, "dmy": "dmy", "mdy": "mdy"}


class BanMethods:
    """A part of `Clinic`."""

    _parts: Parts

    def add_ban(self, active: str, *, region: str, source: str, since: date | None = None) -> Ban:
        """Never prescribe this active in the region. `source` says who bans it."""
        name = read_active(active, self._parts.vocabulary).name
        ban = checked(
            Ban, {"region": checked_region(region), "active": name, "source": _source(source), "since": since}
        )
        with self._parts.database.writing() as connection:
            stored.add_ban(connection, ban)
        return ban

    def remove_ban(self, active: str, *, region: str) -> None:
        """Lift a ban that `add_ban` made. One on a shipped or imported list goes only with its list."""
        name, region = read_active(active, self._parts.vocabulary).name, checked_region(region)
        with self._parts.database.writing() as connection:
            if stored.remove_ban(connection, region, name):
                return
        if ban := next((ban for ban in self.bans(region) if ban.active == name), None):
            raise InputError(
                f'{name} is on the list "{ban.source}". Only a newer import of that list lifts it.'
            )
        raise NotFoundError(f"{name} is not on the list of bans for {region}.")

    def bans(self, region: str) -> list[Ban]:
        """Those of all the region's own lists, by active. Conventions are in `ban_lists`."""
        bans = (ban for each in self.ban_lists(region) if each.region for ban in each.bans)
        return sorted(bans, key=lambda ban: ban.active)

    def ban_lists(self, region: str | None = None) -> list[BanList]:
        """The lists in force for a region, or for every region; then the conventions."""
        with self._parts.database.reading() as connection:
            regions = stored.regions_with_lists(connection) if region is None else [checked_region(region)]
            own = [
                each for code in regions for each in stored.lists_in_force(connection, code) if each.region
            ]
            lists = [*own, *stored.lists_in_force(connection, None)]
        return [each.model_copy(update={"bans": [*map(self._named, each.bans)]}) for each in lists]

    def import_bans(
        self,
        file: Location,
        *,
        region: str,
        source: str,
        as_of: date,
        date_order: str | None = None,
        encoding: str | None = None,
    ) -> BanImport:
        """Put a list in force, in place of the earlier one of the same source and region."""
        from plantclinic.formulary.bans.importing import install, read_list

        parts, (path,) = self._parts, checked_locations(file)
        if date_order not in _DATE_ORDERS:
            raise InputError(f'date order: "{date_order}" is neither dmy nor mdy.')
        # The publisher's day can be ahead of the user's by one.
        if (as_of - parts.today()).days > 1:
            raise InputError(f'{as_of} is in the future. For bans that begin later, give a column "since".')
        read = read_list(
            Path(path),
            checked_region(region),
            _source(source),
            parts.vocabulary,
            _DATE_ORDERS[date_order],
            encoding,
        )
        return install(parts.database, read, as_of)

    def remove_ban_list(self, source: str, *, region: str) -> None:
        region = checked_region(region)
        with self._parts.database.writing() as connection:
            if stored.remove_list(connection, region, source):
                return
            imported = ", ".join(f'"{each.source}"' for each in stored.imported_lists(connection, region))
        raise NotFoundError(f'"{source}" is not an imported list of {region}. It has {imported or "none"}.')

    def block(self, name: str, *, reason: str | None = None) -> Blocking:
        """Stop an active, a product or a registration number in every region, at once."""
        parts, name = self._parts, _text(name, "name")
        if not key(name):
            raise InputError("Name the active, the product or the registration number to block.")
        with parts.database.reading() as connection:
            uses = Shelf(connection, parts.dialect).all_uses()
            found = blocking(
                name, _text(reason or "", "reason") or None, parts.today(), uses, parts.vocabulary
            )
        with parts.database.writing() as connection:
            stored.add_block(connection, Block.model_validate(found.model_dump()))
        return found

    def unblock(self, name: str) -> None:
        vocabulary = self._parts.vocabulary
        with self._parts.database.writing() as connection:
            blocks = stored.all_blocks(connection)
            meant = [each for each in blocks if identity(each.name, vocabulary) == identity(name, vocabulary)]
            actives = [active.name for active in find_actives(name, vocabulary)]
            meant = meant or [each for each in blocks if [each.name] == actives]
            for block in meant:
                stored.remove_block(connection, block.name)
        if not meant:
            raise NotFoundError(f'"{name}" is not on the block list.')

    def blocks(self) -> list[Block]:
        with self._parts.database.reading() as connection:
            return stored.all_blocks(connection)

    def _named(self, ban: Ban) -> Ban:
        active = self._parts.vocabulary.find_active(ban.active)
        return ban.model_copy(update={"active": active.name}) if active else ban


def consultation_today(shown: Consultation, parts: Parts) -> Consultation:
    """As it was shown, after a warning for a correction, and for each pesticide forbidden since."""
    checks = [check for case in shown.similar_cases for check in case.actives]
    late = _late_warnings(shown.options, checks, shown, shown.case.lang, parts)
    return parts.casebook.with_verdict(warned(shown, late))


def answer_today(shown: Answer, parts: Parts) -> Answer:
    """The same."""
    consultation = consultations.load(parts.database, shown.consultation) if shown.consultation else None
    late = _late_warnings(shown.options, shown.pesticides, consultation, shown.language, parts, shown.region)
    corrected = (
        parts.casebook.corrections(consultation, shown.language) if consultation and shown.options else []
    )
    return warned(warned(shown, late), corrected)


def _late_warnings(
    options: list[Option],
    checks: list[ActiveCheck],
    about: Consultation | None,
    language: Language,
    parts: Parts,
    region: str | None = None,
) -> list[Late]:
    if not (options or checks):
        return []
    crop = None if about is None else about.diagnosis.crop if about.diagnosis else about.case.crop
    with parts.database.reading() as connection:
        book = BanBook.open(connection, about.case.region if about else region, parts.vocabulary)
        decided = decisions(connection) if any(option.entry for option in options) else {}
    crops = [book.crops.crop(crop) or Crop(name=fold(crop), own=True)] if crop else []
    wording = Wording(language)
    late = banned_since(options, checks, book, crops, parts.today(), wording)
    late += withdrawn_since(options, decided, wording)
    allowed = [option for option in options if option.product not in {each.name for each in late}]
    changed = outdated(allowed, about.diagnosis if about else None, parts) if allowed else []
    return late + changed_since(changed, wording)


def _source(source: str) -> str:
    if not source.strip():
        raise InputError("source: say who bans it, such as the name of a decree or of your clinic.")
    return _text(source, "source")


def _text(text: str, what: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"{what}: it is longer than the limit of {LONGEST_TEXT} characters.")
    return " ".join(text.split())
