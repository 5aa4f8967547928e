"""From a user's file to a list of bans in force, with a report."""

from datetime import date
from pathlib import Path

from plantclinic.errors import InputError, TableError
from plantclinic.formulary.bans.files import read_list_file
from plantclinic.formulary.bans.forms import identity
from plantclinic.formulary.bans.reading import ListReader, since_text
from plantclinic.formulary.bans.stored import lists_in_force, save_list
from plantclinic.readers.dates import DateOrder, settle_order
from plantclinic.results.bans import BanImport, BanList
from plantclinic.results.base import Note
from plantclinic.store.database import Database
from plantclinic.vocabulary import Vocabulary
from plantclinic.vocabulary.spelling import fold
from plantclinic.wording import Wording


def read_list(
    file: Path,
    region: str,
    source: str,
    vocabulary: Vocabulary,
    date_order: DateOrder | None,
    encoding: str | None,
) -> ListReader:
    found = read_list_file(file, encoding)
    order = date_order or settle_order((f"{file.name}, {row.place}", since_text(row)) for row in found.rows)
    reader = ListReader(region, source, vocabulary, order, warnings=found.warnings)
    for row in found.rows:
        reader.read(row)
    if not reader.bans:
        raise TableError(f"{file.name} names no banned pesticide. To drop a list, remove it.")
    return reader


def install(database: Database, read: ListReader, as_of: date) -> BanImport:
    new = BanList(
        region=read.region, source=read.source, origin="imported", as_of=as_of, bans=list(read.bans)
    )
    with database.writing() as connection:
        dated = (each for each in lists_in_force(connection, read.region) if each.region and each.as_of)
        old = next((each for each in dated if fold(each.source) == fold(new.source)), None)
        if old and old.as_of and old.as_of > as_of:
            raise InputError(
                f'"{old.source}" is in force as of {old.as_of}. A list of {as_of} does not replace it.'
            )
        if old != new:
            save_list(connection, read.region, new)
    return BanImport(
        region=read.region,
        source=new.source,
        as_of=as_of,
        imported=len(new.bans),
        skipped=read.skipped,
        unknown=list(read.unknown),
        changed=old != new,
        warnings=[*read.warnings, *(_lifted(old, new, read.vocabulary) if old else ())],
    )


def _lifted(old: BanList, new: BanList, vocabulary: Vocabulary) -> list[Note]:
    kept = {identity(ban.active, vocabulary) for ban in new.bans}
    names = dict.fromkeys(ban.active for ban in old.bans if identity(ban.active, vocabulary) not in kept)
    return [Wording().note("bans_lifted", names=", ".join(names))] if names else []
