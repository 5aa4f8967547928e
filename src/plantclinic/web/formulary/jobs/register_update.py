from pathlib import Path
from typing import Any

from plantclinic.clinic.facade import Clinic
from plantclinic.results.registers import ImportReport


def run(clinic: Clinic, files: list[Path], options: dict[str, Any]) -> ImportReport:
    return clinic.update_register(options["region"])
