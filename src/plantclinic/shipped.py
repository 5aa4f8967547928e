"""The tables in the package's data folder."""

from importlib.resources import files
from typing import Any

import rtoml


def shipped_toml(path: str) -> dict[str, Any]:
    """Commands parse up to a megabyte as they start, which rtoml does eight times as fast as tomllib."""
    return rtoml.loads(files("plantclinic").joinpath(f"data/{path}").read_text("utf-8"))
