from pathlib import Path
from typing import Any

from plantclinic.clinic.facade import Clinic
from plantclinic.results.bans import BanImport
from plantclinic.web.formulary.inputs import BanListOptions


def run(clinic: Clinic, files: list[Path], options: dict[str, Any]) -> BanImport:
    return clinic.import_bans(files[0], **dict(BanListOptions(**options)))
