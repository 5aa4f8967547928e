"""What a clinic's cases add up to. Names are the standard ones, or else the clinic's own in lower case."""

from datetime import date

from plantclinic.results.base import Note, Result
from plantclinic.results.options import Edition
from plantclinic.results.similar import Standing


class Count(Result):
    name: str
    cases: int


class Group(Result):
    """A crop or a district."""

    name: str
    cases: int
    problems: list[Count]
    """Its commonest."""


class Week(Result):
    start: date
    """Its Monday."""
    cases: int
    problems: dict[str, int]
    """Of those in the dashboard's `problems`."""
    tested: bool
    """False where the weeks before it hold too few cases to tell a rise."""


class Rise(Result):
    """A week in which a problem's share of the cases was unusually high."""

    week: date
    problem: str
    crop: str | None
    district: str | None
    """With both null, it rose among all the selected cases."""
    cases: int
    among: int
    """That week's cases with a named problem."""
    expected: float
    p_value: float


class NamedActive(Result):
    active: str
    status: Standing
    records: int
    reason: Note
    """The commonest."""


class Advice(Result):
    """By today's register and bans, whenever it was given. A record counts once, under its worst active."""

    region: str
    records: int
    """Those that name a pesticide: the sum of the next four."""
    banned: int
    not_registered: int
    unchecked: int
    registered: int
    without_pesticide: int
    """They name none that the clinic can read."""
    elsewhere: int
    """They are of another country, and were not judged."""
    actives: list[NamedActive]
    """The commonest of each status but `registered`."""
    registers: list[Edition]
    warnings: list[Note]


class Dashboard(Result):
    start: date | None
    end: date | None
    """Whole weeks. Both are null where no case has a date."""
    years: list[int]
    """Those that hold cases, whatever the period."""
    cases: int
    consultations: int
    """Of `cases`, those that are not confirmed. The rest are records."""
    described: int
    """Of `cases`, those whose problem is only named in the description."""
    unnamed: int
    """Of `cases`, those with no problem."""
    undated: int
    """Cases with only a month, or no date. They are in no week, and in `cases` only with `everything`."""
    later: int
    """Cases after the period."""
    everything: bool
    weeks: list[Week]
    """Without those that have no case."""
    problems: list[Count]
    crops: list[Group]
    districts: list[Group]
    rises: list[Rise]
    """The latest first."""
    advice: Advice | None
    """Null without a region."""
