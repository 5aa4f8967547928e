"""The time of sessions and throttles, in seconds since 1970."""

import time
from datetime import UTC, date, datetime

MINUTE, HOUR, DAY = 60, 3600, 86400


def now() -> int:
    return int(time.time())


def day_of(seconds: int) -> date:
    return datetime.fromtimestamp(seconds, UTC).astimezone().date()
