"""The word alert of the CDC's ESSENCE, by weeks: Fisher's exact test of a share against a sliding baseline.

A share, not a count, so that a busy week is no rise of each problem, and a closed week is no fall.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import exp, lgamma
from typing import NamedTuple

BASELINE_WEEKS = 8
GUARD_WEEKS = 1
"""Between the baseline and the week, so that an outbreak's start does not hide it."""
P_VALUE = 0.001
LEAST_CASES = 3
LEAST_BASELINE = 20
LEAST_ODDS_RATIO = 2
"""Among thousands of cases, a drift of no account would pass the test."""

Counts = Mapping[tuple[int, str], int]
"""Cases, by week and problem."""


class Alarm(NamedTuple):
    week: int
    problem: str
    cases: int
    among: int
    expected: float
    p_value: float


def alarms(counts: Counts) -> Iterator[Alarm]:
    totals = weekly_totals(counts)
    for (week, problem), cases in counts.items():
        if cases < LEAST_CASES or not is_testable(totals, week):
            continue
        usual = sum(counts.get((each, problem), 0) for each in _baseline(week))
        among, before = totals[week], sum(totals[each] for each in _baseline(week))
        is_large = cases * (before - usual) >= LEAST_ODDS_RATIO * usual * (among - cases)
        if is_large and (p_value := fisher_greater(cases, among, usual, before)) < P_VALUE:
            yield Alarm(week, problem, cases, among, among * usual / before, p_value)


def weekly_totals(counts: Counts) -> Counter[int]:
    totals: Counter[int] = Counter()
    for (week, _), cases in counts.items():
        totals[week] += cases
    return totals


def is_testable(totals: Counter[int], week: int) -> bool:
    return sum(totals[each] for each in _baseline(week)) >= LEAST_BASELINE


def fisher_greater(cases: int, among: int, usual: int, before: int) -> float:
    """The hypergeometric upper tail. Importing SciPy's would cost the first page a second."""
    named, ways = cases + usual, _log_choose(among + before, cases + usual)
    tail = range(cases, min(named, among) + 1)
    return min(sum(exp(_log_choose(among, n) + _log_choose(before, named - n) - ways) for n in tail), 1)


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)


def _baseline(week: int) -> range:
    return range(week - GUARD_WEEKS - BASELINE_WEEKS, week - GUARD_WEEKS)
