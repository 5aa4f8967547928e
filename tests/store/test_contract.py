"""What the rest of the code may assume of a database, on each engine."""

import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from fictional import TODAY
from filelock import Timeout
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sqlalchemy import delete, func, insert, select, text, update

from plantclinic import InputError, StoreError
from plantclinic.store import documents, facts, records
from plantclinic.store.backends import backend_for
from plantclinic.store.database import SCHEMA, Database
from plantclinic.store.schema import upgrade, version_in
from plantclinic.store.tables import entity_names, metadata, record_batches, record_changes

HOLDER = """
import sys
from plantclinic.settings import Settings
from plantclinic.store.database import Database

settings = Settings()
with Database(settings.home, settings.database_url).lock("import"):
    print("held", flush=True)
    sys.stdin.read()
"""


def add_batch(database, name="visits.csv", columns=None):
    with database.writing() as connection:
        return records.open_batch(connection, name, TODAY, columns or {})


def count(connection):
    return connection.scalar(select(func.count()).select_from(record_batches))


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def shared(request, new_url, tmp_path_factory):
    with closing(Database(tmp_path_factory.mktemp("contract"), new_url(request.param))) as database:
        yield database


@pytest.fixture
def empty(shared):
    with shared.writing() as connection:
        for table in reversed(metadata.sorted_tables):
            connection.execute(delete(table))
    return shared


def test_the_migrations_make_the_current_schema(shared):
    with shared.reading() as connection:
        ours = {"include_name": lambda name, *_: name != "plantclinic_home"}
        context = MigrationContext.configure(connection, opts=ours)
        assert (context.get_current_revision(), compare_metadata(context, metadata)) == (SCHEMA, [])


def test_a_read_is_one_snapshot_and_holds_up_no_writer(empty):
    with empty.reading() as before:
        assert count(before) == 0
        add_batch(empty)
        with empty.reading() as after:
            assert (count(before), count(after)) == (0, 1)


def test_a_write_is_unseen_until_it_ends_and_gone_if_it_fails(empty):
    with pytest.raises(ZeroDivisionError), empty.writing() as connection:  # noqa: PT012
        records.open_batch(connection, "visits.csv", TODAY, {})
        with empty.reading() as other:
            assert count(other) == 0
        raise ZeroDivisionError
    with empty.reading() as connection:
        assert count(connection) == 0


def test_writers_take_turns_so_that_what_they_read_stays_true(empty):
    def append(_):
        with empty.writing() as connection:
            seen = connection.scalar(select(func.count()).select_from(record_changes))
            connection.execute(insert(record_changes).values(batch_id=seen))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(append, range(60)))
    with empty.reading() as connection:
        in_order = select(record_changes.c.batch_id).order_by(record_changes.c.sequence)
        assert connection.scalars(in_order).all() == [*range(60)]


def test_threads_that_each_nest_a_read_never_wait_for_a_connection(empty):
    threads = 17
    all_inside = threading.Barrier(threads, timeout=20)

    def nested(_):
        with empty.reading():
            all_inside.wait()
            with empty.reading() as inner:
                return count(inner)

    with ThreadPoolExecutor(threads) as pool:
        assert list(pool.map(nested, range(threads))) == [0] * threads


def test_a_lock_keeps_out_others_of_its_name_only(shared):
    def is_free(name):
        try:
            with shared.lock(name).acquire(timeout=0):
                return True
        except Timeout:
            return False

    with ThreadPoolExecutor(1) as other:
        with shared.lock("graph"):
            add_batch(shared)
            assert list(other.map(is_free, ["graph", "import"])) == [False, True]
        assert other.submit(is_free, "graph").result()


def test_a_lock_holds_across_processes_until_its_holder_is_killed(database):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", HOLDER], **pipes) as holder:
        assert holder.stdout.readline() == "held\n"
        with pytest.raises(Timeout):
            database.lock("import").acquire(timeout=0.05)
        holder.kill()
    with database.lock("import").acquire(timeout=30):
        assert add_batch(database)


@settings(max_examples=25)
@given(st.lists(st.text("\0\1\2\\u01aBé'\"%番🍅", max_size=8), min_size=1, max_size=6, unique=True))
@example(["\0", "\1", "\1\1", "\1\2", "\\u0000", "\\\0", "\\u0001\\u0001", "a", "B", "%s", "%(name)s", ""])
def test_any_text_comes_back_is_found_and_sorts_by_code_point(shared, names):
    name, columns = record_batches.c.name, record_batches.c["columns"]
    with shared.writing() as connection:
        connection.execute(delete(record_batches))
        for each in names:
            records.open_batch(connection, each, TODAY, {"crop": each, f"{each}!": None})
        found = connection.execute(select(name, columns).where(name.in_(names)).order_by(name)).all()
        assert found == [(each, {"crop": each, f"{each}!": None}) for each in sorted(names)]
        # SQLite's own JSON functions may cut text at a NUL.
        plain = [each for each in names if "\0" not in each]
        inside = select(columns["crop"].as_string()).where(name.in_(plain)).order_by(name)
        assert connection.scalars(inside).all() == sorted(plain)
        assert len(connection.execute(select(columns["crop"])).all()) == len(names)


@pytest.mark.parametrize("values", [{"name": "\udc80"}, {"columns": {"crop": "\udc80"}}])
def test_half_a_character_is_bad_input(shared, values):
    with pytest.raises(InputError, match="not text"):
        add_batch(shared, **values)
    assert add_batch(shared)


def test_integers_have_64_bits_and_more_are_bad_input(empty):
    with empty.writing() as connection:
        connection.execute(insert(record_changes).values(sequence=2**40, batch_id=2**63 - 1))
        assert records.batches_changed(connection, 2**40 - 1) == {2**63 - 1}
        assert documents.version_of(connection, 2**62) is None
        assert documents.opening(connection, 2**62, 100) == ""
    for statement in (update(record_changes).values(batch_id=2**63), select(record_changes).limit(10**30)):
        with pytest.raises(InputError, match="too large"), empty.writing() as connection:
            connection.execute(statement)


def test_a_key_is_never_given_out_twice(empty):
    first = add_batch(empty)
    with empty.writing() as connection:
        records.drop_batch(connection, first)
    assert add_batch(empty) > first


def test_a_statement_takes_as_many_values_as_any_sqlite(empty):
    batch = add_batch(empty)
    with empty.reading() as connection:
        among = select(record_batches.c.id).where(record_batches.c.id.in_(range(32_000)))
        assert connection.scalars(among).all() == [batch]


def test_names_of_any_length_come_back_in_the_order_of_their_document(empty):
    long = random.Random(0).randbytes(5000).hex()
    with empty.writing() as connection:
        version = add_document(connection)
        fields = {"version": version, "method": "rules", "role": "alias", "entity": long, "spelling": long}
        connection.execute(insert(entity_names), [{**fields, "name": name} for name in "cab"])
        # On PostgreSQL, this moves the row to the end of its table.
        connection.execute(update(entity_names).where(entity_names.c.name == "c").values(target="x"))
        for column, value in (("spelling", long), ("role", "alias"), ("version", version)):
            assert [each.name for each in facts.names_where(connection, column, [value])] == [*"cab"]


def add_document(connection):
    sources, stored = metadata.tables["document_sources"], metadata.tables["documents"]
    source = connection.execute(insert(sources).values(origin="sheet", options={}, warnings=[]))
    texts = dict.fromkeys(("digest", "title", "kind", "format", "sha256", "text"), "")
    fields = {"active": True, "added": TODAY, "recognised_pages": [], "page_starts": [], **texts}
    added = connection.execute(insert(stored).values(source_id=source.inserted_primary_key[0], **fields))
    return added.inserted_primary_key[0]


def test_an_old_schema_is_upgraded_once_by_many_and_a_newer_one_is_left_alone(home, url):
    home.mkdir()
    with ExitStack() as opened:
        backend = opened.enter_context(closing(backend_for(home, url)))
        with backend.founding() as connection:
            upgrade(connection, "0002")
            records.open_batch(connection, "visits.csv", TODAY, {})
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(lambda _: Database(home, url).close(), range(3)))
        with backend.writing() as connection:
            assert (version_in(connection), count(connection)) == (SCHEMA, 1)
            connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
        with pytest.raises(StoreError, match="newer plantclinic"):
            Database(home, url)
        with backend.reading() as connection:
            assert (version_in(connection), count(connection)) == ("9999", 1)
