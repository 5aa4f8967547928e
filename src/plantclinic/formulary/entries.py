"""Stored rows as entries. They are fetched for every case, and parsed again only where a letter differs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from pydantic import TypeAdapter

from plantclinic.formulary.records import Condition, Entry, Evidence, Register, Use
from plantclinic.formulary.written.cells import UnreadableError, Written
from plantclinic.results.options import Decision

_MOST_KEPT = 1500
"""France has some 300 uses against one disease of wheat."""
_CONDITIONS = TypeAdapter(list[Condition])


class Stored(NamedTuple):
    id: int
    key: str | None
    decision: Decision | None
    facts: str
    evidence: str
    statements: str | None
    """Its product's. All three are JSON."""


@dataclass(frozen=True)
class _Source:
    """A register, in a form that can be a key."""

    described: str
    register: Register = field(compare=False)


class EntryReader:
    def __init__(self, with_rules: Callable[[Condition], Condition]) -> None:
        self._with_rules = with_rules
        self._entry = lru_cache(_MOST_KEPT)(self._parse)
        self._statements = lru_cache(_MOST_KEPT)(self._parse_statements)

    def read(self, register: Register, rows: Iterable[Stored]) -> list[Entry]:
        source = _Source(repr(register), register)
        return [self._entry(source, row) for row in rows]

    def _parse(self, source: _Source, row: Stored) -> Entry:
        evidence = Evidence.model_validate_json(row.evidence)
        if written := evidence.written:
            use, conditions = _read_again(written, row.facts)
        else:
            own = [self._with_rules(evidence.condition)] if evidence.condition else []
            use, conditions = Use.model_validate_json(row.facts), (*own, *self._statements(row.statements))
        return Entry(row.id, source.register, use, evidence, conditions, row.key, row.decision)

    def _parse_statements(self, statements: str | None) -> tuple[Condition, ...]:
        return tuple(map(self._with_rules, _CONDITIONS.validate_json(statements or "[]")))


def _read_again(written: Written, facts: str) -> tuple[Use, tuple[Condition, ...]]:
    """A better reader mends old imports, and one that has learnt to refuse a cell takes its dose away."""
    from plantclinic.formulary.written.reading import read_conditions, read_use

    try:
        use = read_use(written)
    except UnreadableError:
        use = Use.model_validate_json(facts).model_copy(update={"rate": None})
    return use, read_conditions(written)
