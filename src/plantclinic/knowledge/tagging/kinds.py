"""Which of the graph's types a training file's label means."""

import re
from functools import cache
from typing import get_args

from plantclinic.results.graph import EntityType
from plantclinic.shipped import shipped_toml


def graph_type(label: str) -> EntityType | None:
    return _types().get(_key(label))


@cache
def _types() -> dict[str, EntityType]:
    listed = shipped_toml("entities/types.toml")
    return {_key(label): kind for kind in get_args(EntityType) for label in (kind, *listed.get(kind, ()))}


def _key(label: str) -> str:
    return re.sub(r"[\s_-]", "", label).casefold()
