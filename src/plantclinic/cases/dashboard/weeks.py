"""Weeks by number, and the period that a dashboard shows."""

from collections import Counter
from datetime import date
from typing import NamedTuple

UNDATED = 0
DEFAULT_WEEKS = 52
_ENOUGH_CASES = 50


class Period(NamedTuple):
    first: int
    last: int
    everything: bool = False
    """With the cases that have no date."""

    def holds(self, week: int) -> bool:
        return self.everything or self.first <= week <= self.last


def week_of(day: date) -> int:
    return (day.toordinal() + 6) // 7


def monday_of(week: int) -> date:
    return date.fromordinal(max(week * 7 - 6, 1))


def sunday_of(week: int) -> date:
    return date.fromordinal(min(week * 7, date.max.toordinal()))


def period_of(
    cases: Counter[int], start: date | None, end: date | None, everything: bool, today: date
) -> Period:
    """The one asked for. Otherwise where the cases are: a few of today do not hide years of records."""
    dated = sorted(week for week in cases if week != UNDATED)
    if start or end:
        first = week_of(start) if start else min([*dated[:1], week_of(end or today)])
        return Period(first, week_of(end) if end else max([*dated[-1:], first]))
    past = [week for week in dated if week <= week_of(today)]
    if everything or not past or 2 * cases[UNDATED] > cases.total():
        return Period(min(dated, default=UNDATED), max(dated, default=UNDATED), everything=True)
    sizes = {last: sum(cases[w] for w in range(_first(last, past), last + 1)) for last in past}
    enough = min(_ENOUGH_CASES, max(sizes.values()))
    last = max(week for week, size in sizes.items() if size >= enough)
    return Period(_first(last, past), last)


def _first(last: int, weeks: list[int]) -> int:
    return max(last - DEFAULT_WEEKS + 1, weeks[0])
