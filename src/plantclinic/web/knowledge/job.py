"""The job of adding uploaded documents."""

from pathlib import Path
from typing import Any

from plantclinic.clinic.facade import Clinic
from plantclinic.results.documents import DocumentImport


def run(clinic: Clinic, files: list[Path], options: dict[str, Any]) -> DocumentImport:
    return clinic.knowledge._add_uploads(files, **options)
