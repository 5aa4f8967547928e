"""Adds files that were sent to the web app. They are known by their names, as their copies are not kept."""

from collections.abc import Sequence
from pathlib import Path

from plantclinic.knowledge.documents.adding import Adder
from plantclinic.knowledge.documents.drafts import Options
from plantclinic.results.documents import UPLOAD, DocumentImport, import_of


def add_uploads(adder: Adder, files: Sequence[Path], options: Options) -> DocumentImport:
    outcomes = []
    for done, file in enumerate(files):
        adder.progress(f"Reading {file.name}", done, len(files))
        outcomes.append(adder.add(file, UPLOAD + file.name, options))
    adder.progress("Adding documents", len(files), len(files))
    return import_of(outcomes, [])
