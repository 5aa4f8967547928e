"""How often one caller may ask. Each process counts for itself, so that no read costs a write."""

from collections import OrderedDict
from math import ceil
from time import monotonic

from plantclinic.web.refusals import TooManyError

FOR_AN_ACCOUNT = 20_000
_MAX_CALLERS = 50_000


class Rates:
    """A token bucket for each caller, which holds a minute's requests."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def count(self, caller: str) -> None:
        now, per_second = monotonic(), self._per_minute / 60
        left, then = self._buckets.pop(caller, (self._per_minute, now))
        left = min(self._per_minute, left + (now - then) * per_second)
        self._buckets[caller] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > _MAX_CALLERS:
            self._buckets.popitem(last=False)
        if left < 1:
            message = f"The limit is {self._per_minute} requests a minute."
            raise TooManyError(message, retry_after=ceil((1 - left) / per_second))
