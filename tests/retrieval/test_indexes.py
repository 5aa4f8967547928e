import json
from collections import Counter
from itertools import compress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import delete

from plantclinic import Clinic, InputError
from plantclinic.knowledge.retrieval import cataloguer, vector_table
from plantclinic.knowledge.retrieval.dense import _mean_of_best
from plantclinic.knowledge.retrieval.fusion import Fusion
from plantclinic.search.packed import Packed
from plantclinic.search.postings import Lists, Postings
from plantclinic.store import tables

BATS = {"name": "Attic bats", "description": "They roost under the roof."}

texts = st.lists(st.lists(st.integers(0, 8), max_size=6).map(Counter), max_size=8)
scores = st.lists(st.floats(0, 1, width=32), min_size=1, max_size=150).map(np.float32)


@given(texts, st.lists(texts, max_size=3), st.randoms())
def test_an_updated_index_equals_a_new_one(present, additions, random):
    updated = Postings.of(Lists.of(present))
    for added in additions:
        kept = np.array([random.random() < 0.6 for _ in present], np.bool_)
        updated, present = updated.changed(kept, Lists.of(added)), [*compress(present, kept), *added]
    for keyword in range(10):
        holders = [(row, text[keyword]) for row, text in enumerate(present) if keyword in text]
        assert [*zip(*updated.holding(keyword), strict=True)] == holders
    assert [*updated.lengths] == [text.total() for text in present]
    for merged, anew in zip(updated.merged(), Lists.of(present), strict=True):
        assert (merged.dtype, [*merged]) == (anew.dtype, [*anew])


@given(st.integers(0, 2**32 - 1), st.sampled_from([1, 700]), st.integers(1, 3))
def test_vectors_in_8_bits_give_nearly_their_cosines(seed, count, queries):
    rows = np.random.default_rng(seed).standard_normal((count + queries, 384), np.float32)
    stored, asked = np.split(rows / np.linalg.norm(rows, axis=1, keepdims=True), [count])
    kept = np.arange(count) % 3 < 2
    packed = Packed.joined([*map(Packed.of, np.array_split(stored, 2))]).only(kept)
    assert np.allclose(packed.highest_products(asked), (asked @ stored[kept].T).max(axis=0), atol=0.006)


def test_the_largest_levels_do_not_overflow():
    even = np.full((1, 384), 384**-0.5, np.float32)
    assert Packed.of(np.vstack([even, -even])).highest_products(even) == pytest.approx([1, -1], abs=1e-4)


@given(scores, st.sampled_from(["tuned", "paper", "Paper, ranks", "2/1/1"]))
def test_fusion_keeps_an_order_that_all_channels_agree_on(found, weights):
    fusion = Fusion.parse(weights, in_english=True)
    fused = fusion.fused(dict.fromkeys(fusion.weights, found))
    assert (np.diff(fused[np.argsort(found)]) >= -1e-6).all()
    assert not fused[found == 0].any()
    assert fused.max() <= 1 + 1e-6


@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from([-0.5, 0, 0.25, 0.5, 1]))))
def test_a_document_scores_the_mean_of_its_three_nearest_windows(windows):
    owners, cosines = np.array(windows).reshape(-1, 2).T
    best = [sorted(cosines[owners == each])[-3:] or [0] for each in range(4)]
    found = _mean_of_best(owners.astype(np.intp), cosines.astype(np.float32), 4)
    assert found == pytest.approx([*map(np.mean, best)])


def test_the_papers_weights_are_a_preset():
    weights = Fusion.parse("paper", in_english=False).weights
    assert weights == pytest.approx({"bm25": 0.45, "dense": 0.35, "graph": 0.2})


def test_search_follows_what_another_process_replaces_and_removes(with_models, home, files, titles):
    assert titles(with_models.search("rodents"))[0] == "Cellar rats"
    files[0].write_text(json.dumps(BATS))
    with Clinic(home) as other:
        other.knowledge.add(files[0])
        assert "Cellar rats" not in titles(with_models.search("rodents"))
        assert with_models.search("bats roosting").hits[0].channels.keys() >= {"bm25", "dense"}
        other.knowledge.remove(*files)
    assert with_models.search("bats roosting").hits == []


@pytest.mark.parametrize("damage", [lambda path: path.write_bytes(b"damaged"), lambda path: path.unlink()])
def test_a_lost_index_is_made_anew(with_models, home, damage):
    before = with_models.search("grubs in the roots")
    for path in (home / "knowledge-index").iterdir():
        damage(path)
    with Clinic(home) as clinic:
        assert clinic.knowledge.search("grubs in the roots") == before


def test_adding_again_encodes_only_what_changed(with_models, home, files):
    steps = []
    with Clinic(home, progress=lambda step, done, total: steps.append((step, total))) as clinic:
        clinic.knowledge.add(files)
        assert not {step for step, _ in steps} & {
            "Encoding passages",
            "Extracting facts",
            "Indexing keywords",
        }
        files[0].write_text(files[0].read_text().replace("after dark", "by day"))
        clinic.knowledge.add(files)
    assert max(total for step, total in steps if step == "Encoding passages") <= 2


def test_a_search_neither_waits_for_an_import_nor_does_its_work(
    with_models, home, write_sheets, titles, monkeypatch
):
    monkeypatch.setattr(cataloguer, "FEW_CHUNKS", 0)
    seen, own_steps = {}, []
    with Clinic(home, progress=lambda step, *_: own_steps.append(step)) as server:
        server.index("knowledge")
        own_steps.clear()

        def search_meanwhile(step, done, total):
            if step not in seen:
                found = server.knowledge.search("grubs or bats")
                seen[step] = titles(found), [note.code for note in found.warnings]
                assert server.knowledge.show("Glass weevil").node.name == "Glass weevil"

        with Clinic(home, progress=search_meanwhile) as importer:
            importer.knowledge.add(write_sheets("more.jsonl", [BATS]))
        assert server.knowledge.search("bats").hits[0].channels.keys() >= {"bm25", "dense"}
    assert own_steps == []
    for step, is_found in (
        ("Indexing keywords", False),
        ("Extracting facts", True),
        ("Encoding passages", True),
    ):
        found, warnings = seen[step]
        assert ("Glass weevil" in found, "Attic bats" in found) == (True, is_found)
        assert warnings == ["search_still_indexing"]


def test_one_more_sheet_leaves_the_large_files_alone(with_models, home, write_sheets, titles, monkeypatch):
    monkeypatch.setattr(cataloguer, "FEW_CHUNKS", 5)
    monkeypatch.setattr(vector_table, "_RECENT_WINDOWS", 5)
    with Clinic(home) as other:
        other.index("knowledge", rebuild=True)
    large = [path for path in (home / "knowledge-index").glob("*.npz") if "recent" not in path.name]
    before = [path.read_bytes() for path in large]
    with_models.add(write_sheets("more.jsonl", [BATS]))
    assert len(large) >= 3
    assert [path.read_bytes() for path in large] == before
    with Clinic(home) as other:
        assert titles(other.knowledge.search("flying mammals roosting", weights="0/1/0"))[0] == "Attic bats"


def test_the_graph_is_rebuilt_from_the_documents(knowledge, clinic):
    before = knowledge.show("Glass weevil")
    with clinic._parts.database.writing() as connection:
        connection.execute(delete(tables.facts))
    assert knowledge.show("Glass weevil") != before
    assert clinic.index("graph", rebuild=True) == []
    assert knowledge.show("Glass weevil") == before
    with pytest.raises(InputError, match='"photos" is no index'):
        clinic.index("photos")


def test_a_new_clinic_searches_the_starter_until_it_is_turned_off(home, files, titles, monkeypatch):
    monkeypatch.delenv("PLANTCLINIC_STARTER_KNOWLEDGE")
    with Clinic(home) as clinic:
        knowledge = clinic.knowledge
        for query, title in (("black spots on roses", "Rose black spot"), ("小麦条锈病怎么治", "小麦条锈病")):
            [hit] = knowledge.search(query, limit=1).hits
            assert (hit.document.title, hit.document.is_starter) == (title, True)
        assert knowledge.documents() == []
        assert len(knowledge.documents(starter=True)) > 100
        with pytest.raises(InputError, match="STARTER_KNOWLEDGE"):
            knowledge.remove(hit.document.id)
        knowledge.add(files)
        assert titles(knowledge.search("orange pustules under the leaves"))[0] == "Moon rust"
    monkeypatch.setenv("PLANTCLINIC_STARTER_KNOWLEDGE", "false")
    with Clinic(home) as clinic:
        assert "Rose black spot" not in titles(clinic.knowledge.search("black spots on roses"))


def test_a_model_reads_no_starter_sheet_and_only_when_documents_are_added(
    home, files, model_server, monkeypatch
):
    monkeypatch.delenv("PLANTCLINIC_STARTER_KNOWLEDGE")
    monkeypatch.setenv("PLANTCLINIC_LLM_URL", model_server.url)
    monkeypatch.setenv("PLANTCLINIC_LLM_MODEL", "fictional")
    model_server.script("no JSON")
    with Clinic(home) as clinic:
        evidence = [each for edge in clinic.knowledge.show("rose rust").graph.edges for each in edge.evidence]
        assert {each.starter for each in evidence} == {True}
        assert not model_server.prompts
        assert [note.code for note in clinic.knowledge.add(files[1]).warnings] == ["graph_model_skipped"]
    assert all("斑病" in prompt for prompt in model_server.prompts)
