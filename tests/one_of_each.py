"""A clinic with one of everything that a route can name. Its cases are the grower ana's, its job dora's."""

from contextlib import contextmanager

import pytest
from fictional import TODAY
from fictional_records import load, small_clinic
from serving import secret_for

from plantclinic import Clinic
from plantclinic.clinic.browsing import Search
from plantclinic.results.consultation import PhotoRecord
from plantclinic.store import consultations, jobs
from plantclinic.web.access.credentials import Keyring
from plantclinic.web.jobs import worker

PRIVATE = "hollowbrook"
"""In all that ana wrote, and nowhere else."""
CASE = {"region": "FR", "crop": "tomato", "problem": "late blight"}
GUIDE = """# Late blight of tomato

Late blight attacks tomato and potato. Leaves show dark greasy patches.

Apply FICTIONAL 75 WP at 2 kg/ha against late blight on tomato.
The pre-harvest interval of FICTIONAL 75 WP on tomato is 7 days.

FICTIONAL 75 WP contains mancozeb.
"""


@contextmanager
def opened(home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLANTCLINIC_STARTER_KNOWLEDGE", "false")
        patch.setenv("PLANTCLINIC_SEARCH_ENCODER", "off")
        with Clinic(home, today=lambda: TODAY) as clinic:
            yield clinic


def stock(home, folder):
    """Returns a real value for each parameter of a path."""
    with opened(home) as clinic:
        return _shared(clinic, folder) | _anas(clinic) | _doras(clinic)


def _shared(clinic, folder):
    (folder / "guide.md").write_text(GUIDE)
    clinic.knowledge.add(folder / "guide.md", kind="guidance", region="US")
    (entry,) = clinic.formulary.build("US", crop="tomato", problem="late blight").entries
    load(clinic, folder, small_clinic())
    return {
        "document_id": clinic.knowledge.documents()[0].id,
        "entry": entry.entry,
        "seal": 0,
        "ref": clinic._parts.browser.page(Search(**CASE), 0, 1, "en").found[0].ref,
        "region": "FR",
        "source_id": clinic.cases.sources()[0].id,
    }


def _anas(clinic):
    database, photo = clinic._parts.database, PhotoRecord(name=f"{PRIVATE}.jpg", sha256="a" * 64)
    secret_for(clinic, "grower", "ana")
    # Stored as it is, which spares the tests the photo model.
    case = clinic.consult(**CASE, district=PRIVATE, owner="ana").model_copy(update={"photos": [photo]})
    consultations.save(database, case, photos={photo.sha256: PRIVATE.encode()})
    return {
        "name": "ana",
        "consultation_id": case.id,
        "sha256": photo.sha256,
        "case_id": clinic.cases.confirm(case.id).id,
        "conversation": clinic.ask(f"What is late blight of tomato in {PRIVATE}?", owner="ana").conversation,
        "token_id": Keyring(database, 30).add_token("ana", PRIVATE).id,
    }


def _doras(clinic):
    database, export = clinic._parts.database, {"token": "0" * 32, "format": "csv", "private": False}
    job = jobs.add(database, "d" * 12, "dora", "records_export", TODAY, [], export)
    worker.work(database, job.kind)
    return {"job_id": job.id}
