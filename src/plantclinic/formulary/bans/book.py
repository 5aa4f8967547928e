"""All that is banned, listed or blocked for one region at one moment, and what of it reaches a pesticide."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Self

from sqlalchemy import Connection

from plantclinic.formulary.bans import formulations
from plantclinic.formulary.bans.aliases import Alias, aliases
from plantclinic.formulary.bans.clues import Clue
from plantclinic.formulary.bans.crops import CropClasses, crop_classes, worst
from plantclinic.formulary.bans.forms import identity, relatives
from plantclinic.formulary.bans.stored import all_blocks, lists_in_force
from plantclinic.formulary.situation import Fit
from plantclinic.results.bans import BanList, Block
from plantclinic.results.options import Method
from plantclinic.results.registers import Ban
from plantclinic.vocabulary import Active, Crop, Vocabulary
from plantclinic.vocabulary.spelling import key

_OPPOSITE: dict[Fit, Fit] = {"yes": "no", "maybe": "maybe", "no": "yes"}


@dataclass(frozen=True)
class Pesticide:
    """A product or a bare active, as far as it is known."""

    actives: Sequence[Active]
    names: Sequence[str] = ()
    """Its own name first; then other brands, its registration number, and its actives as spelt."""
    make_up: Sequence[str] = ()
    """The texts that may give its strength and formulation."""
    method: Method | None = None


@dataclass(frozen=True)
class Ruling:
    name: str
    ban: Ban
    certain: bool
    """False where it hangs on a crop, a formulation or a method that is left open."""
    by_kinship: bool = False
    clue: Clue | None = None

    @property
    def rejects(self) -> bool:
        return self.certain and self.ban.effect == "reject"


class BanBook:
    def __init__(self, lists: Sequence[BanList], blocks: Sequence[Block], vocabulary: Vocabulary) -> None:
        self.lists = lists
        self.blocks = blocks
        self.vocabulary = vocabulary

    @classmethod
    def open(cls, connection: Connection, region: str | None, vocabulary: Vocabulary) -> Self:
        return cls(lists_in_force(connection, region), all_blocks(connection), vocabulary)

    @cached_property
    def vouches(self) -> bool:
        """Blocks, conventions and lists that only warn do not say what a region has banned."""
        return any(ban.effect == "reject" for each in self.lists for ban in each.bans)

    @property
    def crops(self) -> CropClasses:
        return crop_classes(self.vocabulary)

    def active(self, name: str) -> Active:
        return self.vocabulary.find_active(name) or Active(name=name, family=name, own=True)

    def block_on(self, pesticide: Pesticide) -> Block | None:
        alias = self._blocked_as(pesticide)
        return self._blocks[alias.identity] if alias else None

    def clue_to_block(self, pesticide: Pesticide) -> Clue | None:
        alias = self._blocked_as(pesticide)
        return alias.clue if alias else None

    def goes_by_crop(self, pesticide: Pesticide) -> bool:
        bans = (ban for alias in self._known_as(pesticide) for ban in self._bans.get(alias.identity, ()))
        return any(ban.crops or ban.except_crops for ban in bans)

    def rulings(self, pesticide: Pesticide, crops: Sequence[Crop], today: date) -> list[Ruling]:
        """Those that reject come first. A ban on some crops is certain only if it covers all of `crops`."""
        found: dict[Ban, Ruling] = {}
        for name, each, clue in self._known_as(pesticide):
            for ban in self._bans.get(each, ()):
                is_idle = clue and clue.is_guess and ban.effect == "warn"
                if not is_idle and (fit := self._fit(ban, pesticide, crops, today)) != "no":
                    found.setdefault(ban, Ruling(name, ban, certain=fit == "yes", clue=clue))
        for active in pesticide.actives:
            for ban in (ban for each in relatives(active) for ban in self._bans.get(each, ())):
                if ban.effect == "reject" and self._fit(ban, pesticide, crops, today) != "no":
                    found.setdefault(ban, Ruling(active.name, ban, certain=False, by_kinship=True))
        return sorted(found.values(), key=lambda ruling: (not ruling.rejects, ruling.ban.effect))

    def _blocked_as(self, pesticide: Pesticide) -> Alias | None:
        known = self._known_as(pesticide) if self._blocks else ()
        return next((alias for alias in known if alias.identity in self._blocks), None)

    def _known_as(self, pesticide: Pesticide) -> Sequence[Alias]:
        return aliases(self.vocabulary).of(tuple(pesticide.actives), tuple(pesticide.names))

    def _fit(self, ban: Ban, pesticide: Pesticide, crops: Sequence[Crop], today: date) -> Fit:
        if ban.since and ban.since > today:
            return "no"
        on_crops = {self._on_crop(ban, crop) for crop in crops} or {self._on_crop(ban, None)}
        fits: list[Fit] = [on_crops.pop() if len(on_crops) == 1 else "maybe"]
        if ban.formulations:
            fits.append(formulations.among(pesticide.make_up, ban.formulations))
        if ban.except_formulations:
            fits.append(_OPPOSITE[formulations.among(pesticide.make_up, ban.except_formulations)])
        if ban.except_on_seed and pesticide.method == "seed":
            fits.append("maybe")
        return worst(fits)

    def _on_crop(self, ban: Ban, crop: Crop | None) -> Fit:
        named = self.crops.among(crop, ban.crops) if ban.crops else "yes"
        return (
            worst([named, _OPPOSITE[self.crops.among(crop, ban.except_crops)]]) if ban.except_crops else named
        )

    @cached_property
    def _bans(self) -> dict[str, list[Ban]]:
        found = defaultdict(list)
        for ban in (ban for each in self.lists for ban in each.bans):
            found[identity(ban.active, self.vocabulary)].append(ban)
        return found

    @cached_property
    def _blocks(self) -> dict[str, Block]:
        return {identity(block.name, self.vocabulary): block for block in self.blocks if key(block.name)}
