"""Measures the default clinic from photo to French prescription, for docs/evaluating.md.

python benchmarks/prescriptions.py ../shared/data
"""

import argparse
from collections import Counter
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from plantclinic import Clinic, PhotoEvaluation
from plantclinic.diagnosis.classifier import PhotoClassifier
from plantclinic.evaluation.comparison.prescriptions import fate
from plantclinic.evaluation.report import tables
from plantclinic.models.image_encoder import ImageEncoder
from plantclinic.models.vector_cache import VectorCache
from plantclinic.settings import Settings

REGISTER_DATE = date(2025, 9, 23)
PERTURBED_PHOTOS = 150
WHEAT = {"crop": "wheat", "stage": 39, "setting": "field", "user": "professional"}
TOMATO = {"crop": "tomato", "setting": "greenhouse", "user": "amateur", "harvest": date(2025, 9, 28)}


def show(title: str, result: PhotoEvaluation) -> None:
    print(f"\n## {title}: {result.setup.photos} photos")
    for table in (
        tables.diagnosis_table(result),
        *tables.prescription_tables(result),
        *tables.robustness_tables(result),
    ):
        print(f"\n| {table.title} | {' | '.join(table.headings[1:])} |")
        print("| --- " * len(table.headings) + "|")
        for row in table.rows:
            if not row[0].startswith("seconds"):  # They would time the cache.
                print("| " + " | ".join((cell or "-").replace("\n", "; ") for cell in row) + " |")
    wrong = (each for each in result.systems[0].outcomes if fate(each) == "wrong_prescription")
    mistakes = Counter(
        f"{each.crop}/{each.problem} as {each.named}" for each in wrong if each.variant == "original"
    )
    print("\nWrong prescriptions:", mistakes.most_common(5))
    print(*(warning.message for warning in result.warnings), sep="\n", flush=True)


def benchmark(clinic: Clinic, arguments: argparse.Namespace) -> None:
    photos, register = arguments.data / "photos", arguments.data / "registers" / "france-ephy-2025-09-23.zip"

    def measure(title: str, folder: Path, **options: object) -> None:
        report = arguments.reports and arguments.reports / f"{title}.html"
        common = {"region": "FR", "register_file": register, "systems": "classifier", "report": report}
        show(title, clinic.evaluate_prescriptions(folder, **common, **options))

    measure("dev", photos / "dev")
    measure("outside-dev", photos / "outside-dev")
    measure("unknown-dev", photos / "unknown-dev")
    measure("wheat at stage 39", photos / "dev" / "wheat", **WHEAT)
    measure("tomato, five days from harvest", photos / "dev" / "tomato", **TOMATO)
    if not arguments.quick:
        measure("perturbed", photos / "dev", sample=PERTURBED_PHOTOS, perturb="all")
        clinic.import_register(register, region="FR")
        measure("dev with the whole register", photos / "dev")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds photos and registers")
    parser.add_argument(
        "--vectors", type=Path, default=Settings().cache / "vectors", help="cache of encodings"
    )
    parser.add_argument("--reports", type=Path, help="a folder for each run's page")
    parser.add_argument("--quick", action="store_true", help="leave out perturbations and the whole register")
    arguments = parser.parse_args()
    with TemporaryDirectory() as home, Clinic(home, today=lambda: REGISTER_DATE) as clinic:
        settings = Settings(home=Path(home))
        encoder = VectorCache(ImageEncoder(settings), arguments.vectors)
        clinic._parts.classifier = PhotoClassifier(settings, encoder=encoder)
        benchmark(clinic, arguments)


if __name__ == "__main__":
    main()
