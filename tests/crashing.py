"""Kills a command, or fills its disk, at a chosen point, and sees what the next start finds.

A point is each call of progress, each side of a commit, and each time that a file of the home is opened to be
written, renamed or deleted. Every run is a fork of one warm process, which must be no test's own.
"""

import gc
import io
import itertools
import json
import os
import re
import resource
import runpy
import shutil
import signal
import sys
import threading
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from crash_databases import InPostgres, InSqlite

from plantclinic import Clinic
from plantclinic.cli import app
from plantclinic.cli.session import Bars
from plantclinic.store.backends.base import Backend

WORKER = "plantclinic.web.jobs.worker"
CAUSES = ("No space left on device", "File too large", "disk is full")
_HANG_SECONDS = 1800
_DIGEST = re.compile(r"[0-9a-f]{16,}")


@dataclass(frozen=True)
class Scenario:
    command: list
    """Arguments of `plantclinic`, or the worker's module and a kind of job."""
    seen: Callable
    """What a user can see of the clinic, as JSON can hold it."""
    prepare: Callable = lambda clinic: None
    removes: bool = False
    """Then it finds nothing to remove once it is done."""
    is_derived: bool = False
    """Then it changes nothing that can be seen."""


class Outcome(NamedTuple):
    point: str
    ended: str
    faults: list


def kill(home):
    os.kill(os.getpid(), signal.SIGKILL)


def forbid_writing(home):
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))


def fill_disk(home):
    """Only for a home on a small file system of its own."""
    with suppress(OSError), (home.parent / "ballast").open("wb", buffering=0) as file:
        while True:
            file.write(bytes(1 << 20))


class Sweep:
    def __init__(self, scenario, home, saved, postgres=None):
        """`saved` is a free folder, which may be on another disk."""
        self.scenario, self.home, self._saved = scenario, home, saved
        self._database = InPostgres(postgres) if postgres else InSqlite(home)
        os.environ["PLANTCLINIC_HOME"] = str(home)
        with Clinic(home) as clinic:
            scenario.prepare(clinic)
        shutil.copytree(home, saved)
        self._database.save()
        self.before = self._seen()
        self._reset()
        status, said = self._run()
        assert status == 0, said
        self.after, self._tidy = self._seen(), self._contents()
        assert (self.before == self.after) == scenario.is_derived, (self.before, self.after)
        self._reset()
        self.points = forked(lambda: self._struck(None, None))[1]["points"]

    def trial(self, fault, number):
        self._reset()
        signalled, first = forked(lambda: self._struck(fault, number))
        (self.home.parent / "ballast").unlink(missing_ok=True)
        status, said = (first["status"], first["said"]) if first else (signalled, "")
        crashed, faults = forked(lambda: self._next_start(acknowledged=status == 0))
        faults = [f"the next start ended with {crashed}"] if crashed else faults
        if fault is kill and status != -signal.SIGKILL:
            faults.append(f"it was not killed, and ended with {status}")
        if fault is not kill and not _is_explained(status, said):
            faults.append(f"it ended with {status}, and said: {said[-900:]}")
        ended = {0: "done", 1: "refused", -signal.SIGKILL: "killed"}.get(status, "crashed")
        return Outcome(f"{number}: {self.points[number]}", ended, faults)

    def spread(self, most, offset=0.5):
        """Of a run of like points, only the first and the last."""
        runs = [[*run] for _, run in itertools.groupby(range(len(self.points)), self.points.__getitem__)]
        numbers = sorted({number for run in runs for number in (run[0], run[-1])})
        return sorted({numbers[int((step + offset) * len(numbers) / most)] for step in range(most)})

    def _next_start(self, acknowledged):
        found, faults = self._seen(), []
        if found != self.after and (acknowledged or found != self.before):
            faults.append(f"{'lost' if acknowledged else 'half done'}: {str(found)[:600]}")
        status, said = self._run()
        if status != 0 and not (
            self.scenario.removes and found == self.after and said.startswith("Error: No ")
        ):
            faults.append(f"the same command then said: {said[-900:]}")
        if (found := self._seen()) != self.after:
            faults.append(f"the same command then gave: {str(found)[:600]}")
        if left := [name for name, count in self._contents().items() if count > self._tidy.get(name, 0)]:
            faults.append(f"left behind: {left[:5]}")
        return faults

    def _struck(self, fault, number):
        points, counter = [], itertools.count()

        def reached(point):
            if threading.current_thread() is threading.main_thread():
                points.append(point)
                if next(counter) == number:
                    fault(self.home)

        _watch(self.home, reached)
        status, said = self._run()
        return {"status": status, "said": said, "points": points}

    def _run(self):
        said = io.StringIO()
        with redirect_stderr(said), redirect_stdout(io.StringIO()):
            try:
                _main([*map(str, self.scenario.command)])
            except SystemExit as end:
                print(*[end.code] * isinstance(end.code, str), file=said)
                return int(bool(end.code)), said.getvalue().strip()
            except Exception:
                return 70, traceback.format_exc()
        return 0, said.getvalue().strip()

    def _seen(self):
        with Clinic(self.home) as clinic:
            return json.loads(json.dumps(self.scenario.seen(clinic), default=str))

    def _reset(self):
        shutil.rmtree(self.home)
        shutil.copytree(self._saved, self.home)
        self._database.put_back()

    def _contents(self):
        """The home's files, and how many rows each table has. Logs of changes and locks may grow."""
        files = (each.relative_to(self.home).as_posix() for each in self.home.rglob("*") if each.is_file())
        found = Counter(
            _DIGEST.sub("*", name) for name in files if not name.endswith(("lock", "-wal", "-shm"))
        )
        for (name,) in self._database.tables():
            if not name.endswith("changes"):
                [(found[f"rows of {name}"],)] = self._database.rows(f"SELECT count(*) FROM {name}")
        return found


def forked(function):
    """The child's status, and what the function returned there."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            gc.disable()  # It would copy every page of the parent's.
            signal.alarm(_HANG_SECONDS)
            try:
                result = function()
            except Exception:
                result = [traceback.format_exc()[-1500:]]
            with os.fdopen(writing, "w") as pipe:
                json.dump(result, pipe)
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        text = pipe.read()
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), json.loads(text or "null")


def _main(arguments):
    if arguments[0] != WORKER:
        app(arguments)
    with patch("sys.argv", arguments), patch("os.nice"):
        runpy.run_path(sys.modules[WORKER].__file__, run_name="__main__")


def _is_explained(status, said):
    if "Traceback" in said:
        return False
    last = said.rpartition("\n")[2]
    return status == 0 or (status == 1 and last.startswith("Error: ") and any(map(last.__contains__, CAUSES)))


def _watch(home, reached):
    writing, show = Backend.writing, Bars.__call__

    @contextmanager
    def committing(backend):
        with writing(backend) as connection:
            yield connection
            reached("before a commit")
        reached("after a commit")

    def progress(bars, step, done, total):
        reached(step)
        show(bars, step, done, total)

    def audit(event, given):
        is_write = event == "open" and given[2] & (os.O_WRONLY | os.O_RDWR)
        if is_write or event in ("os.rename", "os.remove", "shutil.rmtree"):
            path = Path(str(given[0]))
            if path.is_relative_to(home) and not path.name.endswith("lock"):
                reached(f"{event} {path.relative_to(home)}")

    Backend.writing, Bars.__call__ = committing, progress
    sys.addaudithook(audit)
