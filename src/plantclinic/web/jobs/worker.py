"""Does the oldest job of one kind. As a process of its own, it leaves the server its core and memory."""

import logging
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from filelock import Timeout

from plantclinic.clinic.facade import Clinic
from plantclinic.errors import InputError, PlantClinicError, StoreError
from plantclinic.progress import Progress
from plantclinic.results.jobs import Job
from plantclinic.settings import Settings
from plantclinic.store import jobs
from plantclinic.store.database import Database
from plantclinic.web.jobs import uploads
from plantclinic.web.jobs.kinds import KINDS
from plantclinic.wording import discreetly

MAX_ATTEMPTS = 5
_REPORT_SECONDS = 0.5
_LOCK_SECONDS = 2
_NICENESS = 10
_log = logging.getLogger(__name__)


def lock_name(kind: str) -> str:
    return f"job-{kind}"


def discard_ended(database: Database) -> None:
    """The uploads of workers that were killed after their last word."""
    for job_id in jobs.ended(database, uploads.waiting(database.home)):
        uploads.discard(database.home, job_id)


def work(database: Database, kind: str) -> None:
    with suppress(Timeout), database.lock(lock_name(kind)).acquire(timeout=_LOCK_SECONDS):
        discard_ended(database)
        if (found := jobs.next_of(database, kind)) is None:
            return
        job, options = found
        if job.state == "running" and job.attempts >= MAX_ATTEMPTS:
            outcome = _failed("job_crashed", "It was cut short again and again. It may need more memory.")
        else:
            jobs.change(database, job.id, state="running", attempts=job.attempts + 1)
            outcome = _outcome(database, job, options)
        jobs.change(database, job.id, step=None, done=0, total=0, **outcome)
        uploads.discard(database.home, job.id)


def _outcome(database: Database, job: Job, options: dict[str, Any]) -> dict[str, Any]:
    files = uploads.paths_of(database.home, job.id, job.files)
    try:
        with (
            discreetly(),
            _reporting(database, job.id) as progress,
            Clinic(database.home, today=lambda: job.day, progress=progress) as clinic,
        ):
            result = import_module(KINDS[job.kind]).run(clinic, files, options)
        return {"state": "done", "result": _without_folders(result.model_dump(mode="json"), files)}
    except InputError as error:
        return _failed(error.code, _without_folders(str(error), files))
    except Exception as error:
        # Its own words may name the server's folders and endpoints.
        code = error.code if isinstance(error, PlantClinicError) else "internal_error"
        _log.error("Job %s failed: %s", job.id, error, exc_info=code == "internal_error")
        return _failed(code, "The job could not be done. The server's log says why.")


def _failed(code: str, message: str) -> dict[str, Any]:
    return {"state": "failed", "error": {"code": code, "message": message}}


def _without_folders(value: Any, files: Sequence[Path]) -> Any:
    if isinstance(value, dict):
        return {key: _without_folders(each, files) for key, each in value.items()}
    if isinstance(value, list):
        return [_without_folders(each, files) for each in value]
    if isinstance(value, str) and "uploads" in value:
        for file in files:
            value = value.replace(f"{file.parent}{os.sep}", "")
    return value


@contextmanager
def _reporting(database: Database, job_id: str) -> Iterator[Progress]:
    """From another thread, as the job may call it while it holds the store's one writer."""
    latest: dict[str, Any] = {}
    over = threading.Event()

    def report() -> None:
        told: dict[str, Any] = {}
        while not over.wait(_REPORT_SECONDS):
            if told != latest:
                with suppress(StoreError):
                    jobs.change(database, job_id, **(told := dict(latest)))

    reporter = threading.Thread(target=report, daemon=True)
    reporter.start()
    try:
        yield lambda step, done, total: latest.update(step=step, done=done, total=total)
    finally:
        over.set()
        reporter.join()


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    settings = Settings()
    try:
        with closing(Database(settings.home, settings.database_url)) as opened:
            work(opened, sys.argv[1])
    except StoreError as failure:  # Its job stays open, and is taken up again.
        sys.exit(f"Error: {failure}")
