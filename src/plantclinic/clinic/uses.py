"""Listing what a region's sources hold."""

from plantclinic.clinic.parts import Parts
from plantclinic.errors import InputError
from plantclinic.formulary.ageing import age_warnings
from plantclinic.formulary.bans.notes import of_lists
from plantclinic.formulary.listing import list_uses
from plantclinic.formulary.restating import Restater
from plantclinic.formulary.shelf import Shelf
from plantclinic.formulary.situation import Situation
from plantclinic.results.base import Note
from plantclinic.results.case import Case
from plantclinic.results.registers import UseList
from plantclinic.wording import Wording


def list_region(parts: Parts, case: Case, *, only_drafts: bool = False) -> UseList:
    situation, wording = listed_situation(parts, case), Wording(case.lang)
    with parts.shelf() as shelf:
        entries = [
            entry
            for source in shelf.sources(case.region)
            if source.details.written or not only_drafts
            for entry in shelf.entries(source, situation.crop, situation.problem)
            if entry.review == "draft" or not only_drafts
        ]
        return UseList(
            registers=[shelf.info(register) for register in shelf.registers(case.region)],
            uses=list_uses(entries, situation, shelf, Restater(parts.vocabulary, wording)),
            warnings=source_warnings(shelf, situation, wording),
        )


def listed_situation(parts: Parts, case: Case) -> Situation:
    situation = parts.situation(case)
    if situation.problem and not situation.crop:
        raise InputError(f'Give the crop too: uses against "{case.problem}" differ from crop to crop.')
    return situation


def source_warnings(shelf: Shelf, situation: Situation, wording: Wording) -> list[Note]:
    registers = shelf.registers(situation.region)
    if not registers:
        return [wording.note("no_register", region=situation.region)]
    warnings = [note for each in registers for note in age_warnings(each.edition, situation.today, wording)]
    warnings += of_lists(shelf.bans(situation.region), situation.today, wording)
    return warnings + [wording.note("starter_only") for each in registers if each.starter]
