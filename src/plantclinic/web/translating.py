"""Errors are raised in English. Those of wording/refusals.toml are put in the reader's language."""

import re
from functools import cache

from plantclinic.errors import PlantClinicError, UnknownNameError
from plantclinic.results.base import Language
from plantclinic.vocabulary import Vocabulary
from plantclinic.vocabulary.terms import Term
from plantclinic.web.messages import own_messages, pattern_of, quoted, text

_PARTS = re.compile(r'(?P<field>[a-z_]+: )?(?P<cause>.*?)(?: Did you mean ".*)?', re.DOTALL)
_LONGEST = 600
_OF_CROPS = ("refused_crop", "refused_group", "refused_variant")


def translated(error: PlantClinicError, language: Language, vocabulary: Vocabulary) -> str:
    """The name of a field stays in front, as the form finds the field by it."""
    message = str(error)
    parts = _PARTS.fullmatch(message) if language != "en" and len(message) <= _LONGEST else None
    for code, pattern in _known() if parts else ():
        if parts and (found := pattern.fullmatch(parts["cause"])):
            values = found.groupdict()
            names = _Names(vocabulary, language, values.get("crop"))
            values |= {
                each: names.crops(values[each]) for each in ("crop", "host", "hosts") if each in values
            }
            near = error.suggestions if isinstance(error, UnknownNameError) else ()
            name = names.crop if code in _OF_CROPS else names.active if "active" in code else names.problem
            offered = " / ".join(quoted(name(each), language) for each in near)
            hint = f" {text(language, 'did_you_mean', names=offered)}" if near else ""
            return f"{parts['field'] or ''}{text(language, code, **values)}{hint}"
    return message


@cache
def _known() -> list[tuple[str, re.Pattern[str]]]:
    messages = own_messages()
    return [(code, pattern_of(messages[code]["en"])) for code in messages if code.startswith("refused_")]


class _Names:
    def __init__(self, vocabulary: Vocabulary, language: Language, crop: str | None) -> None:
        self._vocabulary, self._language = vocabulary, language
        self._crop = vocabulary.find_crop(crop) if crop else None

    def crop(self, name: str) -> str:
        return self._shown(self._vocabulary.find_crop(name), name)

    def crops(self, listed: str) -> str:
        return ", ".join(map(self.crop, listed.replace(" and other crops", ", …").split(", ")))

    def active(self, name: str) -> str:
        return self._shown(self._vocabulary.find_active(name), name)

    def problem(self, name: str) -> str:
        return self._shown(self._vocabulary.find_problem(name, self._crop), name)

    def _shown(self, term: Term | None, name: str) -> str:
        return term.display(self._language) if term else name
