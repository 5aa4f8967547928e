"""Similar cases, laid out for a terminal. A past dose is shown only on request, and then as a quotation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.text import Text

from plantclinic.cli.layout import Row, bullets, grid, with_listing
from plantclinic.cli.session import printable
from plantclinic.results.base import Language
from plantclinic.results.records import Record
from plantclinic.results.similar import ActiveCheck, SimilarCase, SimilarCases
from plantclinic.vocabulary.amounts import without_doses
from plantclinic.wording import Wording, percent

_LONGEST_TEXT = 200


@dataclass(frozen=True)
class SimilarSheet:
    result: SimilarCases
    language: Language
    details: bool

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        result, wording = self.result, Wording(self.language)
        yield grid(bullets(result.warnings))
        if result.diagnoses:
            yield Text(f"\n{wording.text('show_past_diagnoses')}", style="bold")
        for rank, each in enumerate(result.diagnoses, start=1):
            yield from self._entry(f"{rank}. {without_doses(each.diagnosis)}", each.score, [], each.cases)
        if result.prescriptions:
            dated = [wording.text("show_register", **edition.model_dump()) for edition in result.registers]
            yield Text(
                printable("; ".join([f"\n{wording.text('show_past_prescriptions')}", *dated])), style="bold"
            )
        for rank, past in enumerate(result.prescriptions, start=1):
            names = " + ".join(check.active for check in past.actives) or wording.text("show_no_active")
            if past.failures:
                names += f", {wording.text('show_failures', count=past.failures)}"
            yield from self._entry(f"{rank}. {names}", past.score, past.actives, past.cases)
        if not (result.diagnoses or result.prescriptions):
            yield grid([row for case in result.cases for row in case_rows(case, wording, quote=self.details)])

    def _entry(
        self, title: str, share: float, checks: Sequence[ActiveCheck], cases: Sequence[SimilarCase]
    ) -> Iterator[RenderableType]:
        wording = Wording(self.language)
        yield Text(printable(f"\n{title} ({percent(share)})"), style="bold cyan")
        rows = [(_standing(check, wording), f"{check.active}: {check.reason.message}") for check in checks]
        for case in cases if self.details else cases[:2]:
            rows += case_rows(case, wording, marked=checks, quote=self.details)
        yield grid(rows)


def case_rows(
    case: SimilarCase, wording: Wording, *, marked: Sequence[ActiveCheck] = (), quote: bool = False
) -> list[Row]:
    """Actives in `marked` have been shown already."""
    record, text = case.record, wording.text
    about = " · ".join(
        str(each) for each in (record.date, record.district or record.region, record.crop) if each
    )
    story = " ".join(without_doses(record.symptoms or record.notes or "").split())
    matched = [
        *(text(f"field_{name}") for name in case.matched_fields),
        *(f'"{w}"' for w in case.matched_words),
    ]
    actives = [f"{each.active} ({_standing(each, wording)})" for each in case.actives if each not in marked]
    said = (
        record.prescription,
        record.quantity,
        record.advice,
        record.application_method,
        record.field_measures,
    )
    lines = {
        "show_past_diagnosis": without_doses(record.diagnosis or ""),
        "show_past_actives": ", ".join(actives),
        "show_past_outcome": record.outcome and text(f"show_{record.outcome}"),
        "show_matched": ", ".join(matched),
        "show_past_quote": " | ".join(" ".join(each.split()) for each in said if each) if quote else None,
    }
    shortened = story if quote or len(story) <= _LONGEST_TEXT else f"{story[:_LONGEST_TEXT]}…"
    heading = (case.id, ": ".join(filter(None, (about, shortened))))
    return [heading, *(("", text(code, text=value)) for code, value in lines.items() if value)]


def _standing(check: ActiveCheck, wording: Wording) -> str:
    return with_listing(wording.text(f"show_{check.status}"), check, wording)


def record_rows(record: Record) -> list[Row]:
    fields = {"id": record.id} | dict(record) | {"actives": ", ".join(record.actives)}
    rows = [(name.replace("_", " "), str(value)) for name, value in fields.items() if value]
    return (
        [*rows, ("", Wording().text("record_not_advice"))] if record.prescription or record.advice else rows
    )
