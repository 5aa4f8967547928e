import sqlite3
from contextlib import closing

import numpy as np

from plantclinic.search.vectors import VectorStore


class Turning:
    """A text is a number, and its vector points at that angle."""

    identity = "turning"

    def encode(self, texts):
        angles = np.array(texts, np.float32)
        return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def test_vectors_are_taken_as_stored_only_where_all_are_there_and_whole(tmp_path):
    store, texts = VectorStore(Turning(), tmp_path), [*map(str, range(1200))]
    store.add(texts[1:])
    assert store.if_stored(texts) is None
    assert store.if_stored([*texts[1:], "-1"]) is None
    store.add(texts[:1])
    assert np.allclose(store.if_stored(texts), Turning().encode(texts), atol=0.001)
    with closing(sqlite3.connect(store.path)) as connection, connection:
        connection.execute("UPDATE vectors SET vector = zeroblob(4) WHERE rowid = 700")
    assert store.if_stored(texts) is None
