"""A few points of each command. benchmarks/crashes.py tries them all, on a disk that is really full."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from crash_scenarios import SCENARIOS, trials, warm
from crashing import forbid_writing, kill

FIRST, LAST = 0, -1
BEFORE, AFTER = "before a commit", "after a commit"
POINTS = {
    "ephy": [(kill, "Storing uses", FIRST), (forbid_writing, BEFORE, -3)],
    "table": [(kill, AFTER, -3), (forbid_writing, "Reading", FIRST)],
    "first_table": [(kill, "Storing uses", LAST)],
    "register_pdf": [(kill, BEFORE, 3)],
    "bans": [(kill, BEFORE, LAST), (forbid_writing, BEFORE, LAST)],
    "records": [(kill, "Listing records", FIRST)],
    "records_removal": [(kill, AFTER, 1)],
    "documents": [(kill, AFTER, 4), (forbid_writing, "Storing", LAST)],
    "documents_removal": [(kill, AFTER, 1)],
    "formulary": [(kill, BEFORE, LAST)],
    "job": [(kill, AFTER, LAST), (forbid_writing, BEFORE, 3)],
    "photos": [(kill, "os.rename photos/.", LAST), (forbid_writing, "open photos/vectors", FIRST)],
    "tagger": [(kill, "os.rename tagger/.", LAST), (forbid_writing, "Training the CRF", LAST)],
    "indexing": [(kill, "os.rename", LAST)],
}


@pytest.fixture(scope="module")
def warm_process():
    with ProcessPoolExecutor(1, get_context("spawn"), initializer=warm) as pool:
        yield pool


@pytest.mark.parametrize("name", SCENARIOS)
def test_nothing_is_lost_or_half_done(name, warm_process, tmp_path):
    outcomes = warm_process.submit(trials, SCENARIOS[name], POINTS[name], tmp_path).result()
    assert [each for each in outcomes if each.faults] == []
    assert [each.ended for each in outcomes] == [
        "killed" if fault is kill else "refused" for fault, _, _ in POINTS[name]
    ]


def test_a_kill_on_postgresql_frees_its_locks_and_leaves_no_row(warm_process, postgres, tmp_path):
    [outcome] = warm_process.submit(
        trials, SCENARIOS["ephy"], POINTS["ephy"][:1], tmp_path, postgres
    ).result()
    assert (outcome.ended, outcome.faults) == ("killed", [])
