"""The peak resident memory of `serve`, on Linux, with every model in use and four clients at once.

python benchmarks/server_memory.py HOME

HOME has the records and the fact sheets. The consultations and conversations are stored in it.
"""

import csv
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

DATA = Path(__file__).resolve().parents[2] / "shared/data"
ROUNDS, CLIENTS = 8, 4


def visit(client: httpx.Client, number: int) -> list[httpx.Response]:
    with (DATA / "cases/vegetables-dev.csv").open(encoding="utf-8", newline="") as file:
        symptoms = [*csv.DictReader(file)][number]["symptoms"]
    photo = sorted((DATA / "photos/dev/tomato/late blight").iterdir())[number]
    case = {"crop": "tomato", "symptoms": symptoms, "region": "FR"}
    replies = [
        client.post("/consultations/photos", data=case, files={"photos": photo.read_bytes()}),
        client.post("/cases/similar", json=case),
    ]
    for language in ("en", "zh"):
        lines = (DATA / f"questions/{language}-dev.jsonl").read_text(encoding="utf-8").splitlines()
        question = json.loads(lines[number])["question"]
        replies.append(client.get("/search", params={"q": question}))
        replies.append(client.post("/questions", json={"question": question}))
    return replies


def main(home: str) -> None:
    command = [sys.executable, "-u", "-c", "from plantclinic.cli import main; main()", "serve", "--port", "0"]
    settings = os.environ | {"PLANTCLINIC_HOME": home}
    with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(filter(None, (re.search(r"http://[\d.:]+\d", line) for line in server.stdout)))[0]
            with (
                httpx.Client(base_url=f"{address}/api/v1", timeout=None) as client,
                ThreadPoolExecutor(CLIENTS) as pool,
            ):
                visits = pool.map(lambda number: visit(client, number), range(ROUNDS))
                replies = [reply.raise_for_status() for each in visits for reply in each]
            status = Path(f"/proc/{server.pid}/status").read_text()
        finally:
            server.terminate()
    peak, last = (int(re.search(rf"{name}:\s+(\d+)", status)[1]) / 1024 for name in ("VmHWM", "VmRSS"))
    print(f"After {len(replies)} requests: {last:.0f} MB resident, and {peak:.0f} MB at the peak")


if __name__ == "__main__":
    main(*sys.argv[1:])
