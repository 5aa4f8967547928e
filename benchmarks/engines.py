"""Accuracy of an engine. Run it on one home with PLANTCLINIC_MILVUS_URI, and without.

python benchmarks/engines.py HOME cases [EVERY]
python benchmarks/engines.py HOME documents [EVERY]

HOME has vegetables-train.csv, or all the fact sheets. Its stored vectors are sent, and none is made again.
With EVERY, one question in so many is asked.
"""

import csv
import json
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from retrieval import DATA, described, rank_of_answer

from plantclinic import Clinic, Findings

Trial = Callable[[], int | None]


def case_trials(clinic: Clinic) -> Iterator[tuple[str, list[Trial]]]:
    def rank(query: Findings, truth: str) -> int | None:
        answers = [each.prescription for each in clinic.cases.similar(**dict(query)).prescriptions]
        return answers.index(truth) + 1 if truth in answers else None

    path = DATA / "cases/vegetables-dev.csv"
    with path.open(encoding="utf-8", newline="") as file:
        pairs = zip(clinic.cases.queries(path), csv.DictReader(file), strict=True)
        yield "vegetables", [partial(rank, query, row["prescription"]) for query, row in pairs]


def document_trials(clinic: Clinic) -> Iterator[tuple[str, list[Trial]]]:
    for weights, languages in (("tuned", ("en", "zh")), ("1/0/0", ("en", "zh")), ("0/1/0", ("en",))):
        for language in languages:
            lines = (DATA / f"questions/{language}-dev.jsonl").read_text(encoding="utf-8").splitlines()
            trials = [
                partial(rank_of_answer, clinic, json.loads(line), {"weights": weights}) for line in lines
            ]
            yield f"{language}, {weights}", [*trials]


def measure(clinic: Clinic, engine: str, kind: str, every: int) -> None:
    start = time.perf_counter()
    assert clinic.index("cases" if kind == "cases" else "knowledge") == []
    print(f"{engine}: indexed in {time.perf_counter() - start:.0f} s", flush=True)
    for name, trials in (case_trials if kind == "cases" else document_trials)(clinic):
        ranks, seconds = [], []
        for trial in trials[::every]:
            start = time.perf_counter()
            ranks.append(trial())
            seconds.append(time.perf_counter() - start)
        tops = " / ".join(
            f"{sum((rank or 6) <= top for rank in ranks) / len(ranks):.3f}" for top in (1, 3, 5)
        )
        cells = f"{len(ranks)} | {tops} | {described(ranks)} | {1000 * statistics.median(seconds):.0f}"
        print(f"| {name} | {engine} | {cells} |", flush=True)


def main(home: str, kind: str, every: str = "1") -> None:
    print("| set | engine | questions | top-1 / 3 / 5 | Hit@5 / MRR@5 | median ms |")
    with Clinic(Path(home)) as clinic:
        measure(clinic, "Milvus" if os.environ.get("PLANTCLINIC_MILVUS_URI") else "local", kind, int(every))


if __name__ == "__main__":
    main(*sys.argv[1:])
