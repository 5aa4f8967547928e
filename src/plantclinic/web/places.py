"""Countries, crops, problems and actives by name, in the reader's language and order."""

from collections.abc import Iterable
from functools import cache, lru_cache

from sqlalchemy import select

from plantclinic.results.base import Language
from plantclinic.shipped import shipped_toml
from plantclinic.store.database import Database
from plantclinic.store.tables import registers
from plantclinic.vocabulary import Vocabulary
from plantclinic.vocabulary.spelling import fold
from plantclinic.vocabulary.terms import Term


@cache
def countries(language: Language) -> dict[str, str]:
    """By code."""
    english = shipped_toml("answers/countries.toml")
    world = shipped_toml("graph/countries.toml")["World"]
    rows = {names[0]: names for names in (line.split(", ") for line in world.splitlines())}
    named = {code: _in(language, rows[name]) for code, name in english.items()}
    return dict(sorted(named.items(), key=lambda pair: _order(pair[1])))


def region_name(code: str, language: Language) -> str:
    country, _, part = code.partition("-")
    name = countries(language).get(country)
    return code if name is None else f"{name} ({code})" if part else name


def with_a_register(database: Database) -> list[str]:
    """Their codes."""
    with database.reading() as connection:
        return sorted(connection.scalars(select(registers.c.region).where(registers.c.active).distinct()))


@lru_cache(maxsize=12)
def crops(vocabulary: Vocabulary, language: Language) -> list[str]:
    return _names(vocabulary.crops(), language)


@lru_cache(maxsize=12)
def actives(vocabulary: Vocabulary, language: Language) -> list[str]:
    return _names(vocabulary.actives(), language)


def problems(vocabulary: Vocabulary, crop: str, language: Language) -> list[str]:
    found = vocabulary.find_crop(crop)
    known = vocabulary.problems_of(found) if found else ()
    return _names((each for each in known if each.kind != "healthy"), language)


def _names(terms: Iterable[Term], language: Language) -> list[str]:
    return sorted({term.display(language) for term in terms}, key=_order)


def _in(language: Language, names: list[str]) -> str:
    """A row is English, two scripts of Chinese, then French, without any name twice."""
    if language == "fr" and not _is_chinese(names[-1]):
        return names[-1]
    return names[1 if language == "zh" else 0]


def _is_chinese(name: str) -> bool:
    return "一" <= name[0] <= "鿿"


def _order(name: str) -> bytes:
    # The common characters of GB 18030 are in the order of their pinyin.
    return fold(name).encode("gb18030", errors="replace")
