"""PostgreSQL with SQLite's integers and text, so that no table, migration or query need tell them apart.

Integers have 64 bits. Text sorts by code point, whatever the database's locale. PostgreSQL refuses NUL, so
U+0000 and U+0001 are stored as U+0001 U+0001 and U+0001 U+0002, which keeps order and prefixes.
"""

import json
import re
from collections.abc import Callable
from typing import Any

from sqlalchemy import BigInteger, Integer, String
from sqlalchemy.dialects import registry
from sqlalchemy.dialects.postgresql.base import PGDDLCompiler, PGTypeCompiler
from sqlalchemy.dialects.postgresql.psycopg import PGDialect_psycopg

from plantclinic.store.backends.base import to_json

DRIVER = "postgresql+plantclinic"
_STORED = {"\0": "\1\1", "\1": "\1\2"}
_STORED_IN_JSON = {json.dumps(plain)[1:-1]: json.dumps(stored)[1:-1] for plain, stored in _STORED.items()}


def _replacer(replacements: dict[str, str], *, in_json: bool = False) -> Callable[[Any], Any]:
    # In JSON, an escaped backslash is passed over, so that what follows it is not taken for an escape.
    pattern = re.compile("|".join(map(re.escape, [*replacements, *(["\\\\"] if in_json else [])])))
    first, second = replacements

    def replace(value: Any) -> Any:
        if isinstance(value, str) and (first in value or second in value):
            return pattern.sub(lambda found: replacements.get(found[0], found[0]), value)
        return value

    return replace


_escape, _escape_json = _replacer(_STORED), _replacer(_STORED_IN_JSON, in_json=True)
_unescape = _replacer({stored: plain for plain, stored in _STORED.items()})
_unescape_json = _replacer({stored: plain for plain, stored in _STORED_IN_JSON.items()}, in_json=True)


def dump_json(value: Any) -> Any:
    return _escape_json(to_json(value))


def load_json(stored: bytes) -> Any:
    return json.loads(_unescape_json(stored.decode()))


class _Text(String):
    render_bind_cast = True

    def bind_processor(self, dialect: Any) -> Any:
        return _escape

    def result_processor(self, dialect: Any, coltype: object) -> Any:
        return _unescape


class _Types(PGTypeCompiler):
    def visit_integer(self, type_: Any, **options: Any) -> str:
        return "BIGINT"


class _Definitions(PGDDLCompiler):
    def get_column_specification(self, column: Any, **options: Any) -> str:
        written: str = super().get_column_specification(column, **options)  # type: ignore[no-untyped-call]
        return f'{written} COLLATE "C"' if isinstance(column.type, String) else written


class Dialect(PGDialect_psycopg):
    supports_statement_cache = True
    type_compiler_cls = _Types
    ddl_compiler = _Definitions
    colspecs = {**PGDialect_psycopg.colspecs, String: _Text, Integer: BigInteger}  # noqa: RUF012


registry.register(DRIVER.replace("+", "."), __name__, Dialect.__name__)
