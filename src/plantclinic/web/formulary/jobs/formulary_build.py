from pathlib import Path
from typing import Any

from plantclinic.clinic.facade import Clinic
from plantclinic.results.formulary import FormularyBuild


def run(clinic: Clinic, files: list[Path], options: dict[str, Any]) -> FormularyBuild:
    return clinic.formulary.build(**options)
