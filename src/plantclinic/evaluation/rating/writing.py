"""Writes a sheet for each rater, their instructions, and the key."""

import hashlib
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from plantclinic.errors import InputError
from plantclinic.evaluation.rating.blinding import NO_PESTICIDE, plain, shown
from plantclinic.evaluation.rating.layout import FORMAT, INSTRUCTIONS, KEY, KEY_COLUMNS, RATERS, write_sheet
from plantclinic.readers.writers import write_table
from plantclinic.results.photo_outcomes import Advised


@dataclass(frozen=True)
class Output:
    system: str
    item: str
    crop: str
    problem: str
    """The true ones, not the system's diagnosis."""
    advice: Sequence[Advised]
    context: str = ""
    """The case's region, stage and so on. Raters see it, so it must be the same for every system."""


def check_free(folder: Path) -> None:
    """Also for before a run, which may take hours."""
    try:
        if folder.exists() and any(folder.iterdir()):
            raise InputError(f"{folder} is not empty, and may hold ratings. Give a new folder.")
    except OSError as error:
        raise InputError(f"Cannot write in {folder}: {error.strerror}.") from None


def write_sheets(outputs: Iterable[Output], folder: Path, seed: int) -> list[Path]:
    """The raters' sheets, their instructions, and last the key, which they must not see.

    Each option has a row of its own, so that the length of a list gives no system away. Equal rows are one.
    """
    check_free(folder)
    key = _key(outputs, seed)
    rows = {row["id"]: row for row in key}
    sheets = [folder / f"{rater}.xlsx" for rater in RATERS]
    try:
        (folder / KEY).parent.mkdir(parents=True)
        instructions = files("plantclinic").joinpath("data/evaluation/rating-instructions.txt")
        (folder / INSTRUCTIONS).write_bytes(instructions.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot write in {folder}: {error.strerror}.") from None
    write_table(folder / KEY, KEY_COLUMNS, key)
    shuffler = random.Random(seed)
    for sheet in sheets:
        write_sheet(sheet, [rows[identity] for identity in shuffler.sample(sorted(rows), len(rows))])
    return [*sheets, folder / INSTRUCTIONS, folder / KEY]


def _key(outputs: Iterable[Output], seed: int) -> list[dict[str, str]]:
    key, seen = [], set()
    for output in outputs:
        if (output.system, output.item) in seen:
            raise InputError(f"{output.item} is given twice for {output.system}.")
        seen.add((output.system, output.item))
        reference = {"crop": output.crop, "problem": output.problem, "situation": plain(output.context)}
        for option in [*map(shown, output.advice)] or [{"product": NO_PESTICIDE}]:
            cells = reference | option
            # The first letter keeps a spreadsheet from taking the id for a number.
            identity = "r" + hashlib.sha256(repr((seed, cells)).encode()).hexdigest()[:12]
            key.append(
                {"format": FORMAT, "system": output.system, "item": output.item, "id": identity} | cells
            )
    if not key:
        raise InputError("There is no prescription to rate.")
    return key
