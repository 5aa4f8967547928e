"""Tables for a terminal, whose cells are never read as markup."""

from collections.abc import Iterable, Sequence

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from plantclinic.cli.session import printable
from plantclinic.results.base import Note
from plantclinic.results.similar import ActiveCheck
from plantclinic.wording import Wording

Row = tuple[str, str]


def plain_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(Text("-" if cell is None else printable(str(cell))) for cell in row))
    return table


def bullets(notes: Sequence[Note]) -> list[Row]:
    return [("-", note.message) for note in notes]


def grid(rows: Sequence[Row]) -> RenderableType:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", max_width=28, overflow="fold")
    table.add_column(overflow="fold")
    previous = None
    for label, value in rows:
        table.add_row(Text(printable("" if label == previous != "-" else label)), Text(printable(value)))
        previous = label
    return Padding(table, (0, 0, 0, 2), expand=False)


def standing_word(check: ActiveCheck) -> str:
    word = "BANNED" if check.status == "banned" else check.status.replace("_", " ")
    return with_listing(word, check, Wording())


def with_listing(standing: str, check: ActiveCheck, wording: Wording) -> str:
    is_listed = check.status != "banned" and any(note.code == "convention_listed" for note in check.cautions)
    return wording.text("show_treaty_listed", standing=standing) if is_listed else standing


def by_standing(checks: Iterable[ActiveCheck]) -> dict[str, list[str]]:
    actives: dict[str, list[str]] = {}
    for check in checks:
        actives.setdefault(standing_word(check), []).append(check.active)
    return actives
