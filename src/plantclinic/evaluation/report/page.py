"""The report: one page that holds its own style and plots, runs no script and asks for nothing."""

from importlib.resources import files
from pathlib import Path

from plantclinic.drafts import save_text
from plantclinic.errors import InputError
from plantclinic.evaluation.report import plots, tables
from plantclinic.evaluation.report.facts import INTERVALS, facts
from plantclinic.evaluation.report.figures import percent
from plantclinic.evaluation.report.measures import FATES
from plantclinic.results.photo_scores import PhotoEvaluation


def check_writable(path: Path) -> None:
    """Before the run, which may take hours."""
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise InputError(f"Cannot write {path}: a report is a file whose name ends in .html.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no such folder.")


def write_report(result: PhotoEvaluation, path: Path) -> list[Path]:
    save_text(path, page(result), InputError)
    return [path]


def page(result: PhotoEvaluation) -> str:
    from jinja2 import Environment, FunctionLoader, StrictUndefined

    folder = files("plantclinic").joinpath("data/report")
    environment = Environment(
        loader=FunctionLoader(lambda name: folder.joinpath(name).read_text(encoding="utf-8")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("page.html").render(
        result=result,
        facts=facts(result.setup),
        intervals=INTERVALS,
        tables=tables,
        fates=FATES,
        plots=plots,
        percent=percent,
    )
