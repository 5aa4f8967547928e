"""The latest few results of slow work, under keys that say what they depend on."""

import threading
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar

Found = TypeVar("Found")


class Memory:
    """Threads that want the same result wait for the first of them, and no other does."""

    def __init__(self, size: int) -> None:
        self._slot: Callable[[Hashable], tuple[threading.Lock, list[Any]]]
        self._slot = lru_cache(size)(lambda _: (threading.Lock(), []))

    def of(self, key: Hashable, find: Callable[[], Found]) -> Found:
        lock, held = self._slot(key)
        with lock:
            if not held:
                held.append(find())
        found: Found = held[0]
        return found
