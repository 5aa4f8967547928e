"""What a command imports decides how soon it starts."""

import subprocess
import sys

RUN = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from plantclinic.cli import main
main()
"""
MODELS = {"torch", "transformers", "sentence_transformers", "dspy", "huggingface_hub", "onnx", "sklearn"}
SERVERS = {"fastapi", "uvicorn", "httpx", "pymilvus", "psycopg"}


def imported_by(*arguments):
    done = subprocess.run([sys.executable, "-c", RUN, *arguments], capture_output=True, text=True, check=True)
    return set(done.stderr.split())


def test_help_imports_nothing_heavy():
    modules = imported_by("--help")
    heavy = {"numpy", "scipy", "PIL", "onnxruntime", "tokenizers", "sqlalchemy", "alembic", "jinja2", "lxml"}
    assert "typer" in modules
    assert not modules & {*heavy, *MODELS, *SERVERS, "plantclinic.clinic", "plantclinic.vocabulary"}


def test_a_named_problem_loads_no_model(clinic):
    modules = imported_by("consult", "--problem", "wheat leaf rust", "--region", "FR")
    assert "plantclinic.formulary.critic.review" in modules
    assert not modules & {*MODELS, *SERVERS, "onnxruntime", "tokenizers", "alembic", "scipy"}
    assert not modules & {"plantclinic.formulary.written.reading", "plantclinic.consultation.remarks"}
