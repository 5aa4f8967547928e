"""Puts a dashboard together. What the records give is remembered until they change."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any, TypeVar

from sqlalchemy import Connection

from plantclinic.cases.dashboard import advice
from plantclinic.cases.dashboard.rises import BASELINE_WEEKS, GUARD_WEEKS
from plantclinic.cases.dashboard.summing import Sums
from plantclinic.cases.dashboard.weeks import UNDATED, Period, monday_of, period_of, sunday_of
from plantclinic.cases.verdicts import Judge
from plantclinic.remembering import Memory
from plantclinic.results.dashboard import Advice, Dashboard
from plantclinic.store.changes import latest
from plantclinic.store.history import Filter
from plantclinic.store.listings import last_consultation
from plantclinic.store.tables import record_changes
from plantclinic.store.tallies import Key, count_by

Found = TypeVar("Found")
_TALLIES: tuple[tuple[Key, ...], ...] = (("week", "problem", "crop"), ("week", "problem", "district"))


class Board:
    """At one moment."""

    def __init__(self, connection: Connection, memory: Memory, today: date) -> None:
        self._connection, self._memory, self._today = connection, memory, today
        self._position = latest(connection, record_changes)

    def problems(self, wanted: Filter, everything: bool) -> Dashboard:
        """All but the advice."""
        key = wanted, everything, self._today, last_consultation(self._connection)
        return self._kept(key, partial(self._problems, wanted, everything))

    def advice(
        self, wanted: Filter, shown: Dashboard, judge: Judge, region: str, countries: Collection[str]
    ) -> Advice:
        within = wanted if shown.everything else replace(wanted, start=shown.start, end=shown.end)
        return self._kept(
            (within, judge.key),
            lambda: advice.judged(self._of_records(within, *advice.KEYS), judge, region, countries),
        )

    def _problems(self, wanted: Filter, everything: bool) -> Dashboard:
        ever = replace(wanted, start=None, end=None)
        cases = self._of_records(ever, "week") + count_by(self._connection, "consultations", ever, "week")
        weekly = Counter({week: count for (week,), count in cases.items()})
        period = period_of(weekly, wanted.start, wanted.end, everything, self._today)
        sums, is_dated = self._sums(wanted, period), period.last != UNDATED
        records = self._of_records(_within(wanted, period), "described")
        return Dashboard(
            start=monday_of(period.first) if is_dated else None,
            end=sunday_of(period.last) if is_dated else None,
            years=sorted({monday_of(week).year for week in weekly if week != UNDATED}),
            cases=sums.cases.total(),
            consultations=sums.cases.total() - records.total(),
            described=records[True,],
            unnamed=sums.cases[None],
            undated=weekly[UNDATED],
            later=sum(count for week, count in weekly.items() if week > period.last),
            everything=period.everything,
            weeks=sums.weeks,
            problems=sums.problems,
            crops=sums.crops,
            districts=sums.districts,
            rises=sums.rises,
            advice=None,
        )

    def _sums(self, wanted: Filter, period: Period) -> Sums:
        """A consultation of another period, crop or district leaves them as they are."""
        around = _within(replace(wanted, problems=None), period, BASELINE_WEEKS + GUARD_WEEKS)
        asked = {keys: count_by(self._connection, "consultations", around, *keys) for keys in _TALLIES}

        def summed() -> Sums:
            by_crop, by_district = (self._of_records(around, *keys) + asked[keys] for keys in _TALLIES)
            return Sums(by_crop, by_district, period, wanted.problems)

        return self._kept((wanted, period, *(frozenset(each.items()) for each in asked.values())), summed)

    def _of_records(self, wanted: Filter, *keys: Key) -> Counter[tuple[Any, ...]]:
        return self._kept((wanted, keys), partial(count_by, self._connection, "records", wanted, *keys))

    def _kept(self, key: Hashable, find: Callable[[], Found]) -> Found:
        return self._memory.of((self._position, key), find)


def _within(wanted: Filter, period: Period, weeks_before: int = 0) -> Filter:
    if period.everything:
        return wanted
    return replace(wanted, start=monday_of(period.first - weeks_before), end=sunday_of(period.last))
