"""The job of adding uploaded documents."""

from pathlib import Path
from typing import Any

from plantclinic.clinic.facade import Clinic
from plantclinic.results.documents import DocumentImport
from plantclinic.web.discretion import discreet, log_reasons


def run(clinic: Clinic, files: list[Path], options: dict[str, Any]) -> DocumentImport:
    report = clinic.knowledge._add_uploads(files, **options)
    log_reasons(report.warnings)
    return report.model_copy(update={"warnings": discreet(report.warnings, "en")})
