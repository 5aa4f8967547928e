"""Which crops and problems an E-Phy label, such as `Blé*Trt Part.Aer.*Rouille(s)`, covers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Self, TypeVar

from plantclinic.errors import UnknownNameError
from plantclinic.vocabulary import Vocabulary
from plantclinic.vocabulary.tables import Row, Schema, read_rows, user_rows

_GROUNDS: dict[str, type] = {"named": bool, "evidence": list, "source": str, "judgement": str}
SCHEMA: Schema = {
    "crop_label": {"label": str, "crops": list, **_GROUNDS},
    "target_label": {"label": str, "crop_labels": list, "problems": list, "broad": bool, **_GROUNDS},
}

Covered = TypeVar("Covered")
Pair = tuple[str, str]
"""A crop label and a target label."""


@dataclass(frozen=True)
class Grounds:
    """Why a label is taken to cover a crop or a problem."""

    text: str
    verified: bool


class LabelTable:
    """Crops and problems go by their canonical names, and labels as the export spells them."""

    def __init__(self, rows: Sequence[Row], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._crops: defaultdict[str, dict[str, Grounds]] = defaultdict(dict)
        self._targets: defaultdict[Pair, dict[tuple[str, str], Grounds]] = defaultdict(dict)
        self._broad: set[Pair] = set()
        for table, add in (("crop_label", self._add_crops), ("target_label", self._add_problems)):
            for row in (row for row in rows if row.table == table):
                add(row)
        self.crop_labels = lru_cache(maxsize=1024)(self._crop_labels)
        self.target_labels = lru_cache(maxsize=4096)(self._target_labels)

    @classmethod
    def load(cls, user_folder: Path | None = None, vocabulary: Vocabulary | None = None) -> Self:
        """The shipped table and the user's rows. The vocabulary defaults to that of the same folder."""
        rows = [*shipped_rows(), *user_rows(user_folder, SCHEMA)]
        return cls(rows, vocabulary or Vocabulary.load(user_folder))

    def _crop_labels(self, crop: str) -> frozenset[str]:
        return frozenset(label for label, crops in self._crops.items() if crop in crops)

    def crops_under(self, label: str) -> frozenset[str]:
        return frozenset(self._crops.get(label, ()))

    def _target_labels(self, crop: str, problem: str) -> frozenset[Pair]:
        return frozenset(pair for pair, covered in self._targets.items() if (crop, problem) in covered)

    def problems_under(self, crop: str, crop_label: str, target_label: str) -> frozenset[str]:
        covered = self._targets.get((crop_label, target_label), {})
        return frozenset(problem for host, problem in covered if host == crop)

    def source_of(self, crop_label: str, target_label: str) -> str:
        """The grounds for all that the pair covers; empty where it covers nothing."""
        problems: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for (_, problem), grounds in self._targets.get((crop_label, target_label), {}).items():
            problems[grounds.text][problem] = None
        return " ".join(f"{', '.join(names).capitalize()}: {text}" for text, names in problems.items())

    def is_verified(self, crop: str, problem: str, crop_label: str, target_label: str) -> bool:
        """False where either the crop or the problem is under its label by judgement alone."""
        grounds = self._targets.get((crop_label, target_label), {}).get((crop, problem))
        return grounds is not None and grounds.verified and self._crops[crop_label][crop].verified

    def is_broad(self, crop_label: str, target_label: str) -> bool:
        """A catch-all, such as every seed-borne fungus: a product under it may work on only some of them."""
        return (crop_label, target_label) in self._broad

    def _add_crops(self, row: Row) -> None:
        try:
            crops = [self._vocabulary.crop(name).name for name in row.required("crops")]
        except UnknownNameError as error:
            raise row.fault(str(error)) from error
        _record(self._crops[row.required("label")], crops, _grounds(row))

    def _add_problems(self, row: Row) -> None:
        found: set[str] = set()
        for crop_label in row.required("crop_labels"):
            if crop_label not in self._crops:
                raise row.fault(f'No [[crop_label]] has the label "{crop_label}".')
            pair = (crop_label, row.required("label"))
            for name in row.required("problems"):
                if cases := list(self._cases(name, self._crops[crop_label])):
                    found.add(name)
                    _record(self._targets[pair], cases, _grounds(row))
            if row.fields.get("broad"):
                self._broad.add(pair)
        for name in row.fields["problems"]:
            if name not in found:
                raise row.fault(f'"{name}" is not a known problem of any crop under these crop labels.')

    def _cases(self, name: str, crops: Iterable[str]) -> Iterator[tuple[str, str]]:
        for crop in crops:
            if problem := self._vocabulary.find_problem(name, self._vocabulary.crop(crop)):
                yield crop, problem.name


@cache
def shipped_rows() -> tuple[Row, ...]:
    return tuple(read_rows(files("plantclinic").joinpath("data/registers/ephy-labels.toml"), SCHEMA))


def _grounds(row: Row) -> Grounds:
    fields = row.fields
    if fields.get("named"):
        return Grounds("named by the label itself.", verified=True)
    if evidence := fields.get("evidence"):
        return Grounds(
            f"named in E-Phy's conditions under this label ({'; '.join(evidence)}).", verified=True
        )
    if source := fields.get("source", "").strip():
        return Grounds(source, verified=True)
    return Grounds(f"not verified. {fields.get('judgement', '')}".strip(), verified=False)


def _record(known: dict[Covered, Grounds], covered: Iterable[Covered], grounds: Grounds) -> None:
    for item in covered:
        if item not in known or not known[item].verified:
            known[item] = grounds
