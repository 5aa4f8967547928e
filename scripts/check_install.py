"""Uses plantclinic from a wheel, and from the last commit by its git URL, outside the checkout."""

import json
import os
import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import httpx
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
CASE = ["--crop", "wheat", "--region", "FR", "--stage", "39", "--accept-old-register"]


def check_pages(folder: Path, programs: Path, environment: dict[str, str]) -> None:
    command = [programs / "plantclinic", "serve", "--port=0", "--no-warm-up"]
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            with httpx.Client(base_url=server.stdout.readline().split()[1], timeout=120) as client:
                style = re.search(r'"stylesheet" href="(.+?)"', client.get("/?lang=zh").text)[1]
                for path in (style, "/example", "/service-worker.js", "/openapi.json"):
                    client.get(path).raise_for_status()
        finally:
            server.terminate()


def check(folder: Path, programs: Path) -> None:
    environment = os.environ | {"PLANTCLINIC_HOME": tempfile.mkdtemp(dir=folder)}

    def run(*arguments: str) -> dict:
        command = [programs / "plantclinic", *arguments, "--json"]
        return json.loads(subprocess.check_output(command, cwd=folder, env=environment))

    def consult(*arguments: str) -> dict:
        return run("consult", *arguments, *CASE)

    Image.effect_noise((448, 448), 64).save(folder / "noise.jpg")
    statuses = consult("--problem", "stripe rust")["status"], consult("noise.jpg")["status"]
    if statuses != ("prescribed", "uncertain"):
        sys.exit(f"The installed package answered {statuses}.")
    asked = [run("ask", each)["status"] for each in ("How do I control aphids?", "Set an alarm for six")]
    if asked != ["answered", "refused"]:
        sys.exit(f"The installed package's answers were {asked}.")
    (folder / "labelled.bio").write_text("Rust B-DIS\nharms O\nwheat B-CRO\n")
    run("entities", "train", "labelled.bio")
    if (found := [entity["type"] for entity in run("entities", "tag", "Rust harms wheat")["entities"]]) != [
        "DIS",
        "CRO",
    ]:
        sys.exit(f"The installed package tagged {found}.")
    check_pages(folder, programs, environment)
    installed = subprocess.check_output([programs / "pip", "list", "--format=json"])
    if "torch" in {package["name"] for package in json.loads(installed)}:
        sys.exit("The default install brings PyTorch.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        venv.create(folder / "venv", with_pip=True)
        programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        pip = [programs / "pip", "--quiet"]
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
        subprocess.run([*pip, "install", "--no-compile", *folder.glob("*.whl")], check=True)
        check(folder, programs)
        subprocess.run(
            [*pip, "install", "--no-deps", "--force-reinstall", f"git+{ROOT.as_uri()}"], check=True
        )
        check(folder, programs)
    print("A wheel and a git install both consult, answer, train a tagger and serve pages.")
