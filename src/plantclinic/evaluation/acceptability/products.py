"""Which rows are those of an advised product."""

import re
from collections.abc import Sequence

from plantclinic.evaluation.acceptability.entries import Entry
from plantclinic.results.photo_outcomes import Advised
from plantclinic.vocabulary import ActiveFinder, Vocabulary, fold


class Products:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._finder = ActiveFinder(vocabulary)

    def rows_of(self, advice: Advised, entries: Sequence[Entry]) -> list[Entry]:
        """A number must agree with the name beside it, as a grower buys by the name."""
        if advice.registration:
            entries = [row for row in entries if _bare(row.registration or "") == _bare(advice.registration)]
            if not advice.product.strip():
                return entries
        names = {_bare(advice.product), _bare(advice.product.partition("(")[0])}
        named = [entry for entry in entries if names & set(map(_bare, entry.names))]
        return named or self._with_actives(advice.product, entries)

    def _with_actives(self, product: str, entries: Sequence[Entry]) -> list[Entry]:
        """All of them, and no other. A brand does not stand for its actives: it may not be registered."""
        mentions = self._finder.mentions(product)
        if any(mention.how == "trade_name" for mention in mentions) or self._finder.unread(product):
            return []
        advised = {self._family([name]) for mention in mentions for name in mention.actives}
        return [
            entry
            for entry in entries
            if advised and advised == {self._family(ingredient.names) for ingredient in entry.ingredients}
        ]

    def _family(self, names: Sequence[str]) -> str:
        active = next(filter(None, map(self._vocabulary.find_active, names)), None)
        return active.family if active else names[0]


def _bare(name: str) -> str:
    return re.sub(r"[^\w+]", "", fold(re.sub("[®™]", "", name)))
