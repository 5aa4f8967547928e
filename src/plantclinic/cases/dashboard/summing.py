"""From counts by week, problem and crop or district, to what a dashboard lists."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from plantclinic.cases.dashboard.rises import Alarm, Counts, alarms, is_testable, weekly_totals
from plantclinic.cases.dashboard.weeks import UNDATED, Period, monday_of
from plantclinic.results.dashboard import Count, Group, Rise, Week

Tally = Counter[tuple[Any, ...]]
"""Cases by week, problem, and a crop or a district. It reaches back to the first week's baseline."""
_MOST_LISTED = 30
_PROBLEMS_OF_A_GROUP = 3


@dataclass(frozen=True)
class Sums:
    by_crop: Tally
    by_district: Tally
    period: Period
    wanted: Collection[str] | None
    """The problems that are shown. The others still count as what a share is of."""

    @cached_property
    def cases(self) -> Counter[str | None]:
        """By problem."""
        found: Counter[str | None] = Counter()
        for _, problem, _, count in self._shown(self.by_crop):
            found[problem] += count
        return found

    @cached_property
    def problems(self) -> list[Count]:
        """The commonest, and any that rose."""
        risen, ranked = {rise.problem for rise in self.rises}, _ranked(self.cases)
        return [each for rank, each in enumerate(ranked) if rank < _MOST_LISTED or each.name in risen]

    @cached_property
    def crops(self) -> list[Group]:
        return self._groups(self.by_crop)

    @cached_property
    def districts(self) -> list[Group]:
        return self._groups(self.by_district)

    def _groups(self, tally: Tally) -> list[Group]:
        sizes: Counter[str | None] = Counter()
        problems: dict[str | None, Counter[str | None]] = defaultdict(Counter)
        for _, problem, name, count in self._shown(tally):
            sizes[name] += count
            problems[name][problem] += count
        return [
            Group(**dict(each), problems=_ranked(problems[each.name])[:_PROBLEMS_OF_A_GROUP])
            for each in _ranked(sizes)[:_MOST_LISTED]
        ]

    @cached_property
    def weeks(self) -> list[Week]:
        found: dict[int, Counter[str | None]] = defaultdict(Counter)
        for week, problem, _, count in self._shown(self.by_crop):
            found[week][problem] += count
        listed, totals = {each.name for each in self.problems}, weekly_totals(self._named)
        return [
            Week(
                start=monday_of(week),
                cases=cases.total(),
                problems={
                    name: cases[name] for name in sorted(name for name in cases if name and name in listed)
                },
                tested=is_testable(totals, week),
            )
            for week, cases in sorted(found.items())
            if week != UNDATED
        ]

    @cached_property
    def rises(self) -> list[Rise]:
        """One in a crop or a district is given only where the whole does not show it."""
        found = [_rise(alarm) for alarm in self._alarms(self._named)]
        known = {(rise.week, rise.problem) for rise in found}
        for field, tally in (("crop", self.by_crop), ("district", self.by_district)):
            for name, counts in _strata(tally).items():
                local = (_rise(alarm, **{field: name}) for alarm in self._alarms(counts))
                found += [rise for rise in local if (rise.week, rise.problem) not in known]
        return sorted(found, key=lambda rise: (-rise.week.toordinal(), rise.p_value, rise.problem))

    @cached_property
    def _named(self) -> Counts:
        found: Counter[tuple[int, str]] = Counter()
        for counts in _strata(self.by_crop, with_unnamed=True).values():
            found.update(counts)
        return found

    def _alarms(self, counts: Counts) -> Iterator[Alarm]:
        return (alarm for alarm in alarms(counts) if self._is_shown(alarm.week, alarm.problem))

    def _shown(self, tally: Tally) -> Iterator[tuple[Any, ...]]:
        return ((*key, count) for key, count in tally.items() if self._is_shown(key[0], key[1]))

    def _is_shown(self, week: int, problem: str | None) -> bool:
        return self.period.holds(week) and (self.wanted is None or problem in self.wanted)


def _strata(tally: Tally, *, with_unnamed: bool = False) -> dict[Any, dict[tuple[int, str], int]]:
    """Only dated cases of some problem: a file without diagnoses must not shift every share."""
    found: dict[Any, dict[tuple[int, str], int]] = defaultdict(dict)
    for (week, problem, name), count in tally.items():
        if week != UNDATED and problem not in (None, "healthy") and (name or with_unnamed):
            found[name][week, problem] = count
    return found


def _rise(alarm: Alarm, crop: str | None = None, district: str | None = None) -> Rise:
    fields = alarm._asdict() | {"week": monday_of(alarm.week), "expected": round(alarm.expected, 1)}
    return Rise(**fields, crop=crop, district=district)


def _ranked(cases: Counter[str | None]) -> list[Count]:
    named = sorted((-count, name) for name, count in cases.items() if name)
    return [Count(name=name, cases=-count) for count, name in named]
