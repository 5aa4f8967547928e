"""Each name of a pesticide, with each identity that a ban or a block may have for it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from plantclinic.formulary.bans.clues import Clue, clues
from plantclinic.formulary.bans.forms import identities, identity
from plantclinic.vocabulary import Active, Vocabulary

_MOST_KEPT = 4096


class Alias(NamedTuple):
    name: str
    identity: str
    clue: Clue | None = None


class Aliases:
    """They follow from the vocabulary alone, so they outlast any one list of bans."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._identities = lru_cache(_MOST_KEPT)(partial(identities, vocabulary=vocabulary))
        self.of = lru_cache(_MOST_KEPT)(self._of)

    def _of(self, actives: tuple[Active, ...], names: tuple[str, ...]) -> Sequence[Alias]:
        """The surest first."""
        hinted = sorted(self._clues(actives, names), key=lambda clue: clue.is_guess)
        return (
            *(alias for active in actives for alias in self._of_active(active)),
            *(Alias(name, identity(name, self._vocabulary)) for name in names),
            *(alias for clue in hinted for alias in self._of_active(clue.active, clue)),
        )

    def _of_active(self, active: Active, clue: Clue | None = None) -> Iterator[Alias]:
        return (Alias(active.name, each, clue) for each in sorted(self._identities(active)))

    def _clues(self, actives: Sequence[Active], names: Sequence[str]) -> Iterator[Clue]:
        reader = clues(self._vocabulary)
        unread = [each.name for each in actives if not self._vocabulary.find_active(each.name)]
        for name in unread:
            yield from reader.in_part(name) if len(actives) > 1 else reader.in_name(name, loosely=True)
        for name in names[:1]:
            yield from reader.in_name(name, loosely=bool(unread) or not actives)


@lru_cache(maxsize=4)
def aliases(vocabulary: Vocabulary) -> Aliases:
    return Aliases(vocabulary)
