from collections import Counter
from typing import Annotated, Any

import typer
from typer import Argument, Option

from plantclinic.cli import graph, graph_export, search
from plantclinic.cli.layout import plain_table
from plantclinic.cli.session import (
    AsJson,
    Kind,
    console,
    open_clinic,
    print_json,
    print_warnings,
    printable,
    read_date,
)
from plantclinic.errors import InputError
from plantclinic.results.documents import Document, DocumentImport, FullDocument, import_of

app = typer.Typer(help="Guides, labels and fact sheets that the clinic draws on.", no_args_is_help=True)
for commands in (search, graph, graph_export):
    app.add_typer(commands.app)
_SHOWN = 10


@app.command()
def add(
    places: Annotated[list[str], Argument(metavar="PATH_OR_URL...", help="Files, folders or web pages.")],
    region: Annotated[str | None, Option(metavar="XX", help="Where it applies, such as AU.")] = None,
    kind: Annotated[Kind | None, Option(case_sensitive=False, help="Default: reference.")] = None,
    title: Annotated[str | None, Option(help="In place of the one that is found.")] = None,
    date: Annotated[str | None, Option(metavar="DATE", help="When it was published.")] = None,
    url: Annotated[str | None, Option("--url", metavar="URL", help="Where a file is published.")] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="Such as gb18030.")] = None,
    crawl: Annotated[int | None, Option(metavar="N", help="Follow links on the site, to N pages.")] = None,
    as_json: AsJson = False,
) -> None:
    """Add PDF, HTML, DOCX, Markdown, text and tables of fact sheets, or bring them up to date."""
    addresses = [place for place in places if place.lower().startswith(("http://", "https://"))]
    paths = [place for place in places if place not in addresses]
    with open_clinic(as_json) as clinic:
        if crawl is not None and not addresses:
            raise InputError("--crawl needs a web address.")
        if len(places) > 1 and (title or url):
            raise InputError("A title or a URL is for one file.")
        options: dict[str, Any] = {"region": region, "kind": kind and kind.value, "title": title}
        options |= {"date": read_date(date, "date"), "url": url, "encoding": encoding}
        pages = 1 if crawl is None else crawl
        reports = [clinic.knowledge.collect(address, pages=pages, **options) for address in addresses]
        reports += [clinic.knowledge.add(paths, **options)] if paths else []
    report = import_of(
        [file for each in reports for file in each.files], [name for each in reports for name in each.ignored]
    )
    report = report.model_copy(update={"warnings": reports[-1].warnings})
    _print_faults(report)
    print_warnings(report.warnings)
    if report.failed < len(report.files):
        print_json(report) if as_json else _print_import(report)
        return
    if as_json:
        print_json({**dict(report), "error": report.files[0].error})
    raise typer.Exit(1)


@app.command("list")
def list_(
    title: Annotated[str | None, Argument(help="Any part of a title.")] = None,
    kind: Annotated[Kind | None, Option(case_sensitive=False)] = None,
    region: Annotated[str | None, Option(metavar="XX")] = None,
    every: Annotated[bool, Option("--all", help="Show each fact sheet of a large table.")] = False,
    starter: Annotated[bool, Option("--starter", help="Show the starter profiles instead.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show the documents."""
    with open_clinic(as_json) as clinic:
        chosen: dict[str, Any] = {"title": title, "kind": kind and kind.value, "region": region}
        documents = clinic.knowledge.documents(starter=starter, **chosen)
    if as_json:
        print_json({"documents": documents})
    elif documents:
        _print_documents(documents, every or starter or title is not None)
    else:
        typer.echo(
            "No document matches." if title or kind or region else "No documents. Use `knowledge add`."
        )


@app.command()
def read(
    document_id: Annotated[int, Argument(metavar="ID")],
    page: Annotated[int | None, Option(metavar="N", help="Print only this page.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print a document as it was read."""
    with open_clinic(as_json) as clinic:
        full = clinic.knowledge.read(document_id)
        if page is not None and as_json:
            raise InputError("--json gives the whole document, with its page_starts. Leave out --page.")
        if page is not None and page not in {number for _, number in full.page_starts}:
            raise InputError(f"Document {document_id} has no page {page} with text.")
    if as_json:
        print_json(full)
    else:
        typer.echo(printable(_with_pages(full, page)))


@app.command()
def remove(
    targets: Annotated[
        list[str], Argument(metavar="ID_OR_ORIGIN...", help="Ids, files, folders or addresses.")
    ],
    as_json: AsJson = False,
) -> None:
    """Remove documents from the clinic. Their files stay."""
    with open_clinic(as_json) as clinic:
        removed = clinic.knowledge.remove(*(int(each) if each.isdecimal() else each for each in targets))
    if as_json:
        print_json({"removed": removed})
    else:
        what = f'"{removed[0].title}"' if len(removed) == 1 else f"{len(removed):,} documents"
        typer.echo(printable(f"Removed {what}."))


def _print_faults(report: DocumentImport) -> None:
    for file in report.files:
        notes = [("Error", file.error)] if file.error else [("Warning", note) for note in file.warnings]
        for level, note in notes:
            place = "" if note.message.startswith("Cannot read") else f"{file.origin}: "
            typer.echo(" ".join(printable(f"{level}: {place}{note.message}").split()), err=True)


def _print_import(report: DocumentImport) -> None:
    counts = {"replaced": report.replaced, "unchanged": report.unchanged, "removed": report.removed}
    others = "".join(f", {count:,} {name}" for name, count in counts.items() if count)
    failed = f" Files that failed: {report.failed:,}." if report.failed else ""
    typer.echo(f"Documents: {report.added:,} added{others}.{failed}")
    if report.ignored:
        more = f" and {len(report.ignored) - 3:,} more" if len(report.ignored) > 3 else ""
        typer.echo(printable(f"Passed over: {', '.join(report.ignored[:3])}{more}."))


def _print_documents(documents: list[Document], every: bool) -> None:
    sizes = Counter(document.origin for document in documents)
    folded = {origin: size for origin, size in sizes.items() if size > _SHOWN and not every}
    rows = [
        (each.id, each.title, each.kind, each.region, each.date, each.pages, _short_origin(each))
        for each in documents
        if each.origin not in folded
    ]
    if rows:
        console().print(plain_table(("id", "title", "kind", "region", "date", "pages", "from"), rows))
    for origin, size in folded.items():
        typer.echo(printable(f"{size:,} fact sheets from {origin}"))
    if folded:
        typer.echo("To see fact sheets, give part of a title, or --all.")


def _short_origin(document: Document) -> str:
    if "://" in document.origin:
        return document.origin
    name = document.origin.replace("\\", "/").rpartition("/")[2]
    return f"{name}, row {document.row}" if document.row else name


def _with_pages(full: FullDocument, only: int | None) -> str:
    document = full.document
    facts = (document.kind, document.region, document.language, document.date, document.url)
    parts = [f"{document.title}\n{', '.join(str(fact) for fact in facts if fact)}\nFrom {document.origin}"]
    ends = [*(start for start, _ in full.page_starts[1:]), len(full.text)]
    for (start, number), end in zip(full.page_starts, ends, strict=False):
        if only in (None, number):
            how = ", by OCR" if number in document.recognised_pages else ""
            parts.append(f"--- page {number}{how} ---\n{full.text[start:end].strip()}")
    return "\n\n".join(parts if full.page_starts else [*parts, full.text])
