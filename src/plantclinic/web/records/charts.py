"""Where a dashboard's bars and marks go. A chart is one unit wide for each week, and 100 high."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import NamedTuple

from plantclinic.cases.dashboard.weeks import sunday_of, week_of
from plantclinic.results.dashboard import Dashboard, Rise, Week

_COMMONEST, _MOST_SERIES = 6, 12
_LEAST_WEEKS = 12
_TICKS = 3


class Series(NamedTuple):
    name: str
    cases: int
    most: int
    """In one week: the top of its chart."""
    bars: str
    risen_bars: str
    marks: list[str]
    """Of the rises, across the chart."""


@dataclass(frozen=True)
class Charts:
    board: Dashboard

    @cached_property
    def width(self) -> int:
        """A week or two must not become one wide block."""
        return max(self._column(self.board.end or date.min) + 1, _LEAST_WEEKS)

    @cached_property
    def whole(self) -> Series:
        return self._series("", {week.start: week.cases for week in self.board.weeks}, self.board.rises)

    @cached_property
    def problems(self) -> list[Series]:
        """The commonest, and those that rose."""
        board = self.board
        wanted = [
            *(each.name for each in board.problems[:_COMMONEST]),
            *(each.problem for each in board.rises),
        ]
        return [
            self._series(
                name,
                {week.start: week.problems[name] for week in board.weeks if name in week.problems},
                (rise for rise in board.rises if rise.problem == name),
            )
            for name in list(dict.fromkeys(wanted))[:_MOST_SERIES]
        ]

    @cached_property
    def ticks(self) -> list[date]:
        """The first, middle and last weeks of a chart."""
        start = self.board.start or date.min
        room = min(self.width - 1, (date.max - start).days // 7)
        return [start + timedelta(weeks=room * step // (_TICKS - 1)) for step in range(_TICKS)]

    @cached_property
    def rows(self) -> list[tuple[date, int, list[str]]]:
        """The charts as a table, the latest week first."""
        risen = {(rise.week, rise.problem): "▲ " for rise in self.board.rises}

        def cell(week: Week, name: str) -> str:
            return f"{risen.get((week.start, name), '')}{week.problems.get(name, 0)}"

        weeks = reversed(self.board.weeks)
        return [(week.start, week.cases, [cell(week, each.name) for each in self.problems]) for week in weeks]

    def end_of(self, monday: date) -> date:
        return sunday_of(week_of(monday))

    def _series(self, name: str, cases: Mapping[date, int], rises: Iterable[Rise]) -> Series:
        most, risen = max(cases.values(), default=0), sorted({rise.week for rise in rises})

        def path(weeks: Iterable[date]) -> str:
            return "".join(f"M{self._column(w)}.1 100v-{100 * cases[w] / most:.1f}h.8V100z" for w in weeks)

        marks = [f"{100 * (self._column(week) + 0.5) / self.width:.2f}%" for week in risen]
        return Series(name, sum(cases.values()), most, path(cases), path(risen if name else ()), marks)

    def _column(self, day: date) -> int:
        return (day - (self.board.start or date.min)).days // 7
