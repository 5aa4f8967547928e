"""A consultation, laid out for a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.text import Text

from plantclinic.cli.layout import Row, bullets, grid
from plantclinic.cli.option_rows import option_rows
from plantclinic.cli.session import printable
from plantclinic.formulary.phrasing import are_registered, numbered, option_title, sources_line
from plantclinic.results.consultation import Consultation
from plantclinic.wording import Wording, percent


@dataclass(frozen=True)
class Sheet:
    result: Consultation
    details: bool

    @property
    def wording(self) -> Wording:
        return Wording(self.result.case.lang)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        from plantclinic.cli.case_sheet import case_rows

        result, text = self.result, self.wording.text
        title = [text("show_title", id=result.id, day=result.day), *(photo.name for photo in result.photos)]
        yield Text(printable(" · ".join(title)), style="dim")
        yield from self._diagnosis()
        yield from self._section("show_measures", self._measures())
        yield from self._section("show_warnings", bullets(result.warnings), style="bold yellow")
        yield from self._options()
        past = [row for case in result.similar_cases for row in case_rows(case, self.wording)]
        yield from self._section("show_similar_cases", past)
        yield from self._questions()
        if self.details:
            rejected = [(numbered(each.product, each.registration), each.reason) for each in result.rejected]
            yield from self._section("show_rejected", rejected)
            yield from self._section("show_trace", [(step.agent, step.message) for step in result.trace])
        elif result.rejected:
            yield Text(
                f"\n{text('show_rejected_count', count=len(result.rejected), id=result.id)}", style="dim"
            )

    def _diagnosis(self) -> Iterator[RenderableType]:
        result, text = self.result, self.wording.text
        diagnosis = result.diagnosis
        found = self._named(diagnosis.crop, diagnosis.problem, diagnosis.confidence) if diagnosis else None
        yield Text(printable(f"\n{text('show_diagnosis')}: {found or text('show_uncertain')}"), style="bold")
        closest = [self._named(each.crop, each.problem, each.confidence) for each in result.candidates[:3]]
        rows = [
            ("", diagnosis.rationale if diagnosis else ""),
            (text("show_candidates"), "; ".join(closest)),
            (text("show_signs"), result.signs or ""),
        ]
        yield grid([row for row in rows if row[1]])

    def _questions(self) -> Iterator[RenderableType]:
        """Those on signs come first, and are numbered for the reply."""
        result = self.result
        count = len(result.account.asked) if result.account else 0
        on_signs = [(f"{at}.", each.message) for at, each in enumerate(result.questions[:count], start=1)]
        yield from self._section("show_questions", [*on_signs, *bullets(result.questions[count:])])
        if count:
            example = ", ".join(self.wording.text("show_reply_example").split(", ")[:count])
            yield Text(f"\n{self.wording.text('show_how_to_reply', id=result.id, example=example)}")

    def _named(self, crop: str, problem: str, confidence: float | None) -> str:
        name = self.result.display_names[f"{crop}/{problem}"]
        return name if confidence is None else f"{name} ({percent(confidence)})"

    def _measures(self) -> list[Row]:
        rows = []
        for measure in self.result.measures:
            source = measure.source
            cited = f" [{source.publisher}{f', {source.url}' if self.details else ''}]" if source else ""
            rows.append((self.wording.text(f"show_{measure.kind}"), measure.text + cited))
        return rows

    def _options(self) -> Iterator[RenderableType]:
        result, text = self.result, self.wording.text
        if not result.options:
            yield Text(f"\n{text('show_no_options')}", style="bold")
            return
        heading = text("show_options" if are_registered(result.options) else "show_reviewed_options")
        yield Text(printable(f"\n{heading}: {sources_line(result.options, self.wording)}"), style="bold")
        for rank, option in enumerate(result.options, start=1):
            yield Text(printable(f"\n{rank}. {option_title(option, self.wording)}"), style="bold cyan")
            if option.withheld:
                yield Text(printable(option.withheld.message), style="bold red")
            yield grid(option_rows(option, self.wording, self.details))

    def _section(self, code: str, rows: Sequence[Row], style: str = "bold") -> Iterator[RenderableType]:
        if rows:
            yield Text(f"\n{self.wording.text(code)}", style=style)
            yield grid(rows)
