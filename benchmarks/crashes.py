"""Kills each kind of import, training and indexing, and fills its disk, at many points.

    unshare -rm sh -c 'mount -t tmpfs -o size=400m none /mnt && python benchmarks/crashes.py /mnt'
    python benchmarks/crashes.py --postgres

The disk is filled to its last byte, so it must be a small one of its own. Inputs are the tests' invented
ones, or with --data the real ones. Encoders are stand-ins, unless --models is given. With --postgres, a
server is started, and there are kills only. The neural trainings need the train extra.
"""

import argparse
import shutil
import sys
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

import crash_scenarios as small
import crash_trainings as neural
from crashing import Scenario, fill_disk, kill
from postgres_server import PostgresServer

LARGEST_DISK = 2 << 30
INVENTED = small.SCENARIOS | neural.SCENARIOS


def register(file, region, *flags, **chosen):
    seen = partial(small.register_seen, region, **chosen)
    return lambda folder: Scenario(["register", "import", file, "--region", region, *flags], seen)


def given(make, file):
    """The small scenario, with a real file in place of its new one."""

    def scenario(folder):
        plain = make(folder)
        return replace(plain, command=[*plain.command[:2], file, *plain.command[3:]])

    return scenario


def sheets(file, folder):
    """A second edition of 300 sheets, without the first 50 and with 50 more."""
    lines, added = file.read_text("utf-8").splitlines(keepends=True), folder / "sheets.jsonl"

    def prepare(clinic):
        added.write_text("".join(lines[:300]), "utf-8")
        clinic.knowledge.add(added)
        added.write_text("".join(lines[50:350]).replace("leaves", "foliage"), "utf-8")

    return Scenario(["knowledge", "add", added], small.documents_seen, prepare)


def real(data):
    registers, day = data / "registers", date(2016, 1, 1)
    return {
        "ephy": register(registers / "france-ephy-2025-09-23.zip", "FR", crop="tomato", problem="aphids"),
        "table": register(
            registers / "taiwan-2016.csv", "TW", "--as-of", day, crop="tomato", problem="aphids"
        ),
        "records": given(small.records, data / "cases" / "vegetables-dev.csv"),
        "documents": partial(sheets, data / "factsheets" / "uc-ipm.jsonl"),
        "photos": given(small.photos, data / "photos" / "outside-dev" / "wheat"),
        "tagger": given(small.tagger, data / "entities" / "agcner-dev.bio"),
        "register_pdf": register(registers / "india-cibrc-insecticides-2024.pdf", "IN", crop="tomato"),
    }


def measure(name, make, disk, most, postgres):
    faults = [(kill, 0.7)] if postgres else [(kill, 0.7), (fill_disk, 0.3)]
    with TemporaryDirectory() as folder:
        home = (disk or Path(folder)) / "home"
        sweep = small.sweep_of(make, Path(folder), home, postgres)
        outcomes = [
            sweep.trial(fault, number)
            for fault, offset in faults
            for number in sweep.spread(most or len(sweep.points), offset)
        ]
        shutil.rmtree(home)
    failed = [each for each in outcomes if each.faults]
    ended = dict(Counter(each.ended for each in outcomes))
    print(
        f"{name}: {len(sweep.points)} points, {ended}, {len(failed)} faulty", *failed, sep="\n  ", flush=True
    )
    return len(failed)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("disk", type=Path, nargs="?")
    where.add_argument("--postgres", action="store_true")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--points", type=int, help="for each command and fault; by default, all")
    parser.add_argument("--only", nargs="+", choices=INVENTED)
    parser.add_argument("--models", action="store_true")
    options = parser.parse_args()
    if (disk := options.disk) and (not disk.is_mount() or shutil.disk_usage(disk).total > LARGEST_DISK):
        parser.error("give the mount point of a file system of 2 GB at most")
    small.warm(real_models=options.models)
    scenarios = real(options.data) if options.data else INVENTED
    with PostgresServer() if options.postgres else nullcontext() as postgres:
        faulty = [
            measure(name, scenarios[name], disk, options.points, postgres)
            for name in options.only or scenarios
        ]
    sys.exit(any(faulty))


if __name__ == "__main__":
    main()
