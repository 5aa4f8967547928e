"""One option, as labelled lines."""

from plantclinic.cli.layout import Row
from plantclinic.formulary.topics import places_of, topics_of
from plantclinic.results.options import Option
from plantclinic.wording import Wording


def option_rows(option: Option, wording: Wording, details: bool) -> list[Row]:
    rows = [(topic.label, text) for topic in topics_of(option, wording) for text in topic.paragraphs]
    sources = _quoted(option) if details else places_of(option)
    return rows + [(wording.text("show_source"), line) for line in sources]


def _quoted(option: Option) -> list[str]:
    cited = [
        f'{name}: {each.document}, {each.locator}: "{each.quote}"' for name, each in option.sources.items()
    ]
    return cited + [f"{each.topic} ({each.locator}): {each.text}" for each in option.statements]
