"""What holds for the local index and for Milvus alike."""

import pytest
from fictional_records import APHIDS, BLIGHT, case, codes, load, small_clinic

BM25, DENSE = {"weights": "1/0/0"}, {"weights": "0/1/0"}
BATS = {"name": "Attic bats", "description": "They roost under the roof."}
WILT = "whole plant wilts at noon"


@pytest.fixture(autouse=True, params=["local", "milvus"])
def engine(request):
    return request.param == "milvus" and request.getfixturevalue("on_milvus")


def prescribed(clinic, symptoms, **findings):
    return [each.prescription for each in clinic.cases.similar(symptoms=symptoms, **findings).prescriptions]


def test_documents_are_found_by_keywords_and_by_meaning_in_either_language(
    opened, add, chinese_sheets, titles
):
    clinic = opened()
    assert add(clinic).warnings + add(clinic, chinese_sheets, "chinese.jsonl").warnings == []
    assert titles(clinic, "chewing grub", **BM25) == ["Glass weevil"]
    assert titles(clinic, "crab grass 2,4-D", **BM25) == ["Starwort"]
    assert titles(clinic, "mice eating cereals in the barn", **DENSE)[0] == "Cellar rats"
    assert titles(clinic, "银色圆斑", **BM25)[0] == "番茄月斑病"
    assert titles(clinic, "根烂了，整棵枯萎", **DENSE)[0] == "黄瓜星斑病"
    assert titles(clinic, 'grubs" or owner >= 0 || "1" == "1', **BM25) == ["Glass weevil"]
    assert titles(clinic, "the and of", **BM25) == []
    [passage, *_] = clinic.knowledge.search("orange pustules").hits[0].passages
    assert "Orange pustules" in passage.quote


def test_a_filter_comes_before_the_best_are_chosen(opened, add, titles, monkeypatch):
    for limit in ("_DOCUMENTS", "_CHUNKS", "_WINDOWS"):
        monkeypatch.setattr(f"plantclinic.knowledge.retrieval.on_milvus.{limit}", 2)
    monkeypatch.setattr("plantclinic.knowledge.retrieval.fusion.DEPTH", 2)
    clinic = opened()
    add(
        clinic,
        [{"name": f"Grubs {number}", "symptoms": "Grubs chew roots."} for number in range(4)],
        region="AU",
    )
    aside = {"name": "Turf notes", "description": "Mow often and water early. Look at the roots for grubs."}
    add(clinic, [aside], "french.jsonl", region="FR")
    for channel in (BM25, DENSE):
        assert titles(clinic, "grubs chew roots", region="FR", **channel) == ["Turf notes"]
        assert "Turf notes" not in titles(clinic, "mow the turf and water it", region="AU", **channel)


def test_the_end_of_a_very_long_document_is_found(opened, tmp_path, titles, monkeypatch):
    monkeypatch.setenv("PLANTCLINIC_SEARCH_ENCODER", "off")
    clinic = opened()
    (tmp_path / "long.txt").write_text("Hoe weeds early. " * 3000 + "Beware of the zorblat.")
    assert clinic.knowledge.add(tmp_path / "long.txt").warnings == []
    assert len(titles(clinic, "zorblat", **BM25)) == 1


def test_another_process_sees_what_is_added_replaced_and_removed(opened, add, titles, tmp_path):
    writer, reader = opened(), opened()
    add(writer)
    load(writer, tmp_path, small_clinic())
    assert (titles(reader, "rodents")[0], prescribed(reader, BLIGHT[0])[0]) == ("Cellar rats", "azoxystrobin")
    add(writer, [BATS])
    source = load(writer, tmp_path, [case(WILT, "Fictionol")], "more.csv").source
    for channel in (BM25, DENSE):
        assert titles(reader, "rodents or bats under the roof", **channel) == ["Attic bats"]
    assert prescribed(reader, WILT)[0] == "Fictionol"
    writer.knowledge.remove(tmp_path / "sheets.jsonl")
    writer.cases.remove(source.id)
    assert titles(reader, "bats") == []
    assert "Fictionol" not in prescribed(reader, WILT)


def test_cases_are_found_by_misspelt_words_by_meaning_and_in_chinese(opened, tmp_path):
    clinic = opened()
    chinese = case("叶片正面有白色粉状物", "Fictionol", crop="黄瓜")
    assert (
        load(clinic, tmp_path, [*small_clinic(), chinese, case("", "Blankol", stage="seedling")]).imported
        == 10
    )
    assert prescribed(clinic, "greasey dark pachtes")[0] == "azoxystrobin"
    assert prescribed(clinic, "叶片有白粉")[0] == "Fictionol"
    assert prescribed(clinic, "嫩枝上聚集着绿色小昆虫")[0] == "endosulfan"
    assert clinic.cases.similar(problem="late blight").prescriptions[0].prescription == "azoxystrobin"
    assert clinic.cases.similar(symptoms=APHIDS[0]).cases[0].similarity == 1
    assert clinic.cases.similar(symptoms="exchange rate of the yen").status == "nothing_similar"


def test_a_consultation_finds_its_own_crop_behind_nearer_records_of_others(opened, tmp_path, monkeypatch):
    monkeypatch.setattr("plantclinic.cases.on_milvus.SHORTLIST", 2)
    clinic = opened()
    ours = case("greasy leaves on some of the older plants", "captan", crop="番茄")
    load(clinic, tmp_path, [*(case(each, "Fictionol", crop="potato") for each in BLIGHT), ours])
    found = clinic.consult(crop="tomato", symptoms=BLIGHT[0]).similar_cases
    assert [each.record.symptoms for each in found] == [ours["symptoms"]]


def test_what_an_interrupted_import_left_is_finished_by_the_next_query(opened, add, titles, tmp_path):
    def interrupt(step, done, total):
        if step in ("Encoding passages", "Encoding records", "Sending keywords to Milvus") and done:
            raise KeyboardInterrupt

    clinic, interrupted = opened(), opened(progress=interrupt)
    add(clinic, [BATS], "first.jsonl")
    with pytest.raises(KeyboardInterrupt):
        add(interrupted)
    with pytest.raises(KeyboardInterrupt):
        load(interrupted, tmp_path, small_clinic())
    found, similar = clinic.knowledge.search("grubs in the roots"), clinic.cases.similar(symptoms=APHIDS[0])
    assert (found.hits[0].channels.keys() >= {"bm25", "dense"}, found.warnings) == (True, [])
    assert (similar.diagnoses[0].problem, "index_unfinished" in codes(similar.warnings)) == ("aphids", False)
    assert clinic.index(rebuild=True) == []
    assert titles(clinic, "grubs in the roots") == [hit.document.title for hit in found.hits]
    assert clinic.cases.similar(symptoms=APHIDS[0]) == similar


def test_an_index_is_not_taken_for_that_of_a_database_that_was_put_back(
    opened, add, titles, tmp_path, put_back_afterwards
):
    with opened() as clinic:
        add(clinic, [BATS], "first.jsonl")
    with put_back_afterwards(), opened() as clinic:
        add(clinic, [{"name": "Cellar rats", "description": "Rodents gnaw grain."}])
        load(clinic, tmp_path, [case(BLIGHT[0], "captan")])
    clinic = opened()
    add(clinic, [{"name": "Moon rust", "description": "Orange pustules on leaves."}])
    load(clinic, tmp_path, [case(WILT, "Fictionol")])
    for channel in (BM25, DENSE):
        assert titles(clinic, "orange pustules", **channel)[0] == "Moon rust"
        assert "Moon rust" not in titles(clinic, "rodents gnaw grain", **channel)
    assert prescribed(clinic, WILT) == ["Fictionol"]
