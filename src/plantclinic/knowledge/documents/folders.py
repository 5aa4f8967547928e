"""Adds files, and the documents anywhere under folders."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from plantclinic.errors import DocumentError, InputError
from plantclinic.knowledge.documents.adding import Adder, failure
from plantclinic.knowledge.documents.drafts import Options
from plantclinic.knowledge.documents.removing import origin_of
from plantclinic.readers.documents.formats import SUFFIXES, suffix_of
from plantclinic.results.documents import DocumentImport, FileOutcome, import_of

# What Word and archivers leave behind.
_LEFTOVERS = (".", "~$", "__MACOSX")


def add_paths(adder: Adder, paths: Sequence[Path], options: Options) -> DocumentImport:
    outcomes: list[FileOutcome] = []
    files: dict[str, Path] = {}
    ignored: list[str] = []
    for path in paths:
        found = list(_walk(path, outcomes)) if os.path.isdir(path) else [path]  # noqa: PTH112
        wanted = [file for file in found if file is path or suffix_of(file) in SUFFIXES]
        ignored += sorted(map(origin_of, set(found) - set(wanted)))
        files |= {origin_of(file): file for file in wanted}
        if not wanted:
            outcomes.append(failure(origin_of(path), DocumentError("The folder holds no documents.")))
    if len(files) > 1 and (options.title or options.url):
        raise InputError(f"A title or a URL is for one file, and these are {len(files)}.")
    for done, (origin, file) in enumerate(files.items()):
        adder.progress(f"Reading {file.name}", done, len(files))
        if os.path.exists(file) and not os.path.isfile(file):  # noqa: PTH110, PTH113
            outcomes.append(failure(origin, DocumentError("It is not an ordinary file.")))
        else:
            outcomes.append(adder.add(file, origin, options))
    adder.progress("Adding documents", len(files), len(files))
    return import_of(outcomes, ignored)


def _walk(folder: Path, failures: list[FileOutcome]) -> Iterator[Path]:
    def note(error: OSError) -> None:
        failures.append(failure(origin_of(Path(error.filename)), DocumentError(f"{error.strerror}.")))

    for parent, folders, names in os.walk(folder, onerror=note):
        # A browser keeps the pictures and frames of "page.html" in "page_files".
        saved = {f"{Path(name).stem}_files" for name in names if suffix_of(Path(name)) in (".html", ".htm")}
        folders[:] = sorted(name for name in folders if not name.startswith(_LEFTOVERS) and name not in saved)
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith(_LEFTOVERS))
