"""Judges advice for a case whose true crop and problem are known."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from plantclinic.errors import RegisterError
from plantclinic.evaluation.acceptability.advice import ACCEPTED, of_all, refused
from plantclinic.evaluation.acceptability.criteria import against, conflicts
from plantclinic.evaluation.acceptability.entries import CannotJudgeError, Entry, Register
from plantclinic.evaluation.acceptability.ephy import Ephy
from plantclinic.evaluation.acceptability.ephy_file import is_zip
from plantclinic.evaluation.acceptability.plain_table import USE_RATERS, PlainTable
from plantclinic.evaluation.acceptability.products import Products
from plantclinic.results.case import Case
from plantclinic.results.photo_outcomes import Advised, Judgement
from plantclinic.results.vision import HEALTHY, OTHER
from plantclinic.vocabulary import Vocabulary, fold


class Judge:
    """Both questions raise `CannotJudgeError` for a crop and problem that it cannot place in the register."""

    def __init__(self, register: Register, vocabulary: Vocabulary, today: date) -> None:
        self._register = register
        self._vocabulary = vocabulary
        self._today = today
        self._products = Products(vocabulary)
        self._read: dict[tuple[str, str], list[Entry]] = {}

    def treatable(self, case: Case) -> bool:
        """Whether some complete, authorised use suits the standing crop in this case."""
        return any(self._suits(entry, case) for entry in self._entries(case))

    def assess(self, advice: Sequence[Advised], case: Case) -> Judgement:
        """Every option must pass. To give none is right only where nothing is treatable.

        It also raises for advice whose only fault is a label that may or may not cover the problem.
        """
        if advice:
            verdict = of_all([self._assess(option, case) for option in advice])
            if not verdict.pesticide and verdict.dose and verdict.phi and verdict.safe:
                raise CannotJudgeError(f"The register does not show which label covers {_pair(case)}.")
            return verdict
        if suitable := [entry for entry in self._entries(case) if self._suits(entry, case)]:
            example = f"{suitable[0].names[0]} ({suitable[0].place})"
            return refused(f"no pesticide is advised, though {example} suits the case")
        return ACCEPTED

    def _assess(self, advice: Advised, case: Case) -> Judgement:
        rows = self._products.rows_of(advice, self._entries(case))
        if not rows:
            return refused(f"{advice.product}: no use for {_pair(case)}")
        # One row must bear it all: a dose from one and a PHI from another is no use.
        verdicts = (against(advice, entry, case, self._today) for entry in rows)
        return max(verdicts, key=lambda v: (v.pesticide, v.dose + v.phi + v.safe, v.safe, v.dose))

    def _suits(self, entry: Entry, case: Case) -> bool:
        dosed = bool((entry.dose and entry.unit) or entry.dilution)
        # A harvest date alone does not show that the crop is still before a last stage.
        staged = entry.last_stage is not None and (case.stage is not None or case.harvest is None)
        timed = entry.phi_days is not None or staged
        ordinary = not (entry.void or entry.unsure or entry.without_fruit)
        return dosed and timed and ordinary and not any(conflicts(entry, case, self._today))

    def _entries(self, case: Case) -> list[Entry]:
        if fold(case.problem or "") in (HEALTHY, OTHER):
            return []
        crop = self._vocabulary.find_crop(case.crop or "")
        problem = self._vocabulary.find_problem(case.problem or "", crop) if crop else None
        if crop is None or problem is None:
            raise CannotJudgeError(f"The judge does not know {_pair(case)}.")
        if problem.kind in ("healthy", "disorder"):
            return []
        if (crop.name, problem.name) not in self._read:
            self._read[crop.name, problem.name] = self._register.entries(crop, problem)
        return self._read[crop.name, problem.name]


def open_judge(register_file: Path, region: str, vocabulary: Vocabulary, today: date) -> Judge:
    """The file is E-Phy's zip for France, or a table in the plain template. Any other is an `InputError`."""
    if not is_zip(register_file):
        return Judge(PlainTable(register_file, region, vocabulary, today), vocabulary, today)
    if region.upper() != "FR":
        raise RegisterError(
            f"{register_file.name} can be judged only as E-Phy, which is for FR. {USE_RATERS}"
        )
    return Judge(Ephy(register_file, vocabulary), vocabulary, today)


def _pair(case: Case) -> str:
    return f"{case.problem} of {case.crop}"
