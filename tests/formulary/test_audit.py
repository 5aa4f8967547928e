"""Each field of a real option is corrupted in turn."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest
from fictional import TODAY, TOMATO_APHIDS, blight, outcome, use
from fictional_tables import consult, row
from pydantic import BaseModel

from plantclinic import Case
from plantclinic.consultation.intake import situation_of
from plantclinic.formulary.critic.review import review
from plantclinic.formulary.dispensing import with_mix
from plantclinic.formulary.drafting import draft
from plantclinic.formulary.restating import Restater
from plantclinic.formulary.shelf import Shelf
from plantclinic.formulary.situation import Terms
from plantclinic.formulary.written import reading
from plantclinic.wording import Wording

# The critic writes the first two, and the others hold no figure.
NOT_FROM_THE_REGISTER = {"checks", "restrictions", "notes", "withheld"}


def corruptions(value, path=""):
    """Copies of the value that each differ from it in one place."""
    if isinstance(value, BaseModel | dict):
        for name, inner in dict(value).items():
            for where, wrong in (
                corruptions(inner, f"{path}.{name}") if name not in NOT_FROM_THE_REGISTER else ()
            ):
                is_dict = isinstance(value, dict)
                yield where, value | {name: wrong} if is_dict else value.model_copy(update={name: wrong})
        if isinstance(value, dict) and value:
            yield path, dict(list(value.items())[1:])
    elif isinstance(value, list):
        yield path, value[1:] if value else ["invented"]
    elif isinstance(value, bool):
        yield path, not value
    elif isinstance(value, int | Decimal):
        yield from ((path, wrong) for wrong in (value + 1, value - 1))
        if not path.endswith(".value"):
            yield path, None
    elif isinstance(value, date):
        yield path, value.replace(year=value.year + 1)
    else:
        yield path, 1 if value is None else f"{value}x"


@pytest.fixture
def bench(request):
    def open_bench(clinic, **details):
        situation = situation_of(Case(region="FR", **details), TODAY, clinic._parts.dialect)
        reading = clinic._parts.database.reading()
        shelf = Shelf(reading.__enter__(), clinic._parts.dialect)
        request.addfinalizer(lambda: reading.__exit__(None, None, None))
        return situation, shelf, Restater(clinic._parts.dialect.vocabulary, Wording())

    return open_bench


@pytest.mark.parametrize(
    ("crop", "problem", "registration"),
    [("cucumber", "aphids", "7500569"), ("wheat", "leaf rust", "2110191")],
)
def test_the_critic_catches_each_corrupted_field(real_clinic, bench, crop, problem, registration):
    job = {"area": "2 ha", "tank": "15 L", "water": "200 L/ha"}
    situation, shelf, restater = bench(real_clinic, crop=crop, problem=problem, **job)
    entries = shelf.entries(shelf.registers("FR")[0], situation.crop, situation.problem)
    terms = Terms(next(entry for entry in entries if entry.use.registration == registration), situation)
    option = with_mix(draft(terms, restater), terms, Wording())

    def rejection(option):
        return review({terms.entry.id: option}, situation, shelf, restater)[terms.entry.id].rejection

    assert rejection(option) is None
    tried = list(corruptions(option))
    assert [where for where, wrong in tried if rejection(wrong) is None] == []
    assert {where.split(".")[1] for where, _ in tried} == set(dict(option)) - NOT_FROM_THE_REGISTER


@pytest.mark.parametrize(
    "cells",
    [
        {
            "dilution": "500-800",
            "max_applications": "2",
            "interval": "7-10",
            "reentry": "24 h",
            "grazing": "9 days",
        },
        {"dose": "", "dilution": "1 500倍液", "phi": "Not required", "notes": "对蜜蜂有毒。"},
    ],
)
def test_the_critic_catches_each_corrupted_field_of_a_written_use(clinic, table, bench, cells):
    table(row(**cells), region="FR")
    job = {"area": "2 ha", "tank": "15 L", "water": "700 L/ha"}
    situation, shelf, restater = bench(clinic, crop="tomato", problem="late blight", **job)
    (entry,) = shelf.entries(next(each for each in shelf.registers("FR") if each.details.written))
    terms = Terms(entry, situation)
    option = with_mix(draft(terms, restater), terms, Wording())

    def rejection(option):
        return review({entry.id: option}, situation, shelf, restater)[entry.id].rejection

    assert rejection(option) is None
    assert [where for where, wrong in corruptions(option) if rejection(wrong) is None] == []


def test_a_misread_dose_is_caught_by_the_search_of_its_quote(clinic, table, monkeypatch):
    table(row())
    honest = reading.read_rate
    monkeypatch.setattr(
        reading, "read_rate", lambda *cells: honest(*cells).model_copy(update={"max": Decimal(3)})
    )
    assert outcome(consult(clinic)) == "differs_from_source"


@pytest.mark.parametrize(
    ("field", "wrong"),
    [
        ("dose", "20"),
        ("dose_unit", "kg/ha"),
        ("phi_days", 1),
        ("max_applications", 9),
        ("last_stage", 89),
        ("spray_interval_days", 1),
        ("actives", ["soufre"]),
        ("product", "FICTIONAL B"),
        ("user", "amateur"),
        ("biocontrol", True),
    ],
)
def test_a_stored_fact_that_left_its_source_is_not_prescribed(clinic, stock, home, field, wrong):
    stock(use(interval="10.0", last_stage="69"))
    with closing(sqlite3.connect(home / "clinic.db")) as database, database:
        database.execute(
            "UPDATE uses SET facts = json_set(facts, ?, json(?))", (f"$.{field}", json.dumps(wrong))
        )
    assert outcome(blight(clinic)) == "differs_from_source"


@pytest.mark.parametrize(
    ("cell", "text", "expected"),
    [
        ("authorisation", "Retrait", "differs_from_source"),
        ("label", TOMATO_APHIDS, "other_target"),
    ],
)
def test_a_source_row_that_says_otherwise_wins(clinic, stock, home, cell, text, expected):
    stock(use())
    with closing(sqlite3.connect(home / "clinic.db")) as database, database:
        database.execute(
            "UPDATE uses SET evidence = json_set(evidence, ?, ?)", (f"$.excerpts[0].cells.{cell}", text)
        )
    assert outcome(blight(clinic)) == expected


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ({"crop": "wheat", "problem": "leaf rust"}, "other_crop"),
        ({"crop": "tomato", "problem": "aphids"}, "other_target"),
    ],
)
def test_a_true_copy_of_the_wrong_use_is_rejected(clinic, stock, bench, case, expected):
    stock(use())
    situation, shelf, restater = bench(clinic, **case)
    (entry,) = shelf.entries(shelf.registers("FR")[0])
    proposal = {entry.id: draft(Terms(entry, situation), restater)}
    assert review(proposal, situation, shelf, restater)[entry.id].rejection.code == expected


def test_a_use_of_another_region_or_of_no_register_is_rejected(clinic, stock, bench):
    stock(use())
    situation, shelf, restater = bench(clinic, crop="tomato", problem="late blight")
    abroad = replace(situation, region="BE")
    (entry,) = shelf.entries(shelf.registers("FR")[0])
    option = draft(Terms(entry, abroad), restater)
    verdicts = review({entry.id: option, -1: option}, abroad, shelf, restater)
    assert [verdict.rejection.code for verdict in verdicts.values()] == ["other_region", "withdrawn"]
