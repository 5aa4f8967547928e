"""Starts a worker for each kind of job that waits, whichever process took the job in."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import Timeout

from plantclinic.errors import StoreError
from plantclinic.store import jobs
from plantclinic.web.jobs import uploads, worker
from plantclinic.web.site import Site

MAX_WORKERS = 2
_LOOK_SECONDS = 1
_LONGEST_PAUSE_SECONDS = 60
_log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, site: Site) -> None:
        self._database, self._waits = site.database, site.job_waits
        self._workers: dict[str, subprocess.Popen[bytes]] = {}
        self._crashes: Counter[str] = Counter()
        self._paused_until: dict[str, float] = {}
        self._is_stopping = False

    @contextmanager
    def running(self) -> Iterator[None]:
        with suppress(StoreError, OSError):
            worker.discard_ended(self._database)
            uploads.discard_strays(self._database.home, jobs.unfinished(self._database))
        thread = threading.Thread(target=self._watch, name="jobs", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._is_stopping = True
            self._waits.set()
            thread.join()
            for kind, process in self._workers.items():
                self._stop(kind, process)

    def _watch(self) -> None:
        while not self._is_stopping:
            self._waits.clear()
            try:
                self._collect()
                self._start()
            except (StoreError, OSError) as error:
                _log.error("Jobs cannot be started: %s", error)
            if not self._is_stopping:
                self._waits.wait(_LOOK_SECONDS)

    def _collect(self) -> None:
        for kind, process in [*self._workers.items()]:
            if (status := process.poll()) is None:
                continue
            del self._workers[kind]
            self._crashes[kind] = self._crashes[kind] + 1 if status else 0
            if status:
                _log.error("The worker for %s ended with status %s.", kind, status)
                pause = min(self._crashes[kind] ** 2 - 1, _LONGEST_PAUSE_SECONDS)
                self._paused_until[kind] = time.monotonic() + pause

    def _start(self) -> None:
        for kind in dict.fromkeys(jobs.unfinished(self._database).values()):
            is_due = kind not in self._workers and time.monotonic() >= self._paused_until.get(kind, 0)
            if is_due and len(self._workers) < MAX_WORKERS and self._is_free(kind):
                self._workers[kind] = subprocess.Popen(
                    # -P: the folder that the server was started in is no place to import from.
                    [sys.executable, "-P", "-m", worker.__name__, kind],
                    env={**os.environ, "PLANTCLINIC_HOME": str(self._database.home)},
                    stdin=subprocess.DEVNULL,
                    # Out of reach of Ctrl+C, which would look like a crash.
                    process_group=0,
                )

    def _is_free(self, kind: str) -> bool:
        with suppress(Timeout), self._database.lock(worker.lock_name(kind)).acquire(timeout=0):
            return True
        return False

    def _stop(self, kind: str, process: subprocess.Popen[bytes]) -> None:
        """Its job goes back to the queue, so that a restart is not taken for a crash."""
        process.kill()
        process.wait()
        with suppress(Timeout, StoreError), self._database.lock(worker.lock_name(kind)).acquire(timeout=1):
            if found := jobs.next_of(self._database, kind):
                jobs.change(self._database, found[0].id, state="queued", step=None, done=0, total=0)
