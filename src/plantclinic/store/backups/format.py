"""What a backup holds: `manifest.json`, a file of JSON lines for each table, and the home's own files."""

from datetime import datetime
from typing import Annotated, Any, NotRequired

from pydantic import Base64UrlBytes, BaseModel, ConfigDict, Field, TypeAdapter, with_config
from sqlalchemy import JSON, Column, Connection, LargeBinary, MetaData, Table
from typing_extensions import TypedDict

from plantclinic.store.database import SCHEMA
from plantclinic.store.rows import Row
from plantclinic.store.tables import metadata

FORMAT = 1
MANIFEST = "manifest.json"
MAX_MANIFEST_BYTES = 200_000_000
MAX_ROW_BYTES = 500_000_000
_ROWS = ConfigDict(extra="forbid", strict=True)

Count = Annotated[int, Field(ge=0, lt=2**63)]


class Format(BaseModel):
    """All that is read of a newer backup."""

    format: int


class TableEntry(BaseModel):
    rows: Count
    last_key: Count


class Manifest(Format):
    made: datetime
    schema_version: str = Field(pattern=r"^[0-9]{4}$")
    tables: dict[str, TableEntry]
    files: list[str]

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables.values())


def table_member(name: str) -> str:
    return f"tables/{name}.jsonl"


def file_member(name: str) -> str:
    return f"files/{name}"


def tables_in(connection: Connection, version: str) -> list[Table]:
    """As the database has them, since it may be older than the code. Parents come before their children."""
    found = MetaData()
    found.reflect(connection, only=[*metadata.tables] if version == SCHEMA else None)
    return [
        table for table in found.sorted_tables if table.name not in ("alembic_version", "plantclinic_home")
    ]


def row_codec(table: Table) -> TypeAdapter[Row]:
    """It checks types as it reads, which SQLite would not."""
    fields = {each.name: NotRequired[_type_of(each)] if each.nullable else _type_of(each) for each in table.c}
    return TypeAdapter(with_config(_ROWS)(TypedDict(table.name, fields)))  # type: ignore[operator]


def _type_of(column: Column[Any]) -> Any:
    if isinstance(column.type, LargeBinary):
        return Base64UrlBytes
    return Any if isinstance(column.type, JSON) else column.type.python_type
