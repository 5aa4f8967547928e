from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from plantclinic.cli.layout import plain_table
from plantclinic.cli.session import (
    AsJson,
    DateOrder,
    Encoding,
    Region,
    console,
    counted,
    open_clinic,
    print_json,
    print_warnings,
    printable,
    read_date,
)
from plantclinic.errors import InputError
from plantclinic.results.bans import BanList, Block
from plantclinic.results.registers import Ban
from plantclinic.wording import Wording

app = typer.Typer(help="Pesticides that must never be prescribed.", no_args_is_help=True)
BlockName = Annotated[str, Argument(help="An active, a product or a registration number.")]


@app.command()
def add(
    active: str,
    region: Region,
    source: Annotated[str, Option(help="Who bans it: a decree, or your own clinic.")],
    since: Annotated[str | None, Option(metavar="DATE", help="When the ban begins.")] = None,
    as_json: AsJson = False,
) -> None:
    """Ban one active in a region, and print the region's bans."""
    with open_clinic(as_json) as clinic:
        clinic.add_ban(active, region=region, source=source, since=read_date(since, "since"))
        _print_bans(clinic.bans(region), as_json)


@app.command()
def remove(active: str, region: Region, as_json: AsJson = False) -> None:
    """Lift a ban that was added, and print the region's bans."""
    with open_clinic(as_json) as clinic:
        clinic.remove_ban(active, region=region)
        _print_bans(clinic.bans(region), as_json)


@app.command("import")
def import_(
    file: Annotated[Path, Argument(help="A table, or one name a line.", readable=False)],
    region: Region,
    source: Annotated[str, Option(metavar="NAME", help="Whose list it is. It replaces that source's last.")],
    as_of: Annotated[str | None, Option(metavar="DATE", help="The day up to which it is complete.")] = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Put a list of bans in force."""
    with open_clinic(as_json) as clinic:
        day = read_date(as_of, "as of")
        if day is None:
            raise InputError("Give the list's date with --as-of.")
        report = clinic.import_bans(
            file, region=region, source=source, as_of=day, date_order=date_order, encoding=encoding
        )
    if as_json:
        print_json(report)
        return
    print_warnings(report.warnings)
    state = "Imported" if report.changed else "Already in force:"
    counts = f"{counted(len(report.unknown), 'unknown name')} kept, {counted(report.skipped, 'row')} skipped"
    typer.echo(
        printable(
            f"{state} {counted(report.imported, 'ban')} for {report.region} from {report.source} ({counts})."
        )
    )


@app.command()
def remove_list(source: str, region: Region, as_json: AsJson = False) -> None:
    """Remove an imported list, and print the region's bans."""
    with open_clinic(as_json) as clinic:
        clinic.remove_ban_list(source, region=region)
        _print_bans(clinic.bans(region), as_json)


@app.command()
def block(
    name: BlockName,
    reason: Annotated[str | None, Option(help="Shown wherever the block takes effect.")] = None,
    as_json: AsJson = False,
) -> None:
    """Stop a pesticide in every region, at once."""
    with open_clinic(as_json) as clinic:
        done = clinic.block(name, reason=reason)
    if as_json:
        print_json(done)
    else:
        print_warnings(done.warnings)
        typer.echo(printable(f"Blocked {done.name}. Uses that this stops in the registers: {done.uses}."))


@app.command()
def unblock(name: BlockName, as_json: AsJson = False) -> None:
    """Lift a block, and print the block list."""
    with open_clinic(as_json) as clinic:
        clinic.unblock(name)
        blocks = clinic.blocks()
    if as_json:
        print_json({"blocks": blocks})
    else:
        _print_blocks(blocks)


@app.command("list")
def list_(
    region: Annotated[
        str | None, Option(metavar="XX", help="Default: only an overview of all lists.")
    ] = None,
    details: Annotated[
        bool, Option("--details", help="Also the conventions' listings, and sources.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Print a region's bans, the lists in force and the clinic's blocks."""
    with open_clinic(as_json) as clinic:
        lists, blocks = clinic.ban_lists(region), clinic.blocks()
        bans = [] if region is None else clinic.bans(region)
    if as_json:
        print_json({"bans": bans, "lists": lists, "blocks": blocks})
        return
    if region is not None:
        _print_bans(bans, as_json)
    for each in lists:
        _print_list(each, details)
    typer.echo()
    _print_blocks(blocks)


def _print_list(ban_list: BanList, details: bool) -> None:
    dated = f", as of {ban_list.as_of}" if ban_list.as_of else ""
    where = ban_list.region or "Warns everywhere"
    size = counted(len(ban_list.bans), "entry", "entries")
    title = f"\n{where}: {ban_list.source} ({ban_list.origin}{dated}; {size})"
    lines = [title, *([ban_list.lacks.message] if ban_list.lacks else ())]
    if details:
        lines += [f"- {'Official' if c.official else 'Copy'}: {c.title}, {c.url}" for c in ban_list.copies]
    console().print(printable("\n".join(lines)))
    if details and ban_list.region is None:
        console().print(plain_table(_HEADINGS, map(_row, ban_list.bans)))


_HEADINGS = ("active", "effect", "source", "since")


def _row(ban: Ban) -> tuple[object, ...]:
    from plantclinic.formulary.bans.notes import cited, remark, scope

    effect = " ".join(filter(None, ("banned" if ban.effect == "reject" else "warns", scope(ban, Wording()))))
    return ban.active, ". ".join(filter(None, (effect, remark(ban, Wording())))), cited(ban), ban.since


def _print_bans(bans: list[Ban], as_json: bool) -> None:
    if as_json:
        print_json({"bans": bans})
        return
    if bans:
        console().print(plain_table(_HEADINGS, map(_row, bans)))
    if not any(ban.effect == "reject" for ban in bans):
        typer.echo("This region has no list, so bans are unchecked.")


def _print_blocks(blocks: list[Block]) -> None:
    if blocks:
        console().print(
            plain_table(("blocked", "since", "reason"), [(b.name, b.day, b.reason) for b in blocks])
        )
    else:
        typer.echo("The clinic blocks nothing.")
