from datetime import date
from typing import Any, Literal

from plantclinic.results.base import Note, Result

JobState = Literal["queued", "running", "done", "failed"]


class Job(Result):
    id: str
    owner: str
    kind: str
    day: date
    files: list[str]
    state: JobState
    attempts: int
    """Over 1 where it was cut short. Its result then counts the earlier work as already there."""
    step: str | None
    done: int
    total: int
    """Both are of the step, not of the job."""
    result: dict[str, Any] | None
    """The report that the same import gives on the command line."""
    error: Note | None

    @property
    def is_over(self) -> bool:
        return self.state in ("done", "failed")
