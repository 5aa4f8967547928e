"""Uploaded files wait in the home, under their own names, until their job is over."""

import re
import shutil
import time
from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath

from fastapi import APIRouter, UploadFile

from plantclinic.drafts import flush, writing_to

MAX_UPLOAD_BYTES = 200_000_000
MAX_FILES = 200
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"|?*\ud800-\udfff\u202a-\u202e\u2066-\u2069]')
_STEM_BYTES, _SUFFIX_BYTES = 200, 16
_STRAY_SECONDS = 24 * 3600


def upload_router() -> APIRouter:
    return APIRouter(max_body_size=MAX_UPLOAD_BYTES, form_limits={"max_files": MAX_FILES})


def is_chosen(upload: UploadFile | None) -> bool:
    """A browser sends a file field that was left empty as a file with no name."""
    return upload is not None and bool(upload.filename)


def file_name(given: str | None) -> str:
    """A name that stays within its folder. The readers go by its suffixes, such as .csv.gz."""
    name = _UNSAFE.sub("_", PurePosixPath((given or "").replace("\\", "/")).name).strip(". ").encode()
    if len(name) > _STEM_BYTES + _SUFFIX_BYTES:
        name = name[:_STEM_BYTES] + name[-_SUFFIX_BYTES:]
    return name.decode(errors="ignore") or "upload"


def paths_of(home: Path, job_id: str, names: Sequence[str]) -> list[Path]:
    """Each in a folder of its own, as two may have one name."""
    return [home / "uploads" / job_id / str(place) / name for place, name in enumerate(names)]


def keep(uploads: Sequence[UploadFile], paths: Sequence[Path]) -> None:
    for upload, path in zip(uploads, paths, strict=True):
        with writing_to(path):
            path.parent.mkdir(parents=True)
            upload.file.seek(0)
            with path.open("wb") as file:
                shutil.copyfileobj(upload.file, file)
            flush(path, *path.parents[:4])


def discard(home: Path, job_id: str) -> None:
    shutil.rmtree(home / "uploads" / job_id, ignore_errors=True)


def waiting(home: Path) -> list[str]:
    return [folder.name for folder in home.glob("uploads/*")]


def discard_strays(home: Path, wanted: Collection[str]) -> None:
    """What a crash left. A young folder may be one that another process is still filling."""
    for folder in home.glob("uploads/*"):
        if folder.name not in wanted and time.time() - folder.stat().st_mtime > _STRAY_SECONDS:
            discard(home, folder.name)
