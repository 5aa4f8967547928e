"""A running clinic sees what another process writes, with no restart."""

import subprocess
import sys
from pathlib import Path

from fictional import TODAY, blight
from frozen_homes import WHOLE, photo_classifier, thaw

from plantclinic import Clinic
from plantclinic.store.moving import move

WRITER = """
import sys
from pathlib import Path
from fictional import TODAY, use, write_export
from fictional_entities import sentences, write_bio
from frozen_homes import train_photos
from plantclinic import Clinic
from plantclinic.cases.importing import import_records

home, work = map(Path, sys.argv[1:])
with Clinic(home, today=lambda: TODAY) as clinic:
    uses = use("FICTIONAL C"), use("FICTIONAL D", actives="cymoxanil (Cymoxanil) 1.0 g/L")
    clinic.import_register(write_export(work / "export.zip", uses, dated=TODAY), region="FR")
    clinic.add_ban("cymoxanil", region="FR", source="FICTIONAL order")
    (work / "cases.csv").write_text("symptoms,diagnosis\\nsilvery zigzag trails,leaf miners\\n")
    import_records(clinic._parts.database, clinic._parts.vocabulary, work / "cases.csv", today=TODAY)
    (work / "note.md").write_text("# Leaf miners\\n\\nThey leave silvery zigzag trails in tomato leaves.")
    clinic.knowledge.add(work / "note.md")
    clinic.entities.train(write_bio(work / "names.bio", sentences("PLANT", "ILL")), architecture="crf")
train_photos(home, work / "photos", crop="oat")
"""


def seen_by(clinic, classifier):
    return {
        "products": [option.product for option in blight(clinic).options],
        "record": "leaf miners"
        in [each.diagnosis for each in clinic.cases.similar(symptoms="zigzag trails").diagnoses],
        "document": bool(clinic.knowledge.search("zigzag trails").hits),
        "types": [each.type for each in clinic.entities.tag("雨后番茄容易得灰霉病").entities],
        "crops": {each.crop for each in classifier._library.head().card.classes},
    }


def test_registers_bans_records_documents_and_trained_models_are_seen(home, url, tmp_path):
    thaw(WHOLE[-1], home)
    if url:
        move(home, url)
    with Clinic(home, today=lambda: TODAY) as clinic:
        classifier = photo_classifier(home)
        before = seen_by(clinic, classifier)
        subprocess.run(
            [sys.executable, "-c", WRITER, home, tmp_path], cwd=Path(__file__).parents[1], check=True
        )
        after = seen_by(clinic, classifier)
    assert [*before.values()] == [["FICTIONAL A"], False, False, ["CRO", "DIS"], {"wheat"}]
    assert [*after.values()] == [["FICTIONAL C"], True, True, ["PLANT", "ILL"], {"wheat", "oat"}]
