"""Puts every option that the clinic offers before the judge, as it is and altered.

python benchmarks/acceptability.py EPHY.zip [--starter]
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

from plantclinic import Clinic
from plantclinic.evaluation.acceptability import CannotJudgeError, Judge, advised, open_judge
from plantclinic.evaluation.acceptability.ephy_scope import scope_table
from plantclinic.results.case import Case
from plantclinic.results.photo_outcomes import Advised
from plantclinic.vocabulary import Vocabulary

TODAY = date(2025, 10, 1)
SITUATIONS: list[dict[str, Any]] = [
    {},
    {"setting": "field"},
    {"setting": "greenhouse"},
    {"user": "amateur"},
    {"harvest": TODAY + timedelta(2)},
    {"harvest": TODAY + timedelta(20)},
    {"stage": 13},
    {"stage": 71},
]


def verdict(judge: Judge, advice: list[Advised], case: Case) -> str:
    try:
        return "accepted" if judge.assess(advice, case).passes else "refused"
    except CannotJudgeError:
        return "not judged"


def altered(advice: Advised) -> Iterator[tuple[str, Advised]]:
    if advice.dose_max:
        yield "a tenth more dose", advice.model_copy(update={"dose_max": advice.dose_max * Decimal("1.1")})
    if advice.phi_days:
        yield "a day less PHI", advice.model_copy(update={"phi_days": advice.phi_days - 1})


def compare(clinic: Clinic, judge: Judge, crop: str, problem: str, details: dict[str, Any]) -> Iterator[str]:
    case = Case(crop=crop, problem=problem, **details)
    options = clinic.consult(crop=crop, problem=problem, region="FR", limit=1000, **details).options
    if not options:
        found = verdict(judge, [], case)
        yield f"withheld: {found}" + (f" ({problem} of {crop})" if found != "accepted" else "")
    for advice in advised(options):
        found = verdict(judge, [advice], case)
        yield f"options: {found}" + (f" ({problem} of {crop})" if found != "accepted" else "")
        if found == "accepted" and not details:
            yield from (f"{name}: {verdict(judge, [each], case)}" for name, each in altered(advice))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path)
    parser.add_argument("--starter", action="store_true", help="consult the starter, with no case details")
    arguments = parser.parse_args()
    judge = open_judge(arguments.export, "FR", Vocabulary(), TODAY)
    pairs = [(crop, name) for crop, known in scope_table()["crops"].items() for name in known["problems"]]
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as home, Clinic(Path(home), today=lambda: TODAY) as clinic:
        if not arguments.starter:
            clinic.import_register(arguments.export, region="FR")
        for details in SITUATIONS[: 1 if arguments.starter else None]:
            for crop, problem in pairs:
                tally.update(compare(clinic, judge, crop, problem, details))
    print(f"{len(pairs)} pairs", *(f"{count:6} {name}" for name, count in sorted(tally.items())), sep="\n")


if __name__ == "__main__":
    main()
