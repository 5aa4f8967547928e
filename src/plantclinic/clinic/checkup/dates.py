"""How old the registers and the lists of bans are, by the rules that a consultation applies."""

from collections.abc import Iterator
from contextlib import closing
from datetime import date

from plantclinic.clinic.checkup.findings import Finding
from plantclinic.formulary import ageing
from plantclinic.formulary.bans import stored
from plantclinic.formulary.bans.notes import WARN_AFTER_MONTHS
from plantclinic.formulary.ephy.dialect import Dialect
from plantclinic.formulary.labels import LabelTable
from plantclinic.formulary.shelf import Shelf
from plantclinic.formulary.starter import install_starter
from plantclinic.results.options import Edition
from plantclinic.settings import Settings
from plantclinic.store.database import Database
from plantclinic.vocabulary import Vocabulary
from plantclinic.wording import Wording


def registers(settings: Settings, today: date) -> Iterator[Finding]:
    vocabulary, years = Vocabulary.load(), settings.register_max_age_years  # The user's names may be broken.
    with closing(Database(settings.home, settings.database_url)) as database:
        install_starter(database)
        with database.reading() as connection:
            shelf = Shelf(connection, Dialect(vocabulary, LabelTable.load(None, vocabulary)))
            # Entries that are built again leave the heading of a document's earlier date empty.
            found = [each for each in shelf.sources() if not each.of_documents or shelf.labels(each)]
    for edition in (each.edition for each in found):
        if ageing.older_than(edition, 12 * years, today):
            yield Finding(edition.region, "failed", ageing.too_old(edition, years, Wording()).message)
        elif notes := ageing.age_warnings(edition, today, Wording()):
            yield Finding(edition.region, "warning", notes[0].message)
        else:
            yield _dated(edition, today)


def ban_lists(settings: Settings, today: date) -> Iterator[Finding]:
    with (
        closing(Database(settings.home, settings.database_url)) as database,
        database.reading() as connection,
    ):
        regions = stored.regions_with_lists(connection)
        lists = [each for region in regions for each in stored.lists_in_force(connection, region)]
    for each in lists:
        if not (each.region and each.as_of):
            continue
        edition = Edition(region=each.region, source=each.source, as_of=each.as_of)
        if ageing.older_than(edition, WARN_AFTER_MONTHS, today):
            old = Wording().text("bans_old", **edition.model_dump())
            remedy = "If you prescribe there, bring in a newer one with `plantclinic bans import`."
            yield Finding(each.region, "warning", f"{old} {remedy}")
        else:
            yield _dated(edition, today)


def _dated(edition: Edition, today: date) -> Finding:
    dated = f"{edition.source} is dated {edition.as_of}"
    # The publisher's day can be ahead of the user's by one.
    if (edition.as_of - today).days > 1:
        return Finding(edition.region, "warning", f"{dated}, after today. Check this computer's clock.")
    return Finding(edition.region, "ok", f"{dated}.")
