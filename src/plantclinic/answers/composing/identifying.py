"""Which of the things that a question names it is about, and whether the documents have them."""

from collections import defaultdict
from functools import cached_property
from itertools import chain, pairwise, product

from plantclinic.answers.composing.context import Context
from plantclinic.answers.composing.naming import object_name
from plantclinic.answers.cues import cue
from plantclinic.answers.names import Name, bare_name
from plantclinic.answers.subjects import Subject, is_of_one_host
from plantclinic.knowledge.graph.facts import PROBLEMS
from plantclinic.knowledge.graph.text import flat
from plantclinic.search.keywords import keywords

_MOST_SUBJECTS = 3
_MOST_NAMES = 6
_STORY_WORDS = 5
_SHOWN = 5
_TELLING = 0.5


class Identifier:
    def __init__(self, context: Context) -> None:
        self._context, self._asked, self._finder = context, context.asked, context.finder

    def subjects(self) -> list[Subject]:
        """Several only where they are joined or compared. A story names much in passing."""
        named = [each for each in self._named.values() if each]
        if (several := self._several(named)) and not any(map(self._is_a_head, several)):
            return several
        problems = [each for each in named if each.type in PROBLEMS]
        titled = [each for each in self._finder.titled() if self._is_on_the_plant(each)]
        titled = [each for each in titled if not self._missed or self._holds_a_name(each, self._missed)]
        own = [each.name for each in problems if each.name]
        whole = [each for each in titled if each.sheets[0].title_keywords <= self._asked.spelt]
        wider = [each for each in whole if self._holds_a_name(each, own, longer=True)]
        candidates = wider or problems or [*(named if not self._missed else ()), *titled]
        ranked = sorted(filter(self._is_meant, candidates), key=self._finder.rank)
        first = ranked[:1] or self._called()
        return self._with_other_side(first[0]) if first and self._compares else first

    def uncovered(self) -> str | None:
        """A problem that is plainly named, and that no document has, or none on this plant."""
        if not self._missed or len(self._asked.topic_words) > _STORY_WORDS or self._asked.says("identify"):
            return None
        name = self._missed[0]
        if any(self._mentions(each, name) for each in self._finder.found(2)):
            return None
        plants = [each.written for each in self._asked.named("plant")]
        plants += self._asked.word_after(name.end).values()
        subject = self._finder.named(name)
        strange = self._finder.strange_words(name, subject) if subject else []
        whole = ("" if self._asked.language == "zh" else " ").join([*strange[-1:], name.written])
        wording = self._context.wording
        return wording.text("answer_on_plant", name=whole, plant=plants[0]) if plants else whole

    def possible_hosts(self, subject: Subject) -> list[str]:
        """Where the name is another disease on each plant, and the question gives none."""
        asked, holdings = self._asked, self._context.holdings
        first = subject.sheets[0]
        if subject.name and bare_name(subject.name.written, holdings) != subject.name.written:
            return []
        if not subject.name or asked.named("plant") or asked.wants("hosts"):
            return []
        meanings = [versions[0] for versions in self._finder.meanings(subject.name)]
        alike = [
            holdings.subjects[v]
            for v in meanings
            if holdings.documents[v].language == first.document.language
        ]
        if len(alike) < 2 or first.title_keywords & asked.topic_words.keys():
            return []
        facts = {fact.subject: fact for fact in reversed(holdings.graph.facts("subject", alike, "damages"))}
        hosts = {facts[node].object: facts[node] for node in alike if node in facts}
        return [object_name(fact, holdings, asked.language) for fact in hosts.values()] * (len(hosts) > 1)

    @cached_property
    def _named(self) -> dict[Name, Subject | None]:
        """None for a problem that the documents lack."""
        names = self._asked.named(*PROBLEMS, "plant", "natural_enemy", "pesticide")
        holdings = self._context.holdings
        chosen = [name for name in names if name.type in PROBLEMS or holdings.about(name.nodes)]
        return {name: self._subject(name, chosen) for name in chosen[:_MOST_NAMES]}

    @cached_property
    def _missed(self) -> list[Name]:
        return [name for name, subject in self._named.items() if subject is None and name.type in PROBLEMS]

    def _subject(self, name: Name, names: list[Name]) -> Subject | None:
        if not self._asked.named("plant") and len(name.nodes) > 1:
            name = name._replace(nodes=self._likeliest(name, names))
        subject = self._finder.named(name)
        if subject is None or not self._is_on_the_plant(subject):
            return None
        is_a_head = len(keywords(name.written)) == 1 or len(name.nodes) > 1 or subject.is_of_one_host
        is_elsewhere = subject.is_of_one_host and self._finder.strange_hosts(name, subject)
        return None if is_elsewhere or (is_a_head and self._finder.strange_words(name, subject)) else subject

    def _likeliest(self, name: Name, names: list[Name]) -> tuple[str, ...]:
        """With no plant given: on the host of what it is compared with, or else on all its hosts."""
        diseases = [each for each in names if each.type == "disease"][:2]
        if len(diseases) > 1 and name in diseases and (pair := self._on_one_host(*diseases)):
            return (pair[diseases.index(name)],)
        return tuple(node for node in self._readable(name) if not is_of_one_host(node)) or name.nodes

    def _on_one_host(self, *names: Name) -> tuple[str, ...] | None:
        """The likeliest meanings of the names that have a host in common."""
        meanings, hosts = [*map(self._readable, names)], defaultdict(set)
        for fact in self._context.holdings.graph.facts("subject", [*chain(*meanings)], "damages"):
            hosts[fact.subject].add(fact.object)
        pairs = (pair for pair in product(*meanings) if hosts[pair[0]] & hosts[pair[1]])
        return min(pairs, key=lambda pair: sum(map(list.index, meanings, pair)), default=None)

    def _readable(self, name: Name) -> list[str]:
        """Its meanings that have a sheet in the question's language. The starter's come last."""
        holdings = self._context.holdings
        firsts = [versions[0] for versions in self._finder.meanings(name)]
        return [
            holdings.subjects[version]
            for version in sorted(firsts, key=lambda each: holdings.documents[each].is_starter)
            if holdings.documents[version].language == self._asked.language
        ]

    @property
    def _compares(self) -> bool:
        return self._asked.says("differs") or self._asked.says("shared")

    def _with_other_side(self, subject: Subject) -> list[Subject]:
        """The other may be named loosely: "driedfruit beetles" for "Driedfruit and sap beetles"."""
        asked, rarity = self._asked, self._context.holdings.rarity
        others = (name for name in asked.named(*PROBLEMS) if not set(name.nodes) & set(subject.nodes))
        left = {*asked.topic_words, *(key for name in others for key in keywords(name.written))}
        left -= subject.sheets[0].title_keywords
        shares = [
            (sum(map(rarity, left & each.sheets[0].title_keywords)), -rank, each.sheets[0].version)
            for rank, each in enumerate(self._finder.found())
            if (each.is_problem or not each.nodes) and each.sheets[0] is not subject.sheets[0]
        ]
        share, _, version = max(shares, default=(0, 0, 0))
        return [subject, self._finder.subject(version)] if share >= _TELLING else [subject]

    def _is_meant(self, subject: Subject) -> bool:
        """Where the search found something else, "green caterpillars on cabbage" only says what is seen."""
        asked, finder = self._asked, self._finder
        rank, plants = finder.rank(subject), asked.named("plant")
        if rank == 0:
            return True
        if rank >= _SHOWN and len(asked.topic_words) > _STORY_WORDS:
            return False
        if self._is_unreadable(subject) and not any(map(self._is_unreadable, finder.found(1))):
            return not (subject.name and any(self._mentions(each, subject.name) for each in finder.found(1)))
        called = flat(subject.name.written if subject.name else subject.title)
        is_general = len(keywords(called)) == 1 or cue("looks").is_in(called)
        is_elsewhere = subject.type in PROBLEMS and plants and not asked.wants("hosts")
        is_elsewhere = is_elsewhere and not finder.has_sheet_on(subject, plants)
        return not (is_general and (asked.is_of_a_sighting or is_elsewhere or self._is_a_head(subject)))

    def _is_unreadable(self, subject: Subject) -> bool:
        return self._asked.cannot_read(subject.sheets[0].document)

    def _is_a_head(self, subject: Subject) -> bool:
        """Of a longer name that the best document has in its title, as in "brown recluse spider"."""
        before = self._asked.word_before(subject.name.start).keys() if subject.name else set()
        titles = [each.sheets[0].title_keywords for each in self._finder.found(1)]
        return any(before & title - subject.sheets[0].title_keywords for title in titles)

    def _mentions(self, subject: Subject, name: Name) -> bool:
        """Whether a sheet on something else has the whole name, and the plant."""
        asked, sheet = self._asked, subject.sheets[0]
        whole = {*keywords(name.written), *asked.word_before(name.start)}
        plants = asked.named("plant")
        is_on_it = not plants or self._finder.is_on(sheet.version, plants)
        is_said = whole <= sheet.title_keywords or any(whole <= each.keywords for each in sheet.sentences)
        return is_said and is_on_it and not self._finder.strange_hosts(name, subject)

    def _is_on_the_plant(self, subject: Subject) -> bool:
        """Rust on wheat says nothing of rust on coffee."""
        plants = self._asked.named("plant")
        if not plants or not subject.is_of_one_host or self._asked.wants("hosts"):
            return True
        return self._finder.has_sheet_on(subject, plants)

    def _several(self, named: list[Subject]) -> list[Subject]:
        distinct = [*{each.nodes: each for each in named}.values()]
        problems = [each for each in distinct if each.type in PROBLEMS]
        alike = problems or distinct
        joined = [each for pair in pairwise(alike) if self._are_joined(*pair) for each in pair]
        chosen = [*{id(each): each for each in joined}.values()] or alike * self._asked.says("differs")
        is_story = len(self._asked.topic_words) > _STORY_WORDS and not self._asked.says("differs")
        if len(chosen) < 2 or (is_story and not all(map(self._is_meant, chosen))):
            return []
        return chosen[:_MOST_SUBJECTS]

    def _are_joined(self, one: Subject, other: Subject) -> bool:
        if one.name is None or other.name is None:
            return False
        between = self._asked.unnamed[one.name.end : other.name.start]
        return not any(map(str.isalnum, cue("joiners").blanked(between))) and bool(between.strip())

    def _called(self) -> list[Subject]:
        """A sheet on the plant with a missed name in its text: lettuce's Botrytis rot is its gray mold."""
        plants = self._asked.named("plant")
        for name in self._missed[:1] if plants else ():
            for each in self._finder.found(2):
                sheet = each.sheets[0]
                if self._finder.hosts(sheet.version) and each.type == name.type and self._says(each, name):
                    # Brown spot is a disease of rice, but "brown spots" on tomato are only what is seen.
                    is_seen = cue("looks").is_in(flat(name.written)) and name.written.endswith("s")
                    return [self._finder.subject(sheet.version, name, is_guess=is_seen)]
        return []

    def _says(self, subject: Subject, name: Name) -> bool:
        spellings = {name.written, *self._context.holdings.graph.names(name.nodes[0])}
        opening = subject.sentences[:4]
        return any(
            keywords(each).keys() <= s.keywords for each in spellings for s in opening if keywords(each)
        )

    @staticmethod
    def _holds_a_name(subject: Subject, names: list[Name], longer: bool = False) -> bool:
        title = keywords(subject.title).keys()
        return any(
            own < title or (own == title and not longer)
            for own in (keywords(n.written).keys() for n in names)
        )
