"""Long lists, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

from fastapi import Depends, Query

from plantclinic.results.base import Result

Item = TypeVar("Item")
DEFAULT_LIMIT = 20
MAX_LIMIT = 100


class Page(Result, Generic[Item]):
    items: list[Item]
    next: str | None
    """The `cursor` of the next page, or null on the last."""


@dataclass(frozen=True)
class Window:
    limit: int
    cursor: int | None

    def of(self, items: Sequence[Item]) -> Page[Item]:
        """Here the cursor is a place in the list."""
        start = self.cursor or 0
        end = start + self.limit
        return Page(items=list(items[start:end]), next=str(end) if end < len(items) else None)

    def keyed(self, rows: Sequence[tuple[int, Item]]) -> Page[Item]:
        """Of up to `limit + 1` rows from past the cursor, each after its key. New rows shift no page."""
        shown = rows[: self.limit]
        return Page(items=[item for _, item in shown], next=str(shown[-1][0]) if rows[self.limit :] else None)


async def _window(
    limit: Annotated[int, Query(ge=1, le=MAX_LIMIT)] = DEFAULT_LIMIT,
    cursor: Annotated[
        str | None, Query(pattern=r"^[0-9]{1,15}$", description="The `next` of the page before.")
    ] = None,
) -> Window:
    return Window(limit, int(cursor) if cursor else None)


Paged = Annotated[Window, Depends(_window)]
