import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from fictional import TODAY
from fictional_records import APHIDS, BLIGHT, case, codes, load, small_clinic

from plantclinic import Clinic, ModelError
from plantclinic.cases.corpus import Corpus
from plantclinic.cases.following import Follower
from plantclinic.cases.index_files import IndexFiles
from plantclinic.models import text_encoder
from plantclinic.store import records

WILT = "whole plant wilts at noon"


@pytest.fixture
def every_job_is_large(monkeypatch):
    monkeypatch.setattr("plantclinic.cases.following.SMALL_JOB", 0)


@pytest.fixture
def reopened(home):
    def similar(symptoms):
        with Clinic(home, today=lambda: TODAY) as clinic:
            return clinic.cases.similar(symptoms=symptoms)

    return similar


def test_another_process_sees_a_new_pesticide_at_once_and_reads_only_that(
    clinic, tmp_path, home, monkeypatch
):
    load(clinic, tmp_path, small_clinic())
    with Clinic(home) as other:
        assert other.cases.similar(symptoms=BLIGHT[0]).status == "found"
        added = load(clinic, tmp_path, [case(WILT, "Fictionol")], "more.csv").source
        read, row = [], Corpus._row
        monkeypatch.setattr(Corpus, "_row", lambda *arguments: read.append(1) or row(*arguments))
        assert other.cases.similar(symptoms=WILT).prescriptions[0].prescription == "Fictionol"
        assert len(read) == 1
        clinic.cases.remove(added.id)
        assert "Fictionol" not in other.cases.similar(symptoms=WILT).model_dump_json()


@pytest.mark.usefixtures("every_job_is_large")
def test_a_saved_index_gives_the_same_result_without_reading_the_records(
    clinic, tmp_path, reopened, monkeypatch
):
    load(clinic, tmp_path, small_clinic())
    expected = clinic.cases.similar(symptoms=APHIDS[0])
    monkeypatch.delattr(Corpus, "_row")
    assert reopened(APHIDS[0]) == expected


def test_a_damaged_index_mends_itself_a_step_at_a_time(clinic, tmp_path, home, reopened, monkeypatch):
    monkeypatch.setattr("plantclinic.cases.following.SMALL_JOB", 5)
    load(clinic, tmp_path, small_clinic())
    expected = clinic.cases.similar(symptoms=APHIDS[0])
    for file in (home / "index").iterdir():
        file.write_bytes(b"damaged" * 99)
    assert codes(reopened(APHIDS[0]).warnings)[-1] == "index_unfinished"
    assert reopened(APHIDS[0]) == expected


def test_a_vector_that_was_written_over_is_made_again(clinic, tmp_path, home, reopened):
    load(clinic, tmp_path, small_clinic())
    expected = clinic.cases.similar(symptoms=APHIDS[0])
    with closing(sqlite3.connect(next((home / "index").glob("*.db")))) as connection, connection:
        connection.execute("UPDATE vectors SET vector = zeroblob(length(vector)) WHERE rowid % 2")
    assert reopened(APHIDS[0]) == expected


def test_a_query_neither_waits_for_an_import_nor_does_its_work(clinic, tmp_path, home, monkeypatch):
    monkeypatch.setattr("plantclinic.cases.following.SMALL_JOB", 2)
    load(clinic, tmp_path, small_clinic())
    seen, own_steps = [], []
    with Clinic(home, progress=lambda step, *_: own_steps.append(step)) as server:

        def ask():
            found = server.cases.similar(symptoms=f"{WILT}; {BLIGHT[0]}")
            return {each.prescription for each in found.prescriptions}, codes(found.warnings)[-1]

        save = IndexFiles.save_corpus
        monkeypatch.setattr(
            IndexFiles, "save_corpus", lambda *given: (seen.append(ask()), save(*given), seen.append(ask()))
        )
        load(clinic, tmp_path, [case(f"{WILT} on day {day}", "Fictionol") for day in range(3)], "more.csv")
        both = {"azoxystrobin", "Fictionol"}
        assert seen == [({"azoxystrobin"}, "index_busy"), (both, "index_busy")]
        assert ask()[0] == both
        assert ask()[1] != "index_busy"
    assert own_steps == []


def test_threads_share_the_index_while_records_come_and_go(clinic, tmp_path, home):
    load(clinic, tmp_path, small_clinic())
    is_done = threading.Event()

    def ask():
        while not is_done.wait(0.01):
            assert clinic.cases.similar(symptoms=BLIGHT[0]).diagnoses[0].problem == "late blight"

    with ThreadPoolExecutor(3) as pool, Clinic(home) as other:
        asking = [pool.submit(ask) for _ in range(3)]
        try:
            for _ in range(3):
                added = load(other, tmp_path, [case(BLIGHT[0], "Fictionol", "late blight")], "more.csv")
                assert "Fictionol" in clinic.cases.similar(symptoms=BLIGHT[0]).model_dump_json()
                other.cases.remove(added.source.id)
        finally:
            is_done.set()
    for each in asking:
        each.result()


def test_one_more_record_among_many_reads_none_of_them(clinic, tmp_path, monkeypatch):
    monkeypatch.setattr("plantclinic.cases.following.SMALL_JOB", 40)
    load(clinic, tmp_path, [case(f"{BLIGHT[0]} {number}", "azoxystrobin") for number in range(41)])
    clinic.cases.similar(symptoms=WILT)
    for owner, name in ((Corpus, "restore"), (records, "visible_ids"), (Follower, "_fitted")):
        monkeypatch.delattr(owner, name)
    read, row = [], Corpus._row
    monkeypatch.setattr(Corpus, "_row", lambda *arguments: read.append(1) or row(*arguments))
    assert load(clinic, tmp_path, [case(WILT, "Fictionol")], "more.csv").imported == 1
    assert clinic.cases.similar(symptoms=WILT).prescriptions[0].prescription == "Fictionol"
    assert len(read) == 1


@pytest.mark.usefixtures("every_job_is_large")
def test_a_saved_index_keeps_nothing_of_removed_records(clinic, tmp_path, home, reopened):
    source = load(clinic, tmp_path, [case(WILT, "Fictionol", district="Nowhere")], "gone.csv").source
    load(clinic, tmp_path, small_clinic())
    clinic.cases.remove(source.id)
    saved = (home / "index" / "records.npz").read_bytes()
    assert not any(words in saved for words in (WILT.encode(), b"fictionol", b"nowhere"))
    compacted = reopened(APHIDS[0])
    clinic.index(rebuild=True)
    assert reopened(APHIDS[0]) == compacted


@pytest.mark.usefixtures("every_job_is_large")
def test_an_index_does_not_outlive_its_records(clinic, tmp_path, home, reopened, starter_home):
    source = load(clinic, tmp_path, [case(WILT, "captan")]).source
    shutil.copytree(home / "index", tmp_path / "old")
    clinic.cases.remove(source.id)
    assert not any(WILT.encode() in file.read_bytes() for file in (home / "index").iterdir())
    clinic.close()
    shutil.rmtree(home)
    with Clinic(shutil.copytree(starter_home, home)) as restored:
        load(restored, tmp_path, small_clinic())
    shutil.copytree(tmp_path / "old", home / "index", dirs_exist_ok=True)
    assert reopened(BLIGHT[0]).prescriptions[0].prescription == "azoxystrobin"


@pytest.mark.usefixtures("every_job_is_large")
def test_records_serve_by_their_words_while_their_encoding_is_unfinished(tmp_path, home, clinic):
    def interrupt(step, done, total):
        if step == "Encoding records":
            raise KeyboardInterrupt

    with Clinic(home, progress=interrupt) as importer, pytest.raises(KeyboardInterrupt):
        load(importer, tmp_path, small_clinic())
    found = clinic.cases.similar(symptoms=BLIGHT[0])
    assert (found.diagnoses[0].problem, codes(found.warnings)[-1]) == ("late blight", "index_unfinished")
    with Clinic(home) as importer:
        assert load(importer, tmp_path, small_clinic()).imported == 0
    assert codes(clinic.cases.similar(symptoms=BLIGHT[0]).warnings) == ["history_not_advice"]


def test_without_the_encoder_it_goes_by_words_and_says_so(clinic, tmp_path, monkeypatch):
    def offline(*_):
        raise ModelError("Cannot download it.")

    monkeypatch.setattr(text_encoder, "converted", offline)
    assert "encoder_unavailable" in codes(load(clinic, tmp_path, small_clinic()).warnings)
    found = clinic.cases.similar(symptoms=APHIDS[0])
    assert found.diagnoses[0].problem == "aphids"
    assert "Cannot download it." in found.warnings[-1].message
