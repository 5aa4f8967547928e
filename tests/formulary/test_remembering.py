"""A running clinic keeps parsed uses and drafts. No case may see what was worked out for another."""

import sqlite3
from contextlib import closing

from fictional import TODAY, blight, outcome, use

from plantclinic import Clinic

CASES = [
    {},
    {"setting": "greenhouse"},
    {"setting": "field", "lang": "fr"},
    {"lang": "zh", "stage": 31},
    {"crop": "winter wheat", "area": "2 ha"},
    {"problem": "stripe rust", "user": "amateur"},
]


def test_a_case_after_others_is_answered_as_if_it_came_first(clinic, home):
    def answer(clinic, case):
        consultation = clinic.consult(**{"crop": "wheat", "problem": "leaf rust", "region": "FR"} | case)
        return consultation.model_dump(exclude={"id"})

    in_a_row = [answer(clinic, case) for case in CASES]
    with Clinic(home, today=lambda: TODAY) as other:
        assert [answer(other, case) for case in reversed(CASES)] == in_a_row[::-1]


def test_a_row_that_changes_between_two_cases_is_audited_again(clinic, stock, home):
    stock(use())
    assert blight(clinic).options
    with closing(sqlite3.connect(home / "clinic.db")) as database, database:
        database.execute("UPDATE uses SET facts = json_set(facts, '$.dose', '20')")
    assert outcome(blight(clinic)) == "differs_from_source"


def test_changing_a_result_changes_no_later_one(clinic, stock):
    stock(use())
    [option] = blight(clinic).options
    before = option.model_dump()
    option.safety.bees.clear()
    option.sources.clear()
    assert [each.model_dump() for each in blight(clinic).options] == [before]
