"""Twenty clients at once, while imports run: python benchmarks/web_load.py HOME DATA [--pause SECONDS]

It serves a copy of HOME on loopback, with accounts. DATA is the folder of real data. Each client is a plant
doctor who reads pages, and now and then sends a photo, searches or asks.
"""

import argparse
import os
import random
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

import httpx
import numpy as np

from plantclinic import Clinic
from plantclinic.web.access import users

CLIENTS = 20
CROPS = ("wheat", "tomato", "cucumber", "strawberry", "eggplant")
PROBLEMS = ("aphids", "powdery mildew", "late blight", "gray mold", "spider mites", "whiteflies")


@dataclass(frozen=True)
class Habits:
    pause: float
    share_with_a_model: float


@dataclass
class Tally:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)
    stored: list[str] = field(default_factory=list)

    def time(
        self, kind: str, client: httpx.Client, method: str, path: str, **options: object
    ) -> httpx.Response | None:
        start = time.perf_counter()
        try:
            response = client.request(method, path, **options).raise_for_status()
        except httpx.HTTPError as error:
            self.errors.append(f"{path}: {error}")
            return None
        self.seconds[kind].append(time.perf_counter() - start)
        return response


def pages(chance: random.Random, consultation: str) -> dict[str, str]:
    crop, problem = chance.choice(CROPS), chance.choice(PROBLEMS)
    return {
        "front page": "/",
        "consultation": f"/consultations/{consultation}",
        "prescription": f"/consultations/{consultation}/print",
        "chat": "/ask",
        "history": "/records",
        "records": f"/records/cases?crop={crop}",
        "dashboard": "/dashboard",
        "formulary": f"/formulary?region=FR&crop={crop}",
        "documents": "/documents",
        "document": f"/documents/{chance.randint(1, 1000)}",
        "entity": f"/knowledge/entity?name={problem}",
        "jobs": "/jobs",
    }


def use_a_model(client: httpx.Client, chance: random.Random, photos: list[Path], tally: Tally) -> None:
    about = f"{chance.choice(PROBLEMS)} on {chance.choice(CROPS)}"
    match chance.choice(("photo", "photo", "search", "question")):
        case "photo":
            files = {"photos": chance.choice(photos).read_bytes()}
            sent = tally.time(
                "model: photo",
                client,
                "POST",
                "/api/v1/consultations/photos",
                files=files,
                data={"region": "FR"},
            )
            tally.stored += [sent.json()["id"]] if sent else []
        case "search":
            tally.time("model: search", client, "GET", "/api/v1/search", params={"q": about})
        case _:
            tally.time(
                "model: question",
                client,
                "POST",
                "/api/v1/questions",
                json={"question": f"How do I control {about}?"},
            )


def visit(
    client: httpx.Client,
    first: str,
    seed: int,
    photos: list[Path],
    until: float,
    habits: Habits,
    tally: Tally,
) -> None:
    chance = random.Random(seed)
    while time.monotonic() < until:
        time.sleep(chance.uniform(0, 2 * habits.pause))
        if chance.random() < habits.share_with_a_model:
            use_a_model(client, chance, photos, tally)
        else:
            kind, path = chance.choice([*pages(chance, first).items()])
            tally.time(kind, client, "GET", path)


def keep_importing(admin: httpx.Client, data: Path, until: float) -> list[dict]:
    """One after another, so that one is always running."""
    register = ("/api/v1/registers", data / "registers/france-ephy-2025-09-23.zip")
    imports = [("/api/v1/cases/imports", data / f"cases/fruits-{part}.csv") for part in ("reference", "dev")]
    finished = []
    for number, (path, file) in enumerate(cycle([imports[0], register, imports[1], register])):
        # Under another name, the register is stored anew.
        fields = {"region": "FR", "source": f"load {number}"} if file.suffix == ".zip" else {}
        job = (
            admin.post(path, data=fields, files={"file": (file.name, file.read_bytes())})
            .raise_for_status()
            .json()
        )
        while job["state"] in ("queued", "running"):
            time.sleep(0.3)
            job = admin.get(f"/api/v1/jobs/{job['id']}").raise_for_status().json()
        finished.append(job)
        if time.monotonic() > until:
            break
    return finished


@contextmanager
def server(home: Path, workers: int) -> Iterator[tuple[str, int]]:
    command = [Path(sys.executable).with_name("plantclinic"), "serve", "--port=0", f"--workers={workers}"]
    environment = os.environ | {"PLANTCLINIC_HOME": str(home)}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            address = next(line.split()[1] for line in process.stdout if line.startswith("Open "))
            for _ in range(workers):
                next(line for line in process.stdout if "The models are loaded" in line)
            with ThreadPoolExecutor(1) as log:
                log.submit(shutil.copyfileobj, process.stdout, sys.stderr)
                try:
                    yield address, process.pid
                finally:
                    process.terminate()
        finally:
            process.terminate()


def signed_in(address: str, name: str, password: str) -> httpx.Client:
    token = httpx.post(
        f"{address}/api/v1/sign-in", json={"name": name, "password": password}, timeout=60
    ).raise_for_status()
    return httpx.Client(
        base_url=address, headers={"Authorization": f"Bearer {token.json()['token']}"}, timeout=120
    )


def ids_at(client: httpx.Client, path: str) -> set[str]:
    found, cursor = set(), {}
    while True:
        page = client.get(path, params={"limit": 100, **cursor}).raise_for_status().json()
        found |= {each["id"] for each in page["items"]}
        if page["next"] is None:
            return found
        cursor = {"cursor": page["next"]}


def report(tally: Tally, seconds: float) -> None:
    plain = [each for kind, times in tally.seconds.items() if not kind.startswith("model") for each in times]
    rate = sum(map(len, tally.seconds.values())) / seconds
    print(f"{rate:.0f} requests a second; {len(tally.errors)} errors {tally.errors[:3]}")
    for kind, times in [("all pages with no model", plain), *sorted(tally.seconds.items())]:
        median, high = np.percentile(times, [50, 95]) * 1000
        print(f"  {kind:24} {len(times):5}  median {median:6.0f} ms  p95 {high:6.0f} ms")


def run(home: Path, data: Path, seconds: float, habits: Habits, workers: int) -> None:
    password, names = secrets.token_hex(12), [f"load-{number}" for number in range(CLIENTS + 1)]
    with Clinic(home) as clinic:
        for name in names:
            users.add(clinic._parts.database, name, "admin" if name == names[0] else "doctor", password)
    photos, tally = sorted(data.glob("photos/dev/*/*/*.jpg")), Tally()
    with server(home, workers) as (address, process), ThreadPoolExecutor(CLIENTS + 1) as pool:
        admin, *clients = (signed_in(address, name, password) for name in names)
        case = {"crop": "wheat", "problem": "stripe rust", "region": "FR", "stage": 39, "area": "2 ha"}
        firsts = [
            each.post("/api/v1/consultations", json=case).raise_for_status().json()["id"] for each in clients
        ]
        records, until = ids_at(admin, "/api/v1/cases"), time.monotonic() + seconds
        importing = pool.submit(keep_importing, admin, data, until)
        visits = [
            pool.submit(visit, client, firsts[seed], seed, photos, until, habits, tally)
            for seed, client in enumerate(clients)
        ]
        for each in visits:
            each.result()
        report(tally, seconds)
        jobs = importing.result()
        lost = {*firsts, *tally.stored} - ids_at(admin, "/api/v1/consultations")
        imported = sum(
            job["result"]["imported"] for job in jobs if job["kind"] == "records_import" and job["result"]
        )
        print(f"Jobs: {[(job['kind'], job['state']) for job in jobs]}")
        print(f"Consultations: {len(firsts) + len(tally.stored)} acknowledged, {len(lost)} lost")
        listed = ids_at(admin, "/api/v1/cases") - records
        print(f"Records: {imported} reported imported, {len(listed)} more listed")
        if workers == 1 and (status := Path(f"/proc/{process}/status")).exists():
            print(
                "Server's peak memory:", status.read_text().partition("VmHWM:")[2].partition("\n")[0].strip()
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--pause", type=float, default=1, help="a client's mean wait between requests")
    parser.add_argument("--models", type=float, default=0.1, help="the share of requests that need one")
    parser.add_argument("--workers", type=int, default=1)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        run(
            shutil.copytree(given.home, Path(folder, "home")),
            given.data,
            given.seconds,
            Habits(given.pause, given.models),
            given.workers,
        )
