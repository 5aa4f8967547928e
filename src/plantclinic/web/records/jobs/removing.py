from pathlib import Path
from typing import Any

from plantclinic.clinic.facade import Clinic
from plantclinic.errors import NotFoundError
from plantclinic.results.records import RecordSource
from plantclinic.web.records import exports


def run(clinic: Clinic, files: list[Path], options: dict[str, Any]) -> RecordSource:
    source = RecordSource.model_validate(options)
    try:
        clinic.cases.remove(source.id)
    except NotFoundError:
        # An earlier attempt was cut short after this step.
        clinic._parts.case_index.after_change()
    exports.discard(clinic._parts.database.home, older_than=0)
    return source
