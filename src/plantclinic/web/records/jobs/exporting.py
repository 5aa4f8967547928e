from pathlib import Path
from typing import Any

from plantclinic.clinic.facade import Clinic
from plantclinic.errors import InputError, StoreError
from plantclinic.results.jobs import RecordExport
from plantclinic.web.records import exports


def run(clinic: Clinic, files: list[Path], options: dict[str, Any]) -> RecordExport:
    home, export = clinic._parts.database.home, RecordExport.model_validate(options)
    exports.discard(home)
    path = exports.path_of(export, home)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    try:
        return export.model_copy(update={"records": clinic.cases.export(path, private=export.private)})
    except InputError as error:
        if str(path) in str(error):
            raise StoreError(str(error)) from error
        raise
