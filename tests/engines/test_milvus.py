"""What only a server can get wrong."""

import base64
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from fictional_records import BLIGHT, case, codes, load, small_clinic
from postgres_server import execute

from plantclinic import Clinic, InputError, StoreError
from plantclinic.search.keywords import keywords
from plantclinic.search.milvus.mirror import Mirror
from plantclinic.search.vectors import VectorStore

BATS = {"name": "Attic bats", "description": "They roost under the roof."}


def row_counts(server, clinic):
    with server.client() as client:
        names = [name for name in client.list_collections() if name.startswith(clinic._parts.milvus.prefix)]
        return {name: len(client.query(name, "owner >= 0", ["id"], limit=1000)) for name in names}


def failure(job):
    with pytest.raises(StoreError) as raised:
        job()
    assert raised.value.code == "search_unavailable"
    return str(raised.value)


def milvus_check(clinic, monkeypatch):
    monkeypatch.setattr("plantclinic.clinic.checkup.running.local_models", lambda _: [])
    return next(each for each in clinic.doctor().checks if each.name == "milvus")


def test_while_it_is_down_writes_are_kept_and_afterwards_it_catches_up(
    on_milvus, opened, add, titles, tmp_path, monkeypatch
):
    monkeypatch.setattr("plantclinic.search.milvus.server._REST_SECONDS", 0)
    clinic = opened()
    add(clinic)
    on_milvus.kill()
    clinic._parts.milvus._seconds = 1  # For so long, pymilvus tries a lost connection again.
    try:
        assert codes(add(clinic, [BATS], "more.jsonl").warnings) == ["index_postponed"]
        assert codes(load(clinic, tmp_path, small_clinic()).warnings) == ["index_postponed"]
        for job in (lambda: titles(clinic, "bats"), lambda: clinic.cases.similar(symptoms=BLIGHT[0])):
            assert failure(job) == f"Cannot search: Milvus at {on_milvus.uri} cannot be reached."
        consultation = clinic.consult(crop="tomato", problem="late blight", region="FR")
        assert (consultation.status, consultation.similar_cases) == ("prescribed", [])
        assert "cases_unavailable" in codes(consultation.warnings)
        assert milvus_check(clinic, monkeypatch).status == "failed"
    finally:
        on_milvus.start()
    clinic._parts.milvus._seconds = 30
    assert [titles(clinic, query)[0] for query in ("bats", "grubs")] == ["Attic bats", "Glass weevil"]
    assert clinic.consult(crop="tomato", problem="late blight", region="FR").similar_cases
    assert clinic._parts.milvus.prefix in milvus_check(clinic, monkeypatch).message


def test_a_server_that_does_not_answer_is_waited_for_only_once(opened, add, titles, monkeypatch):
    pymilvus = pytest.importorskip("pymilvus")
    attempts, connect = [], pymilvus.MilvusClient
    monkeypatch.setattr(pymilvus, "MilvusClient", lambda *a, **k: attempts.append(1) or connect(*a, **k))
    monkeypatch.setattr("plantclinic.search.milvus.server._REST_SECONDS", 600)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("PLANTCLINIC_MILVUS_URI", f"http://127.0.0.1:{silent.getsockname()[1]}")
        monkeypatch.setenv("PLANTCLINIC_MILVUS_TIMEOUT_SECONDS", "0.2")
        clinic = opened()
        assert codes(add(clinic).warnings) == ["index_postponed"]
        assert failure(lambda: titles(clinic, "grubs")).endswith("did not answer in time.")
    assert len(attempts) == 1


def test_the_token_is_sent_and_never_shown(opened, add, monkeypatch):
    """Milvus Lite has no accounts, so a server that refuses everyone stands in for it."""
    grpc, headers = pytest.importorskip("grpc"), {}

    class Refusing(grpc.GenericRpcHandler):
        def service(self, call):
            headers.update(call.invocation_metadata)
            return grpc.unary_unary_rpc_method_handler(
                lambda _, context: context.abort(grpc.StatusCode.UNAUTHENTICATED, "FICTIONAL:secret is wrong")
            )

    server = grpc.server(ThreadPoolExecutor(1), [Refusing()])
    monkeypatch.setenv(
        "PLANTCLINIC_MILVUS_URI", f"http://127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    )
    monkeypatch.setenv("PLANTCLINIC_MILVUS_TOKEN", "FICTIONAL:secret")
    monkeypatch.setenv("PLANTCLINIC_MILVUS_TIMEOUT_SECONDS", "30")
    server.start()
    try:
        [warning] = add(opened()).warnings
    finally:
        server.stop(0)
    assert base64.b64decode(headers["authorization"]) == b"FICTIONAL:secret"
    assert warning.message.endswith("refuses this token. Check PLANTCLINIC_MILVUS_TOKEN.")
    assert "secret" not in warning.message


def test_a_kill_before_the_mark_writes_no_row_twice_and_a_removal_leaves_none(
    on_milvus, opened, add, tmp_path, monkeypatch
):
    def killed(*_, **__):
        raise KeyboardInterrupt

    clinic = opened()
    add(clinic, [BATS], "first.jsonl")
    source = load(clinic, tmp_path, [case(BLIGHT[0], "captan")], "first.csv").source
    for job in (lambda: add(clinic), lambda: load(clinic, tmp_path, small_clinic())):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
            patch.setattr(Mirror, "_mark", killed)
            job()
    clinic.index()
    resumed = row_counts(on_milvus, clinic)
    clinic.index(rebuild=True)
    assert row_counts(on_milvus, clinic) == resumed
    assert all(resumed.values())
    clinic.knowledge.remove(tmp_path / "first.jsonl", tmp_path / "sheets.jsonl")
    for each in (source.id, source.id + 1):
        clinic.cases.remove(each)
    assert row_counts(on_milvus, clinic) == dict.fromkeys(resumed, 0)


def test_unmarked_rows_are_not_taken_for_those_of_a_database_that_was_put_back(
    on_milvus, opened, add, titles, put_back_afterwards, monkeypatch
):
    monkeypatch.setenv("PLANTCLINIC_SEARCH_ENCODER", "off")
    with opened() as clinic:
        add(clinic, [BATS], "first.jsonl")
    with put_back_afterwards(), monkeypatch.context() as patch, opened() as clinic:
        patch.setattr(Mirror, "_mark", lambda *_, **__: None)
        add(clinic, [{"name": "Cellar rats", "description": "Rodents gnaw grain. " * 200}])
    add(clinic := opened(), [{"name": "Moon rust", "description": "Orange pustules on leaves."}])
    assert (titles(clinic, "pustules"), titles(clinic, "rodents gnaw grain")) == (["Moon rust"], [])


def test_a_sender_that_lost_its_lock_vouches_for_nothing(
    on_milvus, postgres, opened, add, titles, tmp_path, monkeypatch
):
    monkeypatch.setenv("PLANTCLINIC_SEARCH_ENCODER", "off")
    monkeypatch.setenv("PLANTCLINIC_DATABASE_URL", url := postgres.new_url())
    clinic, put = opened(tmp_path / "on-postgres"), Mirror._put

    def overtaken(mirror, rows):
        """The database restarts, and another process takes the lock, begins anew, and dies."""
        written = put(mirror, rows)
        others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        execute(url, f"SELECT pg_terminate_backend(pid, 10000) {others}")
        mirror._drop()
        mirror._create(rows[0].content)
        return written

    with monkeypatch.context() as patch:
        patch.setattr(Mirror, "_put", overtaken)
        with pytest.raises(StoreError, match="lost in the middle"):
            add(clinic)
    assert titles(clinic, "grubs") == ["Glass weevil"]


def test_chunks_do_not_crowd_out_a_title(on_milvus, opened, add, monkeypatch):
    def best_score():
        catalogue = indexes.catalogue()
        query, everywhere = keywords("moon: orange pustules under the leaves"), ~catalogue.starters
        return indexes.engine.keywords.scores(catalogue, query, everywhere).documents.max()

    monkeypatch.setenv("PLANTCLINIC_SEARCH_ENCODER", "off")
    add(clinic := opened(), [{"name": "Moon", "description": "Orange pustules under the leaves."}, BATS])
    indexes = clinic._parts.library.indexes
    unlimited = best_score()
    monkeypatch.setattr("plantclinic.knowledge.retrieval.on_milvus._CHUNKS", 1)
    assert best_score() == unlimited > 0


def test_a_copy_of_a_home_shares_the_server_and_an_emptied_server_is_filled_again(
    on_milvus, opened, add, titles, tmp_path, home
):
    with opened() as first:
        add(first)
    copy, first = opened(shutil.copytree(home, tmp_path / "copy")), opened()
    before = row_counts(on_milvus, first)
    add(copy, [BATS])
    copy.index(rebuild=True)
    assert (titles(copy, "bats or rats"), row_counts(on_milvus, first)) == (["Attic bats"], before)
    first._parts.milvus.drop("")
    assert titles(first, "bats or rats")[0] == "Cellar rats"


def test_a_process_that_only_searches_reads_no_stored_vector(
    on_milvus, opened, add, titles, tmp_path, monkeypatch
):
    add(importer := opened())
    load(importer, tmp_path, small_clinic())
    monkeypatch.delattr(VectorStore, "_using")
    clinic = opened()
    assert titles(clinic, "mice eating cereals", weights="0/1/0")[0] == "Cellar rats"
    assert clinic.cases.similar(symptoms=BLIGHT[0]).diagnoses[0].problem == "late blight"


def test_without_the_client_it_says_how_to_install_it(opened, add, titles, monkeypatch):
    monkeypatch.setenv("PLANTCLINIC_MILVUS_URI", "http://127.0.0.1:1")
    monkeypatch.setattr("plantclinic.search.milvus.server.find_spec", lambda _: None)
    [warning] = add(clinic := opened()).warnings
    assert 'pip install ".[milvus]"' in warning.message
    assert failure(lambda: titles(clinic, "grubs")) in warning.message


@pytest.mark.parametrize(
    "uri", ["milvus.db", "http://x.db", "http://user:FICTIONAL@host:19530", "host:19530"]
)
def test_only_a_servers_address_is_taken(uri, monkeypatch):
    monkeypatch.setenv("PLANTCLINIC_MILVUS_URI", uri)
    with pytest.raises(InputError, match=r"milvus_uri: give http://HOST:PORT") as raised:
        Clinic()
    assert "FICTIONAL" not in str(raised.value)
