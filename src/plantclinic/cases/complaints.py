"""Problems by their names on any crop, and the one that a description names where nobody diagnosed it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate

from plantclinic.search.terms import affirmed_clauses, units
from plantclinic.shipped import shipped_toml
from plantclinic.vocabulary import Crop, Problem, Vocabulary
from plantclinic.vocabulary.spelling import has_chinese, key

_HOSTS_OF_A_COMMON_NAME = 3


class Complaints:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._names_on = cache(self._find_names_on)

    def named_in(self, text: str, crop: Crop | None) -> str | None:
        """The first problem of the vocabulary that the text affirms, or else a broad kind of trouble."""
        found = [name for clause in affirmed_clauses(text) for name in self._names_in(clause, crop)]
        return min(found, key=lambda name: self._vagueness.get(name, -1), default=None)

    def meanings(self, name: str, crop: Crop | None) -> set[str]:
        """With no crop, "mildiou" is both late blight and downy mildew."""
        if crop and (problem := self._vocabulary.find_problem(name, crop)):
            return {problem.name}
        if self._vocabulary.crop_named_in(name) and (problem := self._vocabulary.find_problem(name)):
            return {problem.name}
        return {*self._hosts.get(key(name), ()), *filter(None, [self._broad.get(key(name))])}

    def display(self, name: str, language: str, crop: Crop | None = None) -> str:
        """Of a standard name. Any other stays as it is."""
        problem = self._vocabulary.find_problem(name, crop) if crop else None
        if problem and problem.name == name:
            return problem.display(language)
        return self._displays.get((name, language), name)

    def _names_in(self, clause: str, crop: Crop | None) -> Iterator[str]:
        names, start = self._names_on(crop.name if crop else None), 0
        parts = [part for unit in units(clause) for part in (unit if has_chinese(unit) else [unit])]
        while start < len(parts):
            phrase, found, length = "", None, 1
            for end in range(start, len(parts)):
                if (phrase := phrase + parts[end]) not in self._openings:
                    break
                if phrase in names:
                    found, length = names[phrase], end + 1 - start
            if found:
                yield found
            start += length

    def _find_names_on(self, crop: str | None) -> dict[str, str]:
        own = self._vocabulary.problems_of(self._vocabulary.crop(crop)) if crop else ()
        common = {
            spelling: next(iter(hosts))
            for spelling, hosts in self._hosts.items()
            if len(hosts) == 1 and hosts.total() >= _HOSTS_OF_A_COMMON_NAME
        }
        names = common | self._broad | {spelling: each.name for each in own for spelling in _keys(each)}
        return {spelling: name for spelling, name in names.items() if name != "healthy"}

    @cached_property
    def _problems(self) -> Sequence[Problem]:
        return [each for crop in self._vocabulary.crops() for each in self._vocabulary.problems_of(crop)]

    @cached_property
    def _hosts(self) -> dict[str, Counter[str]]:
        """For each spelling, on how many crops it means each problem."""
        hosts: dict[str, Counter[str]] = defaultdict(Counter)
        for problem in self._problems:
            for spelling in _keys(problem):
                hosts[spelling][problem.name] += 1
        return dict(hosts)

    @cached_property
    def _broad(self) -> dict[str, str]:
        return {
            key(written): name
            for name, languages in _kinds().items()
            for written in (name, *(each for names in languages.values() for each in names))
        }

    @cached_property
    def _vagueness(self) -> dict[str, int]:
        known = {problem.name for problem in self._problems}
        return {name: place for place, name in enumerate(_kinds()) if name not in known}

    @cached_property
    def _openings(self) -> set[str]:
        return {opening for spelling in (*self._hosts, *self._broad) for opening in accumulate(spelling)}

    @cached_property
    def _displays(self) -> dict[tuple[str, str], str]:
        """What most crops call it."""
        languages = ("zh", "fr")
        counts = Counter((p.name, each, p.display(each)) for p in self._problems for each in languages)
        usual = {(name, language): shown for (name, language, shown), _ in reversed(counts.most_common())}
        kinds = _kinds().items()
        return usual | {(name, each): of[each][0] for name, of in kinds for each in languages if each in of}


@cache
def _kinds() -> dict[str, dict[str, list[str]]]:
    return shipped_toml("cases/complaints.toml")


def _keys(problem: Problem) -> set[str]:
    return {key(name) for name in (*problem.all_names, *problem.includes)}
