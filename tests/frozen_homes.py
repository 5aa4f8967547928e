"""Homes as earlier versions wrote them, kept as text. Run this file to add one of the current schema.

Never change one that is there: it stands for what users have. Every product, case and person is invented.
"""

import base64
import os
import shutil
import sqlite3
from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from fictional import TODAY, blight, use, write_export
from fictional_entities import sentences, write_bio
from fictional_records import load, small_clinic
from fictional_tables import import_rows, row
from tinted_photos import tinted

from plantclinic import Clinic
from plantclinic.diagnosis.classifier import PhotoClassifier
from plantclinic.diagnosis.folders import as_spelt
from plantclinic.diagnosis.vision.shelf import CompiledProgram, ProgramShelf
from plantclinic.settings import Settings
from plantclinic.store import consultations, jobs
from plantclinic.store.backups.files import is_kept
from plantclinic.store.database import SCHEMA
from plantclinic.web.access import credentials, users
from plantclinic.web.jobs.uploads import paths_of

FROZEN = Path(__file__).resolve().parent / "store" / "frozen"
WHOLE = sorted(folder.name for folder in FROZEN.glob("[0-9]*") if folder.name != "0001")
PASSPHRASE = "a FICTIONAL passphrase"
GUIDE = """# Late blight of tomato

Late blight attacks tomato and potato. Leaves show dark greasy patches.

Apply FICTIONAL 75 WP at 2 kg/ha against late blight on tomato.
The pre-harvest interval of FICTIONAL 75 WP on tomato is 7 days.

| month | risk |
| --- | --- |
| June | high |
"""
NAMES = """[[crop]]
name = "fictional berry"
fr = ["baie fictive"]

[[problem]]
name = "fictional wilt"
crops = ["fictional berry"]
kind = "fungus"
"""
PROFILE = """[[profiles]]
crops = ["fictional berry"]
problem = "fictional wilt"
spray = "useless"
why.en = "FICTIONAL reason."
signs.en = "FICTIONAL signs."

[[profiles.measures]]
kind = "prevention"
en = "FICTIONAL measure."
"""


class TintEncoder:
    identity = "tint-1"

    def encode(self, image):
        levels = np.asarray(image.resize((2, 2)), dtype=np.float32)
        return (levels / levels.mean()).ravel()


def photo_classifier(home):
    return PhotoClassifier(Settings(home=home), encoder=TintEncoder())


def train_photos(home, folder, crop="wheat"):
    for label in ("leaf rust", "healthy"):
        (folder / label).mkdir(parents=True)
        for seed in range(5):
            tinted(label, seed + 10 * len(crop), (64, 64)).save(folder / label / f"{seed}.png")
    photo_classifier(home).train(folder, crop, as_spelt)


def thaw(schema, home):
    shutil.copytree(FROZEN / schema, home)
    for file in [*home.rglob("*.base64")]:
        file.with_suffix("").write_bytes(base64.b64decode(file.read_bytes()))
        file.unlink()
    with closing(sqlite3.connect(home / "clinic.db")) as database:
        database.executescript((home / "clinic.sql").read_text("utf-8"))
    (home / "clinic.sql").unlink()


def freeze(home, target):
    for file in home.glob("*/**/*"):
        if file.is_file() and is_kept(name := file.relative_to(home).as_posix()):
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            if file.suffix in (".json", ".toml", ".csv"):
                shutil.copyfile(file, target / name)
            else:
                (target / f"{name}.base64").write_bytes(base64.encodebytes(file.read_bytes()))
    with closing(sqlite3.connect(home / "clinic.db")) as database:
        # The starter is large, and any release installs its own.
        for table, key in (("uses", "register_id"), ("products", "register_id"), ("registers", "id")):
            database.execute(f"DELETE FROM {table} WHERE {key} IN (SELECT id FROM registers WHERE starter)")
        dump = "\n".join(database.iterdump()).replace(str(home.parent), "/clinic")
    (target / "clinic.sql").write_text(f"{dump}\n", "utf-8")


def furnish(home, work):
    for name, text in (("vocabulary", NAMES), ("profiles", PROFILE)):
        (home / name).mkdir(parents=True)
        (home / name / "own.toml").write_text(text)
    with Clinic(home, today=lambda: TODAY) as clinic:
        _add_formulary(clinic, work)
        load(clinic, work, small_clinic())
        clinic.cases.confirm((consulted := blight(clinic, owner="north", area="2 ha")).id, option=1)
        _add_web_rows(clinic._parts.database, consulted)
        clinic.ask("What are the symptoms of late blight of tomato?", owner="north")
        clinic.entities.train(write_bio(work / "names.bio", sentences()), architecture="crf")
    train_photos(home, work / "photos")
    score = {"validation": {"hits": 3, "total": 4, "value": 0.75, "low": 0.3, "high": 0.95}}
    about = {"crop": "wheat", "model": "fictional", "preset": None, "labels": ["healthy"], "winner": "first"}
    texts = {"guidance": "FICTIONAL guidance.", "instructions": "FICTIONAL instructions."}
    lists = {"added_labels": [], "training_photos": [], "validation_photos": []}
    tried = [{"name": "first", "unusable": 0, **score}]
    ProgramShelf(home / "vision").save(
        CompiledProgram(format=1, candidates=tried, **about, **score, **texts, **lists)
    )


def _add_formulary(clinic, work):
    banned = use("FICTIONAL B", actives="cyazofamide (Cyazofamid) 1.0 g/L", dose="0.5")
    clinic.import_register(write_export(work / "export.zip", [use(), banned]), region="FR")
    clinic.add_ban("cyazofamid", region="FR", source="FICTIONAL decree")
    import_rows(clinic, work, row())
    (work / "bans.csv").write_text("active\nendosulfan\n")
    clinic.import_bans(work / "bans.csv", region="NZ", source="FICTIONAL list", as_of=TODAY)
    clinic.block("folpet", reason="FICTIONAL reason")
    (work / "guide.md").write_text(GUIDE)
    clinic.knowledge.add(work / "guide.md", kind="guidance", region="US")
    (entry,) = clinic.formulary.build("US", crop="tomato", problem="late blight").entries
    clinic.formulary.approve(entry.entry, by="FICTIONAL reviewer")


def _add_web_rows(database, consulted):
    users.add(database, "north", "doctor", PASSPHRASE)
    with database.writing() as connection, patch("secrets.token_urlsafe", return_value="FICTIONAL"):
        credentials.issue(connection, "north", "script", "FICTIONAL script")
    receipt = consultations.Receipt(owner="north", key="first", digest="0")
    consultations.save(database, consulted, photos={"0" * 64: b"\xff\xd8\0"}, receipt=receipt)
    options = {"region": "NZ", "source": "FICTIONAL upload", "as_of": TODAY.isoformat()}
    jobs.add(database, "a1", "north", "ban_import", TODAY, ["bans.csv"], options)
    (upload,) = paths_of(database.home, "a1", ["bans.csv"])
    upload.parent.mkdir(parents=True)
    upload.write_text("active\nparaquat\n")


if __name__ == "__main__":
    os.environ.pop("PLANTCLINIC_DATABASE_URL", None)
    os.environ |= {"PLANTCLINIC_STARTER_KNOWLEDGE": "false", "PLANTCLINIC_SEARCH_ENCODER": "off"}
    with TemporaryDirectory() as folder, chdir(folder):
        furnish(made := Path(folder).resolve() / "home", Path(folder))
        (FROZEN / SCHEMA).mkdir()
        freeze(made, FROZEN / SCHEMA)
