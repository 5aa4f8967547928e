"""Rules of a region that hold for every product, and that its register does not repeat."""

from collections.abc import Collection
from functools import cache
from importlib.resources import files

import rtoml

from plantclinic.formulary.written.cells import Record
from plantclinic.results.options import Setting


class Waiting(Record):
    document: str
    url: str
    days_before_harvest: int
    reentry_hours: dict[Setting, int]
    reentry_hours_by_hazard: dict[int, tuple[str, ...]]

    def hours_for(self, hazards: Collection[str]) -> tuple[int, str] | None:
        """The longest re-entry time that one of these hazard statements brings, and that statement."""
        by_hazard = self.reentry_hours_by_hazard.items()
        return max(
            ((hours, code) for hours, codes in by_hazard for code in codes if code in hazards), default=None
        )


class Bees(Record):
    document: str
    url: str
    hours_before_sunset: int
    hours_after_sunset: int
    unattractive_crops: tuple[str, ...]


class Law(Record):
    waiting: Waiting
    bees: Bees


@cache
def law_of(region: str) -> Law | None:
    file = files("plantclinic").joinpath(f"data/regions/{region}.toml")
    return Law.model_validate(rtoml.loads(file.read_text("utf-8"))) if file.is_file() else None
