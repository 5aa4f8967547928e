from pathlib import Path
from typing import Any

from plantclinic.clinic.facade import Clinic
from plantclinic.results.formulary import FormularyBuild
from plantclinic.web.discretion import discreet, log_reasons


def run(clinic: Clinic, files: list[Path], options: dict[str, Any]) -> FormularyBuild:
    built = clinic.formulary.build(**options)
    log_reasons(built.warnings)
    return built.model_copy(update={"warnings": discreet(built.warnings, options["lang"])})
