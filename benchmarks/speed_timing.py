"""Times two sides in turns, each in a process of its own, so that both meet the same load on the machine."""

import os
import resource
import statistics
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from multiprocessing import get_context

_SETTLING_SECONDS = 0.2
"""Threads that spin after one side's turn would slow the other's."""
_side = None


@dataclass
class Timings:
    wall: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)
    answers: list = field(default_factory=list)
    peak_mb: float = 0

    def add(self, wall, cpu, answer, peak_kb):
        self.wall.append(wall)
        self.cpu.append(cpu)
        self.answers.append(answer)
        self.peak_mb = max(self.peak_mb, peak_kb / 1024)

    def split(self, at):
        parts = slice(at), slice(at, None)
        return [Timings(self.wall[each], self.cpu[each], self.answers[each], self.peak_mb) for each in parts]


def lots(items, size):
    return [items[start : start + size] for start in range(0, len(items), size)]


def in_turns(sides, warm_up, turns):
    """`sides` are classes with their arguments. A turn is a list of pieces of work."""
    with ExitStack() as stack:
        pools = [
            stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"), _load, each)) for each in sides
        ]
        for pool in pools:
            pool.submit(_timed, warm_up).result()
        results = [Timings() for _ in sides]
        for turn in turns:
            for pool, timings in zip(pools, results, strict=True):
                time.sleep(_SETTLING_SECONDS)
                for each in pool.submit(_timed, turn).result():
                    timings.add(*each)
        return results


def commands_in_turns(commands, rounds):
    """Each is run once before, so that its files are in the system's cache."""
    results = [Timings() for _ in commands]
    for round_ in range(1 + rounds):
        for command, timings in zip(commands, results, strict=True):
            measured = _run(command)
            if round_:
                timings.add(*measured)
    return results


def row(title, ours, theirs=None, accuracy=""):
    cells = [title, _seconds(ours.wall), "", "", _seconds(ours.cpu), f"{ours.peak_mb:,.0f}", accuracy]
    if theirs:
        ratios = (_ratio(theirs.wall, ours.wall), _ratio(theirs.cpu, ours.cpu))
        cells[2:6] = _seconds(theirs.wall), *ratios, f"{ours.peak_mb:,.0f} / {theirs.peak_mb:,.0f}"
    print(f"| {' | '.join(cells)} |", flush=True)


def _seconds(times):
    mean = statistics.mean(times)
    return f"{mean:.2f} s" if mean >= 1 else f"{1000 * mean:.3g} ms"


def _ratio(theirs, ours):
    return f"{sum(theirs) / sum(ours):.2f}"


def _load(kind, *arguments):
    global _side
    _side = kind(*arguments)


def _timed(work):
    results = []
    for piece in work:
        given = _side.prepare(piece)
        wall, cpu = time.perf_counter(), time.process_time()
        output = _side(given)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        results.append((wall, cpu, _side.answer(output), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss))
    return results


def _run(command):
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(errors.decode())
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, None, usage.ru_maxrss
