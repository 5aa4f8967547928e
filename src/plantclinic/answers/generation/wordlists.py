"""The lists in data/answers/generation.toml and thesaurus.toml."""

from functools import cache
from importlib.resources import files

import rtoml

from plantclinic.vocabulary import fold


def groups(table: str, name: str | None = None) -> list[list[str]]:
    """Folded, one for each line. Without a name, those of the whole table."""
    lists = [_data()[table][name]] if name else _data()[table].values()
    return [
        [fold(entry) for entry in line.split(",")] for each in lists for line in each.strip().splitlines()
    ]


def entries(table: str, name: str) -> list[str]:
    return [entry for group in groups(table, name) for entry in group]


@cache
def _data() -> dict[str, dict[str, str]]:
    folder = files("plantclinic").joinpath("data/answers")
    texts = (folder.joinpath(f"{name}.toml").read_text("utf-8") for name in ("generation", "thesaurus"))
    return {name: table for text in texts for name, table in rtoml.loads(text).items()}
