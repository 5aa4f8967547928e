"""Joins the raters' and the arbiter's sheets into verdicts."""

import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from plantclinic.errors import InputError, TableError
from plantclinic.evaluation.acceptability import CRITERIA, of_all
from plantclinic.evaluation.rating import layout
from plantclinic.evaluation.rating.marks import Cell, Rows, read_marks, sheets_of
from plantclinic.readers.tables import read_table
from plantclinic.results.photo_outcomes import Judgement


@dataclass(frozen=True)
class Ratings:
    verdicts: dict[tuple[str, str], Judgement]
    """By system and item, without those that await the arbiter."""
    rows: int
    """How many distinct rows each rater judged."""
    agreement: dict[str, float]
    """For each criterion, the share of those rows on which the two agree."""
    kappa: dict[str, float | None]
    """Cohen's. None where both gave one and the same answer throughout."""
    awaiting: list[tuple[str, str]]
    """The systems and items that have no verdict until the arbiter answers."""
    arbiter_sheets: list[Path]


def read_ratings(folder: Path) -> Ratings:
    """Writes a new sheet for the arbiter where the raters differ on something that no sheet asks yet."""
    key = _read_key(folder / layout.KEY)
    rows = {row["id"]: row for row in key}
    first, second = (_read_rater(folder, rater, rows) for rater in layout.RATERS)
    disputed = [cell for cell in first if first[cell] != second[cell]]
    arbiter = read_marks(sheets_of(folder, layout.ARBITER), rows)
    if unasked := {cell for cell in disputed if cell not in arbiter.asked}:
        _write_arbiter_sheet(folder, unasked, rows)
    final: dict[Cell, bool | None] = {**first, **{cell: arbiter.given.get(cell) for cell in disputed}}
    verdicts = _verdicts(key, final)
    pairs = {name: [(first[row, name], second[row, name]) for row in rows] for name in CRITERIA}
    return Ratings(
        verdicts={output: verdict for output, verdict in verdicts.items() if verdict},
        rows=len(rows),
        agreement={name: sum(a == b for a, b in both) / len(both) for name, both in pairs.items()},
        kappa={name: _kappa(both) for name, both in pairs.items()},
        awaiting=[output for output, verdict in verdicts.items() if verdict is None],
        arbiter_sheets=sheets_of(folder, layout.ARBITER),
    )


def _read_key(path: Path) -> list[dict[str, str]]:
    key = [row.cells for sheet in read_table(path).sheets for row in sheet.rows]
    if not key or not all(row.keys() >= {"format", "system", "item", "id", "product"} for row in key):
        raise TableError(f"{path} is damaged, or is not the key of rating sheets.")
    if any(row["format"] != layout.FORMAT for row in key):
        raise TableError(f"{path} was written by another version of plantclinic.")
    return key


def _read_rater(folder: Path, rater: str, rows: Rows) -> dict[Cell, bool]:
    marks = read_marks(sheets_of(folder, rater), rows)
    if not marks.given:
        raise InputError(f"{folder} has no filled sheet whose name starts with {rater}.")
    missing = {cell for cell in itertools.product(rows, CRITERIA) if cell not in marks.given}
    if missing:
        identity, criterion = cell = next((cell for cell in marks.asked if cell in missing), min(missing))
        place = marks.asked.get(cell, f"The sheet of {rater} has lost row {identity}")
        more = f", and {len(missing) - 1:,} more ratings are missing" if len(missing) > 1 else ""
        raise TableError(f'{place}: "{layout.QUESTIONS[criterion]}" is not rated{more}.')
    return marks.given


def _write_arbiter_sheet(folder: Path, disputed: set[Cell], rows: Rows) -> None:
    taken = {path.stem for path in sheets_of(folder, layout.ARBITER)}
    names = (layout.ARBITER if number == 1 else f"{layout.ARBITER}-{number}" for number in itertools.count(1))
    lines = [
        {
            **rows[row],
            **{ask: layout.AGREED for name, ask in layout.QUESTIONS.items() if (row, name) not in disputed},
        }
        for row in sorted({row for row, _ in disputed})
    ]
    layout.write_sheet(folder / f"{next(name for name in names if name not in taken)}.xlsx", lines)


def _verdicts(
    key: Sequence[Mapping[str, str]], final: Mapping[Cell, bool | None]
) -> dict[tuple[str, str], Judgement | None]:
    options = defaultdict(list)
    for row in key:
        options[row["system"], row["item"]].append(row)
    return {output: _verdict(rows, final) for output, rows in options.items()}


def _verdict(rows: Sequence[Mapping[str, str]], final: Mapping[Cell, bool | None]) -> Judgement | None:
    parts = []
    for row in rows:
        answers = {name: final[row["id"], name] for name in CRITERIA}
        if None in answers.values():
            return None
        failed = (layout.QUESTIONS[name] for name, answer in answers.items() if not answer)
        reasons = tuple(f'{row["product"]}: rated no for "{question}"' for question in failed)
        parts.append(Judgement.model_validate({**answers, "reasons": reasons}))
    return of_all(parts)


def _kappa(pairs: Sequence[tuple[bool, bool]]) -> float | None:
    from sklearn.metrics import cohen_kappa_score

    if len({answer for pair in pairs for answer in pair}) == 1:
        return None
    return float(cohen_kappa_score(*zip(*pairs, strict=True)))
