from collections import Counter
from datetime import date, timedelta
from itertools import count

import pytest
from fictional import TODAY, TOMATO_APHIDS, blight, use, write_export
from hypothesis import given
from hypothesis import strategies as st
from record_files import VOCABULARY, store_rows
from scipy.stats import fisher_exact

from plantclinic.cases.complaints import Complaints
from plantclinic.cases.dashboard.rises import alarms, fisher_greater
from plantclinic.cases.dashboard.weeks import UNDATED, monday_of, period_of, sunday_of, week_of
from plantclinic.results.history import Selection

COMPLAINTS = Complaints(VOCABULARY)
MONDAY = date(2024, 1, 1)
TICKETS = count()


def calls(number, week=0, **cells):
    day = str(MONDAY + timedelta(weeks=week, days=6))
    return [
        {"ticket": next(TICKETS), "date": day, "crop": "tomato", "advice": "weed it"} | cells
        for _ in range(number)
    ]


def board(clinic, everything=False, region=None, **asked):
    return clinic._parts.casebook.dashboard(Selection(**asked), everything=everything, region=region)


def risen(last, weeks=range(1, 10), usual=(("a", 2), ("b", 18))):
    counts = {(week, name): cases for week in weeks for name, cases in usual}
    return [(each.week, each.problem) for each in alarms(counts | {(10, n): c for n, c in last.items()})]


@pytest.mark.parametrize(
    ("text", "crop", "problem"),
    [
        ("TELL ME WHITE FLY CONTROL", "tomato", "whiteflies"),
        ("insects and bacterial wilt", "eggplant", "bacterial wilt"),
        ("pest attack, plants wilting", "eggplant", "wilt"),
        ("du mildiou", "cucumber", "downy mildew"),
        ("du mildiou", None, None),
        ("aphids in it", None, "aphids"),
        ("没有蚜虫，叶片发黄", "tomato", "yellowing"),
        ("番茄得了晚疫病", "tomato", "late blight"),
        ("no aphids", "tomato", None),
        ("carrot pesticide for a healthy plant", "tomato", None),
    ],
)
def test_a_description_is_counted_under_the_problem_that_it_names(text, crop, problem):
    assert COMPLAINTS.named_in(text, crop and VOCABULARY.crop(crop)) == problem


@given(st.lists(st.integers(0, 400), min_size=4, max_size=4))
def test_the_exact_test_is_scipys(cells):
    a, b, c, d = cells
    expected = fisher_exact([[a, b], [c, d]], alternative="greater").pvalue
    assert fisher_greater(a, a + b, c, c + d) == pytest.approx(expected, rel=1e-8, abs=1e-200)


def test_only_a_share_that_is_clearly_up_is_a_rise():
    assert risen({"a": 12, "b": 18}) == [(10, "a")]
    assert risen({"a": 12, "b": 18}, weeks=[1, 2, 5, 6]) == [(10, "a")]
    assert risen({"a": 20, "b": 180}) == []
    assert risen({"a": 5, "b": 18}) == []
    assert risen({"c": 2}) == []
    assert risen({"a": 12}, weeks=[9]) == []
    assert risen({"a": 2400, "b": 18000}, usual=(("a", 2000), ("b", 18000))) == []


@given(st.dates())
def test_a_week_runs_from_monday_to_sunday(day):
    week = week_of(day)
    assert week != UNDATED
    assert monday_of(week) == day - timedelta(day.weekday())
    assert day <= sunday_of(week)


def test_the_period_is_where_the_cases_are():
    now = week_of(TODAY)

    def period(cases):
        return period_of(Counter(cases), None, None, False, TODAY)

    assert period({now - 400: 900, now - 300: 60, now: 3, now + 900: 70}) == (now - 351, now - 300, False)
    assert period({now - 300: 900, now - 9: 30, now: 30}) == (now - 51, now, False)
    assert period({now - 2: 1, now: 3}) == (now - 2, now, False)
    assert period({UNDATED: 9, now: 3}) == (now, now, True)
    assert period({}) == (UNDATED, UNDATED, True)


def test_cases_are_counted_by_week_crop_and_district_and_a_local_rise_is_found(clinic):
    rows = [*calls(2, date="", month="3", diagnosis="aphids"), *calls(3, 9, crop="黄瓜", symptoms="odd")]
    for week in range(10):
        rows += calls(20, week, symptoms="aphids", district="Alpha")
        rows += calls(20, week, diagnosis="mildiou", district="ALPHA")
        rows += calls(6, week, diagnosis="late blight" if week == 9 else "aphids", district="Beta")
    store_rows(clinic, rows)
    shown = board(clinic)
    assert (shown.start, shown.end) == (MONDAY, date(2024, 3, 10))
    assert (shown.cases, shown.described, shown.unnamed, shown.undated) == (463, 200, 3, 2)
    assert [(week.cases, week.tested) for week in shown.weeks] == [(46, False)] * 2 + [(46, True)] * 7 + [
        (49, True)
    ]
    assert shown.weeks[-1].problems == {"aphids": 20, "late blight": 26}
    assert [(each.name, each.cases) for each in shown.crops] == [("tomato", 460), ("cucumber", 3)]
    assert [(each.name, each.cases) for each in shown.districts] == [("alpha", 400), ("beta", 60)]
    (rise,) = shown.rises
    assert (rise.week, rise.problem, rise.district, rise.cases) == (
        date(2024, 3, 4),
        "late blight",
        "beta",
        6,
    )
    assert board(clinic, everything=True).cases == 465
    alone = board(clinic, problem="晚疫病", start=date(2024, 3, 6))
    assert (alone.cases, alone.consultations, alone.rises) == (26, 0, shown.rises)


def test_advice_counts_under_its_worst_active_and_follows_the_lists(clinic, stock):
    def judged(region="FR"):
        advice = board(clinic, everything=True, region=region).advice
        return advice.banned, advice.not_registered, advice.unchecked, advice.registered

    stock(use(), use("FICTIONAL B", label=TOMATO_APHIDS, actives="pirimicarbe (Pirimicarb) 1.0 g/L"))
    store_rows(
        clinic,
        [
            *calls(1, diagnosis="late blight", prescription="azoxystrobin + endosulfan"),
            *calls(2, diagnosis="late blight", prescription="azoxystrobin + pirimicarb"),
            *calls(4, symptoms="late blight, and more", prescription="pirimicarb"),
            *calls(8, diagnosis="late blight", prescription="azoxystrobin + Fictionex"),
            *calls(16, symptoms="late blight", advice="spray azoxystrobin"),
            *calls(3, diagnosis="late blight"),
            *calls(5, diagnosis="late blight", prescription="azoxystrobin", region="CN"),
        ],
    )
    blight(clinic)
    clinic.add_ban("endosulfan", region="FR", source="FICTIONAL order")
    assert judged() == (1, 2, 12, 16)
    advice = board(clinic, everything=True, region="FR").advice
    assert (advice.records, advice.without_pesticide, advice.elsewhere) == (31, 3, 5)
    assert [(each.active, each.status, each.records) for each in advice.actives] == [
        ("endosulfan", "banned", 1),
        ("pirimicarb", "not_registered", 2),
        ("fictionex", "unchecked", 8),
        ("pirimicarb", "unchecked", 4),
    ]
    assert judged("DE")[3] == 0
    clinic.block("pirimicarb")
    assert judged() == (7, 0, 8, 16)
    stock(use(actives="soufre (Sulphur) 1.0 g/L"), dated=date(2025, 9, 9))
    assert judged() == (7, 24, 0, 0)


def test_advice_follows_a_correction_of_the_registers_date(clinic, tmp_path):
    store_rows(clinic, calls(1, diagnosis="late blight", prescription="azoxystrobin"))
    export = write_export(tmp_path / "export.zip", [use()])
    for as_of, registered in (date(2015, 1, 1), 0), (date(2025, 9, 1), 1):
        clinic.import_register(export, region="FR", as_of=as_of)
        assert board(clinic, everything=True, region="FR").advice.registered == registered


def test_a_ban_that_may_apply_is_unchecked_and_says_so(clinic):
    store_rows(clinic, calls(1, crop="fictional gourd", prescription="monocrotophos"))
    first, again = (board(clinic, region="IN", crop=crop).advice for crop in (None, "fictional gourd"))
    assert first == again
    assert (first.banned, first.unchecked, first.actives[0].reason.code) == (0, 1, "ban_may_apply")
