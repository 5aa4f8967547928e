"""Parts of a page that cost more to render than to keep. They are kept by all that they depend on."""

import hashlib
from collections.abc import Callable, Hashable
from functools import lru_cache

from pydantic import BaseModel

_KEPT = 300


def remembered(*depends_on: Hashable, caller: Callable[[], str]) -> str:
    """For `{% call remembered(...) %}`. A result counts by its content, so nothing kept can go stale."""
    slot = _slot(*(_digest(each) if isinstance(each, BaseModel) else each for each in depends_on))
    if not slot:
        slot.append(caller())
    return slot[0]


@lru_cache(maxsize=_KEPT, typed=True)
def _slot(*key: Hashable) -> list[str]:
    return []


def _digest(result: BaseModel) -> bytes:
    return hashlib.sha256(result.model_dump_json().encode()).digest()
