from pathlib import Path
from typing import Any

from plantclinic.clinic.facade import Clinic
from plantclinic.results.registers import ImportReport
from plantclinic.web.formulary.inputs import RegisterOptions


def run(clinic: Clinic, files: list[Path], options: dict[str, Any]) -> ImportReport:
    file, *column_map = files
    return clinic.import_register(
        file, columns=next(iter(column_map), None), **dict(RegisterOptions(**options))
    )
