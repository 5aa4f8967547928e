"""A collection that follows a log of changes.

A row belongs to an owner, a batch of records or a version of a document, and comes and goes with it. Its id
follows from its numbers, so writing it twice is as once. One more row, written last, says how far the log has
been followed: so every process knows it, and it is lost only with the rows that it vouches for.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Table

from plantclinic.batches import batched
from plantclinic.search.arrays import Floats
from plantclinic.search.milvus.kinds import Bm25, Dense
from plantclinic.search.milvus.server import Milvus
from plantclinic.search.terms import number_of
from plantclinic.store.changes import START, Position, has_passed

Field = Literal["owner", "key", "tag"]
_FIELDS: tuple[Field, ...] = ("owner", "key", "tag")
_MARKER = 0
_ROWS_AT_ONCE = 500
_FLUSHED_AFTER = 1000


class Row(NamedTuple):
    owner: int
    key: int
    tag: int
    content: Any
    """A vector or a text."""


class Changes(NamedTuple):
    owners: Collection[int]
    """Those that came or went."""
    rows: Iterable[Row]
    """Of those that came."""


class Among(NamedTuple):
    """The only filter. It takes numbers, so no user's text can enter an expression."""

    field: Field
    values: Collection[int] | NDArray[np.integer]
    inside: bool = True

    def __str__(self) -> str:
        return f"{self.field} {'in' if self.inside else 'not in'} {[*map(int, self.values)]}"


class Hits(NamedTuple):
    """Best first."""

    owners: NDArray[np.int64]
    keys: NDArray[np.int64]
    tags: NDArray[np.int64]
    scores: Floats


class Mirror:
    def __init__(self, milvus: Milvus, name: str, kind: Dense | Bm25, log: Table) -> None:
        self._milvus, self._name, self._kind, self._log = milvus, name, kind, log
        self._is_there = False

    @property
    def name(self) -> str:
        return self._milvus.prefix + re.sub(r"[^A-Za-z0-9]", "_", self._name)

    def position(self, wanted: Position) -> Position:
        """START where it has nothing to build on. The server need not be exact if it has reached `wanted`."""
        self._is_there = is_there = self._open()
        found = self._marked("Bounded") if is_there else START
        if is_there and found != wanted:
            found = self._marked("Strong")
        with self._milvus.database.reading() as connection:
            return found if has_passed(connection, self._log, found) else START

    def is_behind(self, wanted: Position) -> bool:
        return self.position(wanted).sequence < wanted.sequence

    def follow(self, wanted: Position, changes: Callable[[Connection, int], Changes]) -> None:
        """One caller at a time. `changes` tells those after a sequence number; its rows are read later."""
        if (found := self.position(wanted)).sequence >= wanted.sequence:
            return
        with self._milvus.database.reading() as connection:
            owners, rows = changes(connection, found.sequence)
        batches = batched(rows, _ROWS_AT_ONCE)
        if found != START:
            # Also those that came: a database that was put back gives out the numbers of unmarked rows again.
            for some in batched(owners, _ROWS_AT_ONCE):
                self._milvus.write("delete", self.name, filter=str(Among("owner", some)))
        else:
            self._drop()
            if not (first := next(batches, None)):
                return
            self._create(first[0].content)
            batches = chain([first], batches)
        written = sum(map(self._put, batches))
        self._milvus.database.backend.check_locks()  # Another may have begun anew, and dropped what was sent.
        self._mark(wanted, flush=written >= _FLUSHED_AFTER)

    def search(self, queries: Sequence[Any], limit: int, *among: Among | None) -> list[Hits]:
        """For each query. Nothing, where `position` last found no collection."""
        if not self._is_there:
            return [_hits([], self._kind)] * len(queries)
        found = self._milvus.read(
            "search",
            self.name,
            data=[*queries],
            anns_field=self._kind.searched,
            filter=" and ".join(["owner >= 0", *(str(each) for each in among if each)]),
            limit=limit,
            output_fields=[*_FIELDS],
            search_params=self._kind.search_params(limit),
        )
        return [_hits([*each], self._kind) for each in found]

    def _open(self) -> bool:
        milvus, name = self._milvus, self.name
        if not milvus.ask("has_collection", name):
            return False
        if milvus.read("get_load_state", name)["state"].name != "Loaded":
            if not milvus.read("list_indexes", name):  # Its making was cut short.
                return False
            milvus.write("load_collection", name)
        return True

    def _marked(self, consistency: str) -> Position:
        fields = ["key", "tag"]
        rows = self._milvus.read("get", self.name, [_MARKER], fields, consistency_level=consistency)
        return Position(rows[0]["key"], rows[0]["tag"]) if rows else START

    def _mark(self, position: Position, *, flush: bool) -> None:
        marker = Row(-1, *position, self._kind.filler(self._milvus.read("describe_collection", self.name)))
        self._milvus.write("upsert", self.name, [{"id": _MARKER, **marker._asdict()}])
        if flush:
            self._milvus.write("flush", self.name)
        self._marked("Strong")  # It returns once a search can see all that was written.
        self._is_there = True

    def _put(self, rows: Sequence[Row]) -> int:
        self._milvus.write("upsert", self.name, [{"id": _id_of(row), **row._asdict()} for row in rows])
        return len(rows)

    def _create(self, example: Any) -> None:
        from pymilvus import DataType, MilvusClient

        schema, indexes = MilvusClient.create_schema(auto_id=False), MilvusClient.prepare_index_params()
        for field in ("id", *_FIELDS):
            schema.add_field(field, DataType.INT64, is_primary=field == "id")
        self._kind.lay_out(schema, indexes, example)
        options = {"schema": schema, "index_params": indexes, "consistency_level": "Bounded"}
        self._milvus.write("create_collection", self.name, **options)

    def _drop(self) -> None:
        self._is_there = False
        if self._milvus.read("has_collection", self.name):
            self._milvus.write("drop_collection", self.name)


def _id_of(row: Row) -> int:
    return number_of(f"{row.owner} {row.key} {row.tag}")


def _hits(found: Sequence[Any], kind: Dense | Bm25) -> Hits:
    numbers = np.array([[hit["entity"][field] for field in _FIELDS] for hit in found], np.int64).reshape(
        -1, 3
    )
    owners, keys, tags = numbers.T
    return Hits(owners, keys, tags, np.array([kind.score(hit["distance"]) for hit in found], np.float32))
