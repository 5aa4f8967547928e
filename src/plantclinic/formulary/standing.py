"""How an active that a past record names stands today, for one crop and problem in one region."""

from functools import cached_property

from plantclinic.formulary.ageing import age_warnings, older_than
from plantclinic.formulary.bans.forms import may_mean
from plantclinic.formulary.bans.marks import Marks
from plantclinic.formulary.critic.review import LASTING_CHECKS, review
from plantclinic.formulary.drafting import drafts_of
from plantclinic.formulary.records import Register
from plantclinic.formulary.restating import Restater
from plantclinic.formulary.shelf import Shelf
from plantclinic.formulary.situation import Situation
from plantclinic.results.base import Note
from plantclinic.results.similar import ActiveCheck, Standing
from plantclinic.vocabulary import Active
from plantclinic.wording import Wording

# A use with no readable dose is never prescribed, but is registered all the same.
_CHECKS = {name: check for name, check in LASTING_CHECKS.items() if name not in ("source", "completeness")}


class Standings:
    def __init__(
        self, shelf: Shelf, situation: Situation, wording: Wording, max_age_years: int | None
    ) -> None:
        """A register older than `max_age_years` vouches for nothing."""
        self._shelf = shelf
        self._situation = situation
        self._wording = wording
        self._vocabulary = shelf.dialect.vocabulary
        found = shelf.registers(situation.region) if situation.region else []
        self._too_old = any(
            max_age_years and older_than(each.edition, 12 * max_age_years, situation.today) for each in found
        )
        self.registers: list[Register] = [] if self._too_old else found
        self._marks = Marks(shelf.bans(situation.region), situation, wording)

    def warnings(self) -> list[Note]:
        today, wording = self._situation.today, self._wording
        notes = [note for each in self.registers for note in age_warnings(each.edition, today, wording)]
        return [*notes, *self._marks.warnings(has_register=bool(self.registers))]

    def blocked_in(self, text: str) -> list[str]:
        return self._marks.blocked_in(text)

    def of(self, name: str) -> ActiveCheck:
        active = self._vocabulary.find_active(name)
        if active is None:
            return self.of_unknown(name)
        status, code, values = self._judge(active)
        reason = self._wording.note(code, region=self._situation.region, **values)
        return self._marks.marked(ActiveCheck(active=active.name, status=status, reason=reason))

    def of_unknown(self, written: str) -> ActiveCheck:
        reason = self._wording.note("standing_unknown")
        return self._marks.marked(ActiveCheck(active=written, status="unchecked", reason=reason))

    def _judge(self, active: Active) -> tuple[Standing, str, dict[str, str]]:
        if self._situation.region is None:
            return "unchecked", "standing_no_region", {}
        if not self.registers:
            return "unchecked", "standing_old_register" if self._too_old else "standing_no_register", {}
        if self._products is None:
            if self._held is not None and not any(_akin(active, each) for each in self._held):
                return "not_registered", "standing_in_no_use", {}
            known = self._situation.crop and self._situation.problem
            return "unchecked", "standing_not_covered" if known else "standing_no_problem", {}
        if holding := [product for product in self._products if active in product]:
            alone = any(len(product) == 1 for product in holding)
            return "registered", "standing_registered" if alone else "standing_in_mixture", {}
        if kin := {each.name for product in self._products for each in product if _akin(active, each)}:
            return "unchecked", "standing_other_form", {"names": ", ".join(sorted(kin))}
        if any(register.details.written for register in self.registers):
            return "unchecked", "standing_not_in_table", {}
        return "not_registered", "standing_not_for_this", {}

    @cached_property
    def _products(self) -> list[list[Active]] | None:
        """The actives of each use that the critic lets stand. None where the registers cannot tell."""
        shelf, situation = self._shelf, self._situation
        if situation.crop is None or situation.problem is None:
            return None
        pair = situation.crop.name, situation.problem.name
        is_written = any(register.details.written for register in self.registers)
        if not (is_written or shelf.dialect.labels.target_labels(*pair)):
            return None
        if not all(register.details.serves(*pair) for register in self.registers):
            return None
        restater = Restater(self._vocabulary, self._wording)
        crop, problem = situation.crop, situation.problem
        entries = [entry for register in self.registers for entry in shelf.entries(register, crop, problem)]
        drafts = drafts_of(entries, situation, restater)
        verdicts = review(drafts, situation, shelf, restater, _CHECKS)
        return [
            entry.use.actives_in(self._vocabulary) for entry in entries if not verdicts[entry.id].rejection
        ]

    @cached_property
    def _held(self) -> list[Active] | None:
        """All that the registers hold. None where one is an extract, or a table that may be one."""
        if any(register.details.covers or register.details.written for register in self.registers):
            return None
        names = {name for register in self.registers for name in self._shelf.actives(register)}
        return list(filter(None, map(self._vocabulary.find_active, names)))


def _akin(one: Active, other: Active) -> bool:
    return one.family == other.family or may_mean(one, other) or may_mean(other, one)
