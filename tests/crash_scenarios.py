"""Each kind of import, training and indexing, on a few invented rows, over what an earlier one stored."""

import csv
import hashlib
import json
import os
import shutil
from dataclasses import replace
from datetime import date
from functools import cache, partial, partialmethod

import numpy as np
from crashing import WORKER, Scenario, Sweep
from fictional import TODAY, use, write_export
from fictional_documents import pdf
from fictional_entities import sentences, write_bio
from fictional_records import APHIDS, BLIGHT, case, small_clinic
from fictional_registers import ALPHA, BETA, HEADINGS, OKRA, TOMATO, grid, title_page
from fictional_tables import row
from frozen_homes import GUIDE, TintEncoder
from tinted_photos import write_photos

from plantclinic.errors import NotFoundError
from plantclinic.models.image_encoder import ImageEncoder
from plantclinic.models.text_encoder import OnnxTextEncoder
from plantclinic.store import jobs
from plantclinic.vocabulary import Vocabulary
from plantclinic.web.jobs import uploads, worker  # noqa: F401

MOON = {"name": "Moon rust", "hosts": "Tomato", "symptoms": "Orange pustules form under the leaves."}
GLASS = {"name": "Glass weevil", "hosts": "Strawberry", "symptoms": "Grubs chew the roots and leaves."}
STAR = {"name": "Star spot", "hosts": "Tomato", "symptoms": "Silver spots on the leaves."}


def register_seen(region, clinic, **chosen):
    registers = [(each.source, each.as_of, each.uses) for each in clinic.registers()]
    uses = (
        clinic.uses(region, **chosen).uses
        if any(each.region == region for each in clinic.registers())
        else []
    )
    return registers, [(each.product, each.crop, each.dose and each.dose.as_written) for each in uses]


def bans_seen(clinic):
    return sorted(ban.active for ban in clinic.bans("NZ")), [each.as_of for each in clinic.ban_lists("NZ")]


def records_seen(clinic):
    found = clinic.cases.similar(crop="tomato", symptoms=BLIGHT[0], limit=20).cases
    return [(each.name, each.records) for each in clinic.cases.sources()], sorted(each.id for each in found)


def documents_seen(clinic):
    knowledge = clinic.knowledge
    hits = knowledge.search("pustules grubs spots leaves", limit=10).hits
    try:
        hosts = sorted(node.name for node in knowledge.show("tomato").graph.nodes)
    except NotFoundError:
        hosts = None
    stored = sorted((each.title, each.sha256) for each in knowledge.documents())
    return stored, sorted((hit.document.title, hit.passages[0].quote) for hit in hits), hosts


def tagger_seen(clinic):
    return clinic.entities.info().types, clinic.entities.tag("今年小麦上的白粉病很重").model_dump()[
        "entities"
    ]


def ephy(folder):
    old = write_export(folder / "old.zip", [use()])
    new = write_export(folder / "new.zip", [use(dose="1.0"), use("FICTIONAL B")], dated=date(2025, 9, 8))
    return _register(old, new, "FR")


def table(folder):
    old = write_table(folder / "old.csv", [row()])
    new = write_table(folder / "new.csv", [row(dose="1 kg/ha"), row("FICTIONAL B", registration="X-2")])
    return _register(old, new, "ZZ", source="FICTIONAL", as_of=TODAY)


def first_table(folder):
    return replace(table(folder), prepare=lambda clinic: None)


def register_pdf(folder):
    for name, rows in (("old", [ALPHA, TOMATO]), ("new", [ALPHA, OKRA, BETA, TOMATO])):
        (folder / f"{name}.pdf").write_bytes(pdf(title_page("INSECTICIDES"), grid(*HEADINGS, *rows)))
    return _register(folder / "old.pdf", folder / "new.pdf", "IN")


def bans(folder, names=("paraquat", "folpet")):
    old = write_table(folder / "old.csv", [{"active": "endosulfan"}])
    new = write_table(folder / "new.csv", [{"active": name} for name in names])
    return Scenario(
        ["bans", "import", new, "--region", "NZ", "--source", "FICTIONAL", "--as-of", "2025-10-02"],
        bans_seen,
        lambda clinic: clinic.import_bans(old, region="NZ", source="FICTIONAL", as_of=TODAY),
    )


def records(folder):
    new = write_table(folder / "new.csv", [case(f"{words} again", "folpet") for words in (*BLIGHT, *APHIDS)])
    return Scenario(["cases", "import", new], records_seen, partial(_add_records, folder))


def records_removal(folder):
    return Scenario(["cases", "remove", 1], records_seen, partial(_add_records, folder), removes=True)


def documents(folder):
    """One sheet is replaced, one goes, and one is new."""

    def prepare(clinic):
        _add_sheets(folder, clinic)
        _sheets(folder, MOON | {"symptoms": "Red pustules cover the stems."}, STAR)

    return Scenario(["knowledge", "add", folder / "sheets.jsonl"], documents_seen, prepare)


def documents_removal(folder):
    command = ["knowledge", "remove", folder / "sheets.jsonl"]
    return Scenario(command, documents_seen, partial(_add_sheets, folder), removes=True)


def formulary(folder):
    def prepare(clinic):
        (guide := folder / "guide.md").write_text(GUIDE)
        clinic.knowledge.add(guide, kind="guidance", region="US")

    command = ["formulary", "build", "--region", "US", "--crop", "tomato", "--problem", "late blight"]
    return Scenario(command, lambda clinic: [e.product for e in clinic.formulary.drafts("US")], prepare)


def job(folder):
    """An upload that was acknowledged. One that failed and said so is sent again, as its owner would."""
    plain = ephy(folder)

    def send(clinic):
        jobs.add(
            clinic._parts.database, "a1", "local", "register_import", TODAY, ["new.zip"], {"region": "FR"}
        )
        (path,) = uploads.paths_of(clinic._parts.database.home, "a1", ["new.zip"])
        path.parent.mkdir(parents=True)
        shutil.copy(folder / "new.zip", path)

    return Scenario(
        [WORKER, "register_import"], plain.seen, lambda clinic: (plain.prepare(clinic), send(clinic))
    )


def photos(folder):
    old = write_photos(folder / "old", ("leaf rust", "healthy"), range(5))
    new = write_photos(folder / "new", ("tan spot",), range(5))
    return Scenario(
        ["photos", "train", new, "--crop", "wheat"],
        lambda clinic: clinic.photo_classes(),
        lambda clinic: clinic.train_photos(old, crop="wheat"),
    )


def tagger(folder):
    old = write_bio(folder / "old.bio", sentences()[::3])
    new = write_bio(folder / "new.bio", sentences(disease="PET")[::3])
    return Scenario(
        ["entities", "train", new, "--architecture", "crf", "--epochs", 3],
        tagger_seen,
        lambda clinic: clinic.entities.train(old, architecture="crf", epochs=3),
    )


def indexing(folder):
    return Scenario(
        ["index", "--rebuild"],
        lambda clinic: (records_seen(clinic), documents_seen(clinic)),
        lambda clinic: (_add_records(folder, clinic), _add_sheets(folder, clinic)),
        is_derived=True,
    )


SCENARIOS = {
    each.__name__: each
    for each in (
        *(ephy, table, first_table, register_pdf, bans, records, records_removal),
        *(documents, documents_removal, formulary, job, photos, tagger, indexing),
    )
}


def warm(*, real_models=False):
    """Once, in the process that forks. A stand-in for each encoder saves seconds at every start."""
    os.environ |= {"PLANTCLINIC_STARTER_KNOWLEDGE": "false", "PLANTCLINIC_EPHY_URL": "nowhere:"}
    for name in ("DATABASE_URL", "MILVUS_URI", "LLM_URL", "VLM_URL", "SEARCH_ENCODER"):
        os.environ.pop(f"PLANTCLINIC_{name}", None)
    shipped = cache(Vocabulary.load)
    Vocabulary.load = lambda folder=None: shipped()
    if not real_models:
        os.environ["PLANTCLINIC_SEARCH_ENCODER"] = "off"
        OnnxTextEncoder.encode = partialmethod(_stood_in_for, OnnxTextEncoder.encode)
        OnnxTextEncoder.check = lambda encoder: None
        ImageEncoder.identity, ImageEncoder.encode = TintEncoder.identity, TintEncoder.encode


def sweep_of(make, folder, home, postgres=None):
    (folder / "given").mkdir()
    return Sweep(make(folder / "given"), home, folder / "saved", postgres)


def trials(make, points, folder, postgres=None):
    """Each is a fault, how the name of its point begins, and which of those points it is."""
    sweep = sweep_of(make, folder, folder / "home", postgres)
    return [
        sweep.trial(fault, [at for at, point in enumerate(sweep.points) if point.startswith(words)][which])
        for fault, words, which in points
    ]


def _stood_in_for(encoder, encode, texts):
    return encode(encoder, texts) if encoder.identity.startswith("trained-") else _word_counts(texts)


def _word_counts(texts):
    rows = np.full((len(texts), 384), 0.01, np.float32)
    for counts, text in zip(rows, texts, strict=True):
        np.add.at(counts, [hashlib.sha256(word.encode()).digest()[0] for word in text.split()], 1)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def _register(old, new, region, **options):
    flags = [part for name, value in options.items() for part in (f"--{name.replace('_', '-')}", value)]
    return Scenario(
        ["register", "import", new, "--region", region, *flags],
        partial(register_seen, region),
        lambda clinic: clinic.import_register(old, region=region, **options),
    )


def write_table(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(heading for each in rows for heading in each)))
        writer.writeheader()
        writer.writerows(rows)
    return path


def _sheets(folder, *sheets):
    (folder / "sheets.jsonl").write_text("\n".join(map(json.dumps, sheets)))
    return folder / "sheets.jsonl"


def _add_sheets(folder, clinic):
    clinic.knowledge.add(_sheets(folder, MOON, GLASS))


def _add_records(folder, clinic):
    clinic.cases.import_file(write_table(folder / "old.csv", small_clinic()))
