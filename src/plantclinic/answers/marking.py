"""An answer has no pesticide without its standing, and no dose but the register's or a marked quotation."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date

from plantclinic.answers.cues import cue
from plantclinic.answers.drafts import Offer
from plantclinic.answers.lines import Line
from plantclinic.answers.prescribing import Target
from plantclinic.formulary.ephy.dialect import Dialect
from plantclinic.formulary.shelf import Shelf
from plantclinic.formulary.situation import Situation
from plantclinic.formulary.standing import Standings
from plantclinic.knowledge.graph.pesticides import Pesticides
from plantclinic.knowledge.graph.reading import Graph
from plantclinic.knowledge.graph.text import flat
from plantclinic.knowledge.graph.wordlists import words
from plantclinic.results.consultation import Consultation
from plantclinic.results.similar import ActiveCheck, Standing
from plantclinic.store.database import Database
from plantclinic.vocabulary.amounts import has_dose, without_doses
from plantclinic.wording import Wording

_ORDER: tuple[Standing, ...] = ("banned", "not_registered", "unchecked", "registered")
_STRENGTH = re.compile(
    r"\d ?%(?:(?: \w+){0,2} (?:solution|oil|soap|bleach|alcohol)"
    r"|的?[\u3400-\u9fff]{1,6}?(?:液|剂|钠|钾|水浸|乳油|浸))|波美|\d ?° ?be\b|\d ?倍液"
)
_WEIGHS = re.compile(r"\bweigh|体重")


@dataclass(frozen=True)
class Registers:
    database: Database
    dialect: Dialect
    today: Callable[[], date]
    max_age_years: int
    consult: Callable[..., Consultation]

    @contextmanager
    def standings(self, region: str | None, target: Target, wording: Wording) -> Iterator[Standings]:
        situation = Situation(today=self.today(), region=region, crop=target.crop, problem=target.problem)
        with self.database.reading() as connection:
            yield Standings(Shelf(connection, self.dialect), situation, wording, self.max_age_years)


@dataclass
class Marker:
    pesticides: Pesticides
    graph: Graph
    standings: Standings
    wording: Wording
    checks: dict[str, ActiveCheck] = field(default_factory=dict)
    """Of all that it has been shown."""
    _named: dict[str, dict[str, str]] = field(default_factory=dict)

    def safe(self, lines: Sequence[Line], with_pesticides: bool) -> tuple[list[Line], list[Line]]:
        """Without doses, and without what speaks of a banned pesticide; and the recipes that were taken out.

        A recipe is never cut: "40% formalin" without its dilution would read as undiluted.
        """
        self._learn(lines)
        allowed = [line for line in lines if not (line.quotes and self._is_barred(line, with_pesticides))]
        recipes = [line for line in allowed if self._is_a_recipe(line)]
        kept = [replace(line, text=_undosed(line)) for line in allowed if line not in recipes]
        styles = [*(line.style for line in kept[1:]), None]
        # A heading goes with its last line.
        headed = zip(kept, styles, strict=False)
        return [
            line for line, after in headed if line.style != "heading" or after in ("item", "entry")
        ], recipes

    def quotations(self, lines: Sequence[Line]) -> list[Line]:
        """Whole sentences, so that no dose is parted from its product, its basis or its limits."""
        self._learn(lines)
        kept = [
            line for line in {each.text: each for each in lines}.values() if not self._is_barred(line, True)
        ]
        heading = Line(self.wording.text("answer_quoted_doses"), style="heading")
        return (
            [heading, *(replace(line, text=f"“{line.text}”", style="item") for line in kept)] if kept else []
        )

    def offers_in(self, lines: Iterable[Line]) -> list[Offer]:
        return [
            Offer(written, "", line.quotes[0])
            for line in lines
            if line.quotes
            for written in self._written(line.text).values()
        ]

    def standing_lines(self, offers: Sequence[Offer], asked: Iterable[str]) -> list[Line]:
        """The worst first. Those that the question names get their reason."""
        lines = [
            Line(
                self.wording.text(
                    "answer_standing_of",
                    active=name,
                    standing=self.wording.text(f"show_{check.status}"),
                    reason=check.reason.message,
                )
            )
            for name in asked
            for check in self.check(name)
        ]
        againsts = [*dict.fromkeys(offer.against for offer in offers)]
        is_several = len([*filter(None, againsts)]) > 1
        for against in againsts if is_several else [None]:
            lines += self._by_standing([each for each in offers if against in (None, each.against)], against)
        return lines

    def check(self, text: str) -> list[ActiveCheck]:
        """Of each pesticide in the text. A brand may have several actives."""
        for name in self._written(text):
            if name not in self.checks:
                self.checks[name] = self.standings.of(name)
        return self.known(text)

    def known(self, text: str) -> list[ActiveCheck]:
        """The same, of those that have been checked. It needs no open store."""
        return [self.checks[name] for name in self._written(text) if name in self.checks]

    def _by_standing(self, offers: Sequence[Offer], against: str | None) -> list[Line]:
        found: dict[Standing, dict[str, Line]] = {standing: {} for standing in _ORDER}
        for offer in offers:
            checks = self.check(offer.written) or [self._looked_up(offer.written)]
            worst = min((check.status for check in checks), key=_ORDER.index)
            key = "+".join(check.active for check in checks)
            found[worst].setdefault(key, Line(offer.written.replace("?", "·"), (offer.quote,), "entry"))
        lines = []
        for standing, entries in found.items():
            heading = self.wording.text(f"answer_named_{standing}")
            heading = f"{against} – {heading}" if against else heading
            lines += [Line(heading, style="heading"), *entries.values()] if entries else []
        return lines

    def _looked_up(self, written: str) -> ActiveCheck:
        check = self.standings.of(written)
        return self.checks.setdefault(check.active, check)

    def _is_barred(self, line: Line, with_pesticides: bool) -> bool:
        checks = self.check(line.text)
        return any(check.status == "banned" for check in checks) or (bool(checks) and not with_pesticides)

    def _is_a_recipe(self, line: Line) -> bool:
        if not line.quotes or line.style == "entry":
            return False
        text = flat(line.text)
        is_chemical = self.check(line.text) or words("chemical").search(text)
        has_figures = has_dose(line.text) or "%" in text or cue("use_limits").is_in(text)
        return bool(_STRENGTH.search(text) or (is_chemical and has_figures))

    def _written(self, text: str) -> dict[str, str]:
        """Each pesticide's name, with its spelling in the text."""
        if text not in self._named:
            offers = self.pesticides.each_named_in(text)
            self._named[text] = {offer.active or offer.written: offer.written for offer in offers}
            self._named[text] |= {name: name for name in self.standings.blocked_in(text)}
        return self._named[text]

    def _learn(self, lines: Sequence[Line]) -> None:
        """The graph knows products that the vocabulary lacks. An everyday substance counts if banned."""
        texts = [line.text for line in lines if line.quotes and line.style != "entry"]
        if not texts:
            return
        whole = "\n\n\n".join(texts)
        links = (link for link in self.graph.find(whole, absent=True) if link.type == "pesticide")
        for written in {whole[link.start : link.end] for link in links}:
            check = self.standings.of(written)
            if check.status == "banned" or check.reason.code == "standing_unknown":
                for text in texts:
                    named = self._written(text)
                    if written in text and not any(written in each for each in named.values()):
                        named[check.active] = written


def _undosed(line: Line) -> str:
    """What an animal weighs is no dose."""
    is_a_weight = _WEIGHS.search(line.text) and line.style == "sentence"
    return line.text if is_a_weight or not line.quotes else without_doses(line.text)
