from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from plantclinic.cli.case_flags import Setting
from plantclinic.cli.layout import grid, plain_table
from plantclinic.cli.session import (
    AsJson,
    Columns,
    DateOrder,
    Encoding,
    Lang,
    console,
    counted,
    open_clinic,
    print_json,
    print_outcome,
    print_warnings,
    printable,
    read_date,
    report_error,
)
from plantclinic.errors import InputError
from plantclinic.results.case import DEFAULT_LIMIT
from plantclinic.results.records import Findings, Record, RecordImport
from plantclinic.results.similar import SimilarCases

if TYPE_CHECKING:
    from plantclinic.clinic.facade import Clinic

app = typer.Typer(
    help="The clinic's own records, and the past cases that a new one resembles.", no_args_is_help=True
)
Text = Annotated[str | None, Option()]
_SKIPPED_SHOWN = 10


class Outcome(StrEnum):
    worked = "worked"
    partly = "partly"
    failed = "failed"


@app.command("import")
def import_(
    file: Annotated[Path, Argument(help="CSV, TSV, XLSX, XLS or JSON Lines.", readable=False)],
    columns: Columns = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    skipped: Annotated[bool, Option("--skipped", help="List every skipped row.")] = False,
    as_json: AsJson = False,
) -> None:
    """Add the records of a table."""
    with open_clinic(as_json) as clinic:
        table: dict[str, Any] = {"columns": columns, "date_order": date_order, "encoding": encoding}
        report = clinic.cases.import_file(file, **table)
    if as_json:
        print_json(report)
    else:
        _print_import(report, skipped)


@app.command()
def similar(
    crop: Text = None,
    symptoms: Text = None,
    notes: Text = None,
    severity: Text = None,
    stage: Text = None,
    affected_part: Text = None,
    affected_area: Text = None,
    date: Annotated[str | None, Option(metavar="DATE")] = None,
    month: Annotated[int | None, Option(metavar="1-12")] = None,
    region: Annotated[str | None, Option(help="As the records name it.")] = None,
    district: Text = None,
    field_distribution: Text = None,
    setting: Setting = None,
    problem: Annotated[str | None, Option(help="The problem, if you know it.")] = None,
    register: Annotated[
        str | None,
        Option(metavar="XX", help="Whose register and bans to check. Default: --region, if a code."),
    ] = None,
    table: Annotated[
        Path | None, Option("--from", metavar="TABLE", help="Take each row as a case.", readable=False)
    ] = None,
    columns: Columns = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    limit: Annotated[int, Option(metavar="N")] = DEFAULT_LIMIT,
    lang: Lang = "en",
    details: Annotated[bool, Option("--details", help="Show more cases, and quote their advice.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show what was prescribed and diagnosed in similar past cases."""
    with open_clinic(as_json) as clinic:
        findings = {
            "crop": crop,
            "symptoms": symptoms,
            "notes": notes,
            "severity": severity,
            "stage": stage,
            "affected_part": affected_part,
            "affected_area": affected_area,
            "date": read_date(date, "date"),
            "month": month,
            "region": region,
            "district": district,
            "field_distribution": field_distribution,
            "setting": setting and setting.value,
        }
        asked: dict[str, Any] = {name: value for name, value in findings.items() if value is not None}
        asked |= {"problem": problem, "register": register, "limit": limit, "lang": lang.lower()}
        if table:
            reading: dict[str, Any] = {"columns": columns, "date_order": date_order, "encoding": encoding}
            queries = clinic.cases.queries(table, **reading)
            print_warnings(queries.warnings)
            _similar_each(clinic, queries, asked, details, as_json)
        else:
            _print_similar(clinic.cases.similar(**asked), asked["lang"], details, as_json)


@app.command()
def confirm(
    consultation_id: Annotated[str, Argument(metavar="ID")],
    problem: Annotated[str | None, Option(help="The right diagnosis, if the consultation's was not.")] = None,
    crop: Annotated[str | None, Option(help="The right crop.")] = None,
    option: Annotated[
        str | None, Option(metavar="N", help="The option chosen: its number or product.")
    ] = None,
    prescription: Annotated[str | None, Option(help="What was used, if not one of the options.")] = None,
    outcome: Annotated[Outcome | None, Option(case_sensitive=False, help="How it worked.")] = None,
    as_json: AsJson = False,
) -> None:
    """Confirm or correct a consultation, which makes it a record. Run it again to add the outcome."""
    with open_clinic(as_json) as clinic:
        said: dict[str, Any] = {
            "option": option,
            "prescription": prescription,
            "outcome": outcome and outcome.value,
        }
        _print_record(clinic.cases.confirm(consultation_id, crop=crop, problem=problem, **said), as_json)


@app.command()
def withdraw(consultation_id: Annotated[str, Argument(metavar="ID")], as_json: AsJson = False) -> None:
    """Take a confirmed consultation out of the records."""
    with open_clinic(as_json) as clinic:
        clinic.cases.withdraw(consultation_id)
    print_outcome({"withdrawn": consultation_id}, f"{consultation_id} is no longer a record.", as_json)


@app.command()
def show(record_id: Annotated[str, Argument(metavar="ID")], as_json: AsJson = False) -> None:
    """Print one record."""
    with open_clinic(as_json) as clinic:
        _print_record(clinic.cases.record(record_id), as_json)


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the imported files."""
    with open_clinic(as_json) as clinic:
        sources = clinic.cases.sources()
    if as_json:
        print_json({"sources": sources})
    else:
        rows = [(each.id, each.name, each.day, each.records) for each in sources]
        console().print(plain_table(("id", "file", "imported", "records"), rows))


@app.command()
def remove(source_id: Annotated[int, Argument(metavar="ID")], as_json: AsJson = False) -> None:
    """Delete the records that one import added."""
    with open_clinic(as_json) as clinic:
        source = clinic.cases.remove(source_id)
    print_outcome(
        {"removed": source}, f"Removed {counted(source.records, 'record')} of {source.name}.", as_json
    )


@app.command()
def export(
    file: Annotated[Path, Argument(help="Ending in .csv, .tsv, .xlsx or .jsonl.", readable=False)],
    private: Annotated[bool, Option(help="With farmers' names and contacts, and all other columns.")] = True,
    as_json: AsJson = False,
) -> None:
    """Write every record to a table."""
    with open_clinic(as_json) as clinic:
        count = clinic.cases.export(file, private=private)
    print_outcome({"exported": count}, f"Wrote {counted(count, 'record')} to {file}.", as_json)


def _print_import(report: RecordImport, every_skipped: bool) -> None:
    reasons = ", ".join(
        f"{count:,} {code.replace('_', ' ')}" for code, count in report.skipped_because.items()
    )
    typer.echo(f"Imported {counted(report.imported, 'record')}. Skipped: {reasons or 'none'}.")
    console().print(plain_table(("column", "read as"), report.columns.items()))
    shown = report.skipped_rows if every_skipped else report.skipped_rows[:_SKIPPED_SHOWN]
    for row in shown:
        typer.echo(printable(f"row {row.row}: {row.reason}"))
    if len(shown) < report.skipped:
        typer.echo(f"... and {report.skipped - len(shown):,} more. --skipped and --json list them all.")
    print_warnings(report.warnings)


def _similar_each(
    clinic: "Clinic",
    rows: Iterable[Findings | InputError],
    asked: dict[str, Any],
    details: bool,
    as_json: bool,
) -> None:
    """Options fill in what a row leaves out. A bad row gives its own line, and the rest go on."""
    outcomes = set()
    for row in rows:
        try:
            if isinstance(row, InputError):
                raise row
            found = clinic.cases.similar(**asked | row.model_dump(exclude_none=True))
        except InputError as error:
            outcomes.add(False)
            report_error(error, as_json)
            continue
        outcomes.add(True)
        if not as_json:
            console().rule(printable(" · ".join(filter(None, (row.crop, row.symptoms or row.notes)))))
        _print_similar(found, asked["lang"], details, as_json)
    if outcomes == {False}:
        raise typer.Exit(1)


def _print_similar(found: SimilarCases, lang: Any, details: bool, as_json: bool) -> None:
    from plantclinic.cli.case_sheet import SimilarSheet

    if as_json:
        print_json(found)
    else:
        console().print(SimilarSheet(found, lang, details))


def _print_record(record: Record, as_json: bool) -> None:
    from plantclinic.cli.case_sheet import record_rows

    if as_json:
        print_json(record)
    else:
        console().print(grid(record_rows(record)))
