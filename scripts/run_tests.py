"""Sets up .venv with the development tools, and runs the tests. Arguments go to pytest.

With --train first, it runs only the tests that need the train extra. That goes into .venv/train, which
borrows the packages of .venv, so the other tests always run as most users do: without PyTorch.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TESTED_TORCH = "torch==2.13.0"
TESTED_AXE = "axe-core@4.14.1"


def python_in(folder: Path) -> Path:
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(folder, with_pip=True)
    return python


def install(python: Path, *requirements: str) -> None:
    subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], cwd=ROOT, check=True)


def install_axe(folder: Path) -> None:
    """For the browser tests, which are skipped without it. The product needs no Node."""
    if (npm := shutil.which("npm")) and not (folder / "node_modules" / "axe-core").exists():
        subprocess.run([npm, "install", "--silent", "--no-save", "--prefix", folder, TESTED_AXE], check=True)


def packages_of(python: Path) -> Path:
    code = "import sysconfig; print(sysconfig.get_path('purelib'))"
    return Path(subprocess.check_output([python, "-c", code], text=True).strip())


def with_train_extra(base: Path) -> Path:
    python = python_in(ROOT / ".venv" / "train")
    (packages_of(python) / "base.pth").write_text(f"{packages_of(base)}\n")
    install(python, "--no-compile", TESTED_TORCH, "--editable", ".[train]")
    return python


if __name__ == "__main__":
    python, arguments = python_in(ROOT / ".venv"), sys.argv[1:]
    install(python, "--editable", ".[dev]")
    install_axe(ROOT / ".venv")
    if arguments[:1] == ["--train"]:
        python, arguments = with_train_extra(python), ["-m", "train", *arguments[1:]]
    sys.exit(subprocess.call([python, "-m", "pytest", "--numprocesses=2", *arguments], cwd=ROOT))
