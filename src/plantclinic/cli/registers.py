from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from plantclinic.cli.layout import plain_table
from plantclinic.cli.session import (
    AsJson,
    Columns,
    Lang,
    Region,
    console,
    counted,
    open_clinic,
    print_json,
    print_warnings,
    printable,
    read_date,
)
from plantclinic.formulary.phrasing import numbered, option_title
from plantclinic.results.options import ListedUse
from plantclinic.results.registers import ImportReport, RegisterInfo, RowFault
from plantclinic.wording import Wording

_ROWS_OF_A_KIND = 3
app = typer.Typer(help="Import, update and look into pesticide registers.", no_args_is_help=True)


@app.command("import")
def import_(
    file: Annotated[Path, Argument(help="A table, a PDF, or the E-Phy zip, as published.", readable=False)],
    region: Region,
    source: Annotated[str | None, Option(metavar="NAME", help="The name to show for the source.")] = None,
    as_of: Annotated[str | None, Option(metavar="DATE", help="The export's date, as YYYY-MM-DD.")] = None,
    columns: Columns = None,
    as_json: AsJson = False,
) -> None:
    """Put an export in force, in place of its earlier edition."""
    with open_clinic(as_json) as clinic:
        day = read_date(as_of, "as-of")
        report = clinic.import_register(file, region=region, source=source, as_of=day, columns=columns)
    _print_report(report, as_json)


@app.command()
def update(region: Annotated[str, Argument(help="FR")], as_json: AsJson = False) -> None:
    """Download the current export, and import it."""
    with open_clinic(as_json) as clinic:
        report = clinic.update_register(region)
    _print_report(report, as_json)


@app.command()
def status(as_json: AsJson = False) -> None:
    """List the registers in force."""
    with open_clinic(as_json) as clinic:
        registers = clinic.registers()
    if as_json:
        print_json({"registers": registers})
    else:
        typer.echo("\n".join(map(_describe, registers)))


@app.command("list")
def list_(
    region: Region,
    crop: str | None = None,
    problem: str | None = None,
    lang: Lang = "en",
    as_json: AsJson = False,
) -> None:
    """List registered uses. This is not a prescription: no case is checked."""
    with open_clinic(as_json) as clinic:
        listing = clinic.uses(region, crop=crop, problem=problem, lang=lang.lower())
    if as_json:
        print_json(listing)
        return
    for register in listing.registers:
        typer.echo(_describe(register))
    if listing.uses:
        headings = ("product", "use", "dose", "PHI days", "last stage", "times", "limits")
        console().print(plain_table(headings, map(_row, listing.uses)))
    typer.echo(f"{len(listing.uses):,} use(s) listed. Use consult to check them against your case.")
    print_warnings(listing.warnings)


def _row(use: ListedUse) -> tuple[object, ...]:
    limits = [f"WITHHELD: {use.withheld.message}"] if use.withheld else [n.message for n in use.restrictions]
    limits += ["Provisional."] if use.authorisation == "provisional" else []
    limits += [f"Entry {use.entry}."] if use.entry else []
    return (
        option_title(use, Wording())
        if use.register.kind != "register"
        else numbered(use.product, use.registration),
        f"{use.crop}: {use.target}",
        use.dose.as_written if use.dose else None,
        use.phi_note or use.phi_days,
        use.last_stage,
        use.max_applications,
        " ".join(limits),
    )


def _describe(register: RegisterInfo) -> str:
    extent = "starter extract" if register.starter else "imported"
    uses = counted(register.uses, "use")
    return printable(f"{register.region}: {register.source}, dated {register.as_of}, {uses} ({extent})")


def _print_rows(rows: list[RowFault]) -> None:
    """A few of each kind, so that one common fault does not hide the rest."""
    seen = Counter[str]()
    for row in rows:
        seen[row.code] += 1
        if seen[row.code] <= _ROWS_OF_A_KIND:
            typer.echo(printable(f"  {row.place}, {row.outcome}: {row.message}"))
    if hidden := sum(max(count - _ROWS_OF_A_KIND, 0) for count in seen.values()):
        typer.echo(f"  And {hidden:,} more like these. With --json, the same command lists every row.")


def _print_report(report: ImportReport, as_json: bool) -> None:
    if as_json:
        print_json(report)
        return
    edition = printable(f"{report.source} for {report.region}, dated {report.as_of}")
    if report.changed:
        typer.echo(
            f"Imported {counted(report.imported, 'use')} ({report.provisional:,} provisional) from {edition}."
        )
        for reason, count in report.skipped_because.items():
            typer.echo(f"Skipped {count:,}: {reason.replace('_', ' ')}.")
        if report.drafts:
            typer.echo(
                f"{report.drafts:,} of them are drafts: see formulary drafts --region {report.region}."
            )
        _print_rows(report.rows)
    else:
        typer.echo(f"Nothing changed: {edition} is already in force, with {counted(report.imported, 'use')}.")
    print_warnings(report.warnings)
