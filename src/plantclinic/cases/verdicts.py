"""How records' pesticides stand today, remembered for as long as the registers and bans are the same."""

from collections.abc import Hashable
from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection

from plantclinic.formulary.ephy.dialect import Dialect
from plantclinic.formulary.shelf import Shelf
from plantclinic.formulary.situation import Situation
from plantclinic.formulary.stamp import stamp
from plantclinic.formulary.standing import Standings
from plantclinic.results.base import Language, Note
from plantclinic.results.similar import ActiveCheck
from plantclinic.wording import Wording

_MOST_REMEMBERED = 100_000


class Subject(NamedTuple):
    crop: str | None = None
    problem: str | None = None
    described: bool = False
    """The problem is no diagnosis, so it can show that an active is registered, but not that it is not."""


class Verdicts:
    """Threads may share it."""

    def __init__(self, dialect: Dialect, max_age_years: int) -> None:
        self.dialect, self.max_age_years = dialect, max_age_years
        self._memory: tuple[Hashable, dict[Hashable, ActiveCheck]] = None, {}

    def judge(self, connection: Connection, today: date, region: str | None, language: Language) -> "Judge":
        law, (known_law, known) = (today, stamp(connection)), self._memory
        if law != known_law or len(known) > _MOST_REMEMBERED:
            known = {}
            self._memory = law, known
        situation = Situation(today=today, region=region)
        shelf = Shelf(connection, self.dialect)
        return Judge(shelf, situation, Wording(language), self.max_age_years, law, known)


class Judge:
    """For one region, through one connection."""

    def __init__(
        self,
        shelf: Shelf,
        situation: Situation,
        wording: Wording,
        max_age_years: int,
        law: Hashable,
        known: dict[Hashable, ActiveCheck],
    ) -> None:
        self.region = situation.region
        self.key = law, situation.region, wording.language
        """Two judges with one key give the same verdicts."""
        self._shelf, self._situation, self._wording = shelf, situation, wording
        self._max_age_years, self._known = max_age_years, known
        self._standings: dict[tuple[str | None, str | None], Standings] = {}

    def of(self, active: str, subject: Subject) -> ActiveCheck:
        key = self.region, self._wording.language, active, subject
        if key not in self._known:
            check = self.standings(subject.crop, subject.problem).of(active)
            if subject.described and check.status == "not_registered":
                check = self.standings(subject.crop).of(active)
            self._known[key] = check
        return self._known[key]

    def warnings(self) -> list[Note]:
        """Of the registers and lists alone, whichever actives have been judged."""
        return Standings(self._shelf, self._situation, self._wording, self._max_age_years).warnings()

    def standings(self, crop_name: str | None = None, problem_name: str | None = None) -> Standings:
        vocabulary = self._shelf.dialect.vocabulary
        crop = vocabulary.find_crop(crop_name) if crop_name else None
        problem = vocabulary.find_problem(problem_name, crop) if crop and problem_name else None
        key = crop.name if crop else None, problem.name if problem else None
        if key not in self._standings:
            situation = Situation(self._situation.today, self.region, crop, problem=problem)
            self._standings[key] = Standings(self._shelf, situation, self._wording, self._max_age_years)
        return self._standings[key]
