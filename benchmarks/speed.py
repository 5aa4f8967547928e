"""plantclinic beside what its users would otherwise assemble. It prints the table of docs/speed.md.

python benchmarks/speed.py HOME [--only PAIR ...] [--whole]

It runs on Linux, and needs the train extra, rank_bm25 and chromadb. HOME should hold the French register, the
fact sheets and the vegetable records; consultations are added to it.
The first run also encodes the sheets for Chroma.
"""

import argparse
import compileall
import csv
import json
import os
import random
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import speed_sides as sides
from speed_timing import commands_in_turns, in_turns, lots, row

DATA = Path(__file__).resolve().parents[2] / "shared/data"
PLANTCLINIC = str(Path(sys.executable).with_name("plantclinic"))


def sample(items, count, options):
    shuffled = random.Random(0).sample(items, len(items))
    return shuffled if options.whole else shuffled[:count]


def shares(name, results, is_right):
    right = [[is_right(*each) for each in enumerate(timings.answers)] for timings in results]
    return f"{name} {' / '.join(f'{sum(each) / len(each):.1%}' for each in right)} of {len(right[0]):,}"


def photos_in(part):
    return sorted((DATA / "photos" / part).glob("*/*/*.jpg"))


def warm(options):
    photos = sample(photos_in("dev"), 60, options)
    both = [(sides.Consulting, options.home), (sides.ForwardPass,)]
    warm_up = [each for kind in (DATA / "photos/train").glob("*/*") for each in sorted(kind.iterdir())[:2]]
    results = in_turns(both, warm_up, lots(photos, 5))
    top_1 = shares("top-1", results, lambda number, best: best == [photos[number].parts[-3:-1]])
    row("a warm photo consultation", *results, top_1)


def cold(options):
    photo = str(min((DATA / "photos/dev/wheat/leaf rust").iterdir()))
    ours = [PLANTCLINIC, "consult", photo, "--region", "FR", "--accept-old-register"]
    theirs = [sys.executable, "-c", sides.CLASSIFY_ONE_PHOTO, photo]
    with TemporaryDirectory() as new, TemporaryDirectory() as french:
        in_new, in_french = (["env", f"PLANTCLINIC_HOME={home}"] for home in (new, french))
        export = DATA / "registers/france-ephy-2025-09-23.zip"
        importing = [*in_french, PLANTCLINIC, "register", "import", export, "--region", "FR"]
        subprocess.run(importing, check=True, capture_output=True)
        *homes, other = commands_in_turns([[*in_new, *ours], [*in_french, *ours], ours, theirs], rounds=5)
    for held, timings in zip(("the starter", "the French register", "the full home"), homes, strict=True):
        row(f"a one-off `consult`, with {held}", timings, other)


def records(name):
    with (DATA / "cases" / name).open(encoding="utf-8") as file:
        found = {f"{each['crop']}, {each['symptoms']}".lower(): each for each in csv.DictReader(file)}
    return [(text, each["prescription"]) for text, each in found.items()]


def text(options):
    """The queries are answered from the records that each side has encoded. No text occurs twice."""
    import numpy as np

    known = sample(records("vegetables-train.csv"), 3000, options)
    asked = sample(records("vegetables-dev.csv"), 400, options)
    both, warm_up = [(sides.Encoding,), (sides.SentenceTransformers,)], [["a leaf"], ["a", "spotted leaf"]]
    in_bulk = [[lot] for lot in lots([text for text, _ in known], 1000) if len(lot) == 1000]
    results = in_turns(both, warm_up, in_bulk + lots([[text] for text, _ in asked], 50))
    bulk, single = zip(*(each.split(len(in_bulk)) for each in results), strict=True)
    for stored, queries in zip(bulk, single, strict=True):
        queries.answers = (np.vstack(queries.answers) @ np.vstack(stored.answers).T).argmax(axis=1)
    top_1 = shares("top-1", single, lambda number, nearest: known[nearest][1] == asked[number][1])
    cosine = (np.vstack(bulk[0].answers) * np.vstack(bulk[1].answers)).sum(axis=1).mean()
    row("encoding one query", *single, top_1)
    row("encoding 1,000 records", *bulk, f"mean cosine {cosine:.3f}")


def search(options):
    from platformdirs import user_cache_path

    kept_in = user_cache_path("plantclinic-benchmarks") / "chroma"
    both = [(sides.Searching, options.home), (sides.PapersStack, DATA / "factsheets", kept_in)]
    by_language = {}
    for language in ("en", "zh"):
        lines = (DATA / f"questions/{language}-dev.jsonl").read_text(encoding="utf-8").splitlines()
        by_language[language] = [*map(json.loads, lines)]
    asked = [*by_language["en"], *by_language["zh"]]
    warm_up = ["What is the white powder on my roses?", "黄瓜叶片有多角形黄斑", "Spraying copper on peach"]
    results = in_turns(both, warm_up, lots([each["question"] for each in asked], 20))
    english, chinese = zip(*(each.split(len(by_language["en"])) for each in results), strict=True)
    _search_row("hybrid search", asked, results)
    _search_row("of it, in English", by_language["en"], english)
    _search_row("of it, in Chinese", by_language["zh"], chinese)


def _search_row(title, asked, results):
    def is_hit(number, found):
        return not set(found).isdisjoint(asked[number].get("sources") or asked[number]["entities"])

    row(title, *results, shares("Hit@5", results, is_hit))


def usage(options):
    row("`--help`", *commands_in_turns([[PLANTCLINIC, "--help"]], rounds=10))


PAIRS = {"help": usage, "cold": cold, "warm": warm, "text": text, "search": search}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--only", nargs="+", choices=PAIRS, default=[*PAIRS])
    parser.add_argument("--whole", action="store_true", help="every dev photo and record, not a sample")
    parser.add_argument("--packages", help="a folder that `pip install --target` has filled")
    options = parser.parse_args()
    sys.path += filter(None, [options.packages])
    os.environ |= {"PLANTCLINIC_HOME": str(options.home), "HF_HUB_DISABLE_TELEMETRY": "1"}
    os.environ |= {"HF_HUB_DISABLE_PROGRESS_BARS": "1", "ORT_DISABLE_TELEMETRY": "1"}
    # pip does this at an install. From a checkout, a command could otherwise compile its source each time.
    compileall.compile_dir(Path(find_spec("plantclinic").origin).parent, quiet=1)
    print("| work | plantclinic | the other | times faster | in CPU time | peak MB | accuracy |")
    print("| --- " * 7 + "|")
    for name in options.only:
        PAIRS[name](options)


if __name__ == "__main__":
    main()
