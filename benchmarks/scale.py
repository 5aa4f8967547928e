"""Time and peak memory at 20,000 and 187,304 records, and at one and ten times the fact sheets.

python benchmarks/scale.py WORK records 20000 187304 [--stand-in]
python benchmarks/scale.py WORK sheets 1 10

Each stage is a process of its own. WORK keeps the homes, and in `vectors/` every vector that was made, so a
second run encodes nothing. Encoding is therefore reported apart, and is not in the other figures.
With --stand-in, a text that has no vector yet gets a random one, which is not kept.
The further copies of the sheets are stored as documents of their own, and have the first one's vectors.
"""

import csv
import gzip
import json
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import numpy as np

from plantclinic import Clinic
from plantclinic.models.text_encoder import OnnxTextEncoder

DATA = Path(__file__).resolve().parents[2] / "shared/data"
FOLDERS = {"records": "index", "sheets": "knowledge-index"}
QUERIES = 30
STAND_IN = "--stand-in" in sys.argv
encoding: Counter[str] = Counter()


def count_encoding(stand_in: bool) -> None:
    encode, random = OnnxTextEncoder.encode, np.random.default_rng(0)

    def counted(self, texts):
        _ = self.runner  # Loading the model is a part of opening.
        wall, cpu = time.perf_counter(), time.process_time()
        vectors = encode(self, texts[:1] if stand_in else texts)
        if stand_in:
            vectors = random.standard_normal((len(texts), vectors.shape[1]), np.float32)
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        encoding.update(texts=len(texts), wall=time.perf_counter() - wall, cpu=time.process_time() - cpu)
        return vectors

    OnnxTextEncoder.encode = counted


def timed(job: Callable[[], object]) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    job()
    return time.perf_counter() - wall, time.process_time() - cpu


def report(stage: str, wall: float, cpu: float, note: str = "") -> None:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"| {stage} | {wall:.3f} | {cpu:.3f} | {peak:.0f} | {note} |", flush=True)


def write_inputs(kind: str, size: int, folder: Path) -> None:
    folder.mkdir(parents=True)
    if kind == "sheets":
        for copy in range(size):
            for file in [*(DATA / "factsheets/cropdp").iterdir(), DATA / "factsheets/uc-ipm.jsonl"]:
                # A file with the very same bytes would be known as a copy, and left out.
                (folder / f"{copy}-{file.name}").write_bytes(file.read_bytes() + b"\n" * copy)
        return
    with (
        gzip.open(DATA / "cases/kcc-raw-other-crops.csv.gz", "rt", encoding="utf-8", newline="") as calls,
        (folder / "calls.csv").open("w", encoding="utf-8", newline="") as table,
    ):
        csv.writer(table).writerows(islice(csv.reader(calls), size + 1))


def add(clinic: Clinic, kind: str, path: Path) -> int:
    return clinic.knowledge.add(path).added if kind == "sheets" else clinic.cases.import_file(path).imported


def add_one(clinic: Clinic, kind: str, folder: Path) -> None:
    name = f"FICTIONAL spot {time.time_ns()}"
    row = {"name": name} if kind == "sheets" else {"crop": "rice", "diagnosis": name}
    path = folder / f"{name}.jsonl"
    path.write_text(json.dumps(row | {"symptoms": f"The leaves have rings, as in {name}."}))
    assert add(clinic, kind, path) == 1


def queries(clinic: Clinic, kind: str) -> list[Callable[[], object]]:
    if kind == "sheets":
        files = (DATA / f"questions/{language}-dev.jsonl" for language in ("en", "zh"))
        lines = zip(*(file.read_text(encoding="utf-8").splitlines() for file in files), strict=False)
        asked = [json.loads(line)["question"] for pair in lines for line in pair]
        return [lambda text=text: clinic.knowledge.search(text) for text in asked[:QUERIES]]
    with (DATA / "cases/vegetables-dev.csv").open(encoding="utf-8", newline="") as file:
        rows = [*islice(csv.DictReader(file), QUERIES)]
    return [
        lambda row=row: clinic.cases.similar(symptoms=row["symptoms"], region=row["region"]) for row in rows
    ]


def run_stage(stage: str, kind: str, folder: Path) -> None:
    count_encoding(STAND_IN and stage == "import")
    with Clinic(folder / "home") as clinic:
        if stage == "import":
            added, source = [], folder / ("inputs" if kind == "sheets" else "inputs/calls.csv")
            wall, cpu = timed(lambda: added.append(add(clinic, kind, source)))
            report(
                "import, less encoding", wall - encoding["wall"], cpu - encoding["cpu"], f"{added[0]:,} kept"
            )
            report(
                "standing in for encoding" if STAND_IN else "encoding",
                encoding["wall"],
                encoding["cpu"],
                f"{encoding['texts']:,} texts",
            )
        elif stage == "add":
            report("add one, in a new process", *timed(lambda: add_one(clinic, kind, folder)))
        else:
            first, second, *rest = queries(clinic, kind)
            report("open, and the first two queries", *timed(lambda: (first(), second())))
            if stage == "serve":
                report("a query", *map(statistics.median, zip(*map(timed, rest), strict=True)), "median")
                add_one(clinic, kind, folder)
                first()
                report("add one, in a running process", *timed(lambda: add_one(clinic, kind, folder)))
                report("the next query", *timed(first))


@contextmanager
def kept_vectors(kept: Path, index: Path) -> Iterator[None]:
    kept.mkdir(parents=True, exist_ok=True)
    shutil.copytree(kept, index)
    try:
        yield
    finally:
        for file in () if STAND_IN else index.glob("vectors-*.db"):
            shutil.copy(file, kept)


def measure(work: Path, kind: str, size: int) -> None:
    """A home that is there is not imported again."""
    folder = work / f"{kind}-{size}"

    def run(stage: str, **options) -> None:
        command = [sys.executable, __file__, "--stage", stage, kind, folder, *["--stand-in"] * STAND_IN]
        subprocess.run(command, check=True, **options)

    print(f"\n| {kind}: {size:,} | wall, s | CPU, s | peak, MB | |", flush=True)
    if not folder.exists():
        write_inputs(kind, size, folder / "inputs")
        with kept_vectors(work / "vectors" / kind, folder / "home" / FOLDERS[kind]):
            run("import")
    run("warm", stdout=subprocess.DEVNULL)  # The first search in each language encodes the starter.
    run("serve")
    run("add")


if __name__ == "__main__":
    if sys.argv[1] == "--stage":
        run_stage(sys.argv[2], sys.argv[3], Path(sys.argv[4]))
    else:
        for each in filter(str.isdigit, sys.argv[3:]):
            measure(Path(sys.argv[1]), sys.argv[2], int(each))
