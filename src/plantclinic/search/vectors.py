"""Texts' vectors, kept on disk so that no text is encoded twice. Each encoder has a file of its own."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import compress, islice
from pathlib import Path
from typing import TypeVar

import numpy as np

from plantclinic.batches import batched
from plantclinic.errors import StoreError
from plantclinic.models.text_encoder import TextEncoder
from plantclinic.progress import Progress, silent
from plantclinic.search.arrays import Floats

_CHUNK = 500
_BUSY_SECONDS = 60
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_STEP = "Encoding records"
Result = TypeVar("Result")


def rounded(vector: Floats) -> Floats:
    """As a stored one is."""
    return vector.astype(np.float16).astype(np.float32)


class VectorStore:
    """A damaged file is begun anew, and a damaged vector is made again."""

    def __init__(self, encoder: TextEncoder, folder: Path) -> None:
        self.encoder = encoder
        self.path = folder / f"vectors-{encoder.identity}.db"

    def missing(self, texts: Sequence[str], most: int | None = None) -> list[str]:
        """The last first, as those are the ones that an unfinished job has left."""

        def absent(connection: sqlite3.Connection) -> Iterator[str]:
            for chunk in batched(texts[::-1], _CHUNK):
                found = _stored(connection, chunk)
                yield from (text for text in chunk if text not in found)

        return self._using(lambda connection: [*islice(absent(connection), most)])

    def add(self, texts: Sequence[str], progress: Progress = silent) -> None:
        """Of distinct texts. An interruption loses one chunk at most."""
        self._using(lambda connection: sum(1 for _ in self._made(connection, texts, progress)))

    def vectors(self, texts: Sequence[str], progress: Progress = silent) -> Floats:
        """A row for each of one or more distinct texts. Those that are not stored yet are added."""
        return self._using(lambda connection: _rows(self._made(connection, texts, progress), len(texts)))

    def if_stored(self, texts: Sequence[str]) -> Floats | None:
        """The same, but None unless all are stored. The last is tried first, as in `missing`."""

        def stored(connection: sqlite3.Connection) -> Iterator[list[bytes]]:
            for chunk in batched(texts, _CHUNK):
                found = _stored(connection, chunk)
                yield [found[text] for text in chunk]

        with suppress(KeyError):
            if not self.missing(texts[-1:]):
                return self._using(lambda connection: _rows(stored(connection), len(texts)))
        return None

    def _made(
        self, connection: sqlite3.Connection, texts: Sequence[str], progress: Progress
    ) -> Iterator[list[bytes]]:
        for number, chunk in enumerate(batched(texts, _CHUNK)):
            found = _stored(connection, chunk)
            if missing := [text for text in chunk if text not in found]:
                progress(_STEP, number * _CHUNK, len(texts))
                found |= self._encode(connection, missing)
                progress(_STEP, number * _CHUNK + len(chunk), len(texts))
            yield [found[text] for text in chunk]

    def _encode(self, connection: sqlite3.Connection, texts: Sequence[str]) -> dict[str, bytes]:
        vectors = self.encoder.encode(texts).astype("<f2")
        made = {text: vector.tobytes() for text, vector in zip(texts, vectors, strict=True)}
        rows = [(_digest(text), vector) for text, vector in made.items()]
        with connection:
            connection.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
        return made

    def _using(self, job: Callable[[sqlite3.Connection], Result]) -> Result:
        try:
            try:
                return self._connected(job)
            except sqlite3.DatabaseError as error:
                if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _DAMAGE:
                    raise
            self.path.unlink(missing_ok=True)
            return self._connected(job)
        except (sqlite3.DatabaseError, OSError) as error:
            raise StoreError(f"Cannot use the index {self.path}: {error}.") from error

    def _connected(self, job: Callable[[sqlite3.Connection], Result]) -> Result:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=_BUSY_SECONDS)) as connection:
            connection.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB)")
            return job(connection)


def _rows(chunks: Iterable[list[bytes]], count: int) -> Floats:
    rows = np.empty((0, 0), np.float32)
    for number, packed in enumerate(chunks):
        rows = rows if number else np.empty((count, len(packed[0]) // 2), np.float32)
        chunk = np.frombuffer(b"".join(packed), "<f2").reshape(len(packed), -1)
        rows[number * _CHUNK : (number + 1) * _CHUNK] = chunk
    return rows


def _stored(connection: sqlite3.Connection, texts: Sequence[str]) -> dict[str, bytes]:
    digests = [*map(_digest, texts)]
    query = f"SELECT text, vector FROM vectors WHERE text IN ({', '.join('?' * len(texts))})"
    found = dict(connection.execute(query, digests))
    # SQLite keeps no checksum, but a vector that was written over is no longer of length one.
    with suppress(ValueError, TypeError), np.errstate(all="ignore"):
        rows = np.frombuffer(b"".join(found.values()), "<f2").reshape(len(found), -1).astype(np.float32)
        is_unit = np.abs(np.einsum("ij,ij->i", rows, rows) - 1) < 0.005
        whole = {*compress(found, is_unit.tolist())}
        return {text: found[digest] for text, digest in zip(texts, digests, strict=True) if digest in whole}
    return {}


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()
