import pytest

from plantclinic.models.search_models import reranker, search_encoders
from plantclinic.models.text_encoder import OnnxTextEncoder
from plantclinic.progress import silent
from plantclinic.settings import Settings


def test_meaning_finds_what_shares_no_word(with_models, titles):
    found = with_models.search("mice in the barn")
    assert (titles(found)[0], found.hits[0].channels) == ("Cellar rats", {"dense": 1})


def test_meaning_crosses_languages(with_models):
    def best(query, language):
        hits = with_models.search(query, weights="0/1/0", limit=6).hits
        return next(hit.document.title for hit in hits if hit.document.language == language)

    assert best("老鼠夜里咬粮食袋", "en") == "Cellar rats"
    assert best("round silver spots and holes in the leaves", "zh").endswith("斑病")


@pytest.mark.parametrize(
    "query", ["mice in the barn", "round silver spots and holes in the leaves", "tomato"]
)
def test_fewer_hits_are_the_first_of_more(with_models, query):
    def best(limit):
        return [(hit.document.title, hit.score) for hit in with_models.search(query, limit=limit).hits]

    assert [best(limit) for limit in (1, 2, 3)] == [best(6)[:limit] for limit in (1, 2, 3)]


def test_the_second_encoder_is_spared_where_no_other_language_could_be_a_hit(with_models, monkeypatch):
    used, encode = set(), OnnxTextEncoder.encode
    monkeypatch.setattr(
        OnnxTextEncoder, "encode", lambda *given: used.add(given[0].identity) or encode(*given)
    )
    with_models.search("mice in the barn", limit=1)
    assert len(used) == 1
    with_models.search("mice in the barn", limit=6)
    assert len(used) == 2


def test_the_end_of_a_long_chunk_and_of_a_long_query_is_read(with_models, write_sheets):
    filler = "The yearly report lists the members of the committee and its accounts. " * 15
    ending = "Bees swarm from the hive in spring, and make honey. " * 4 + "So the queen is replaced."
    with_models.add(write_sheets("long.jsonl", [{"name": "Minutes", "text": filler + ending}]))
    hit = with_models.search("honeybee colonies", weights="0/1/0").hits[0]
    start, end = hit.passages[0].focus
    assert with_models.read(hit.document.id).text[start:end].endswith("the queen is replaced.")
    long_query = filler + "Rodents gnaw my grain sacks at night. " * 40
    found = with_models.search(long_query, weights="0/1/0")
    assert "Cellar rats" in [hit.document.title for hit in found.hits[:2]]


def test_an_english_reranker_reads_only_english(with_models):
    hits = with_models.search("tomato leaves", limit=6, rerank=True).hits
    assert {(hit.document.language, hit.reranked) for hit in hits} >= {("en", True), ("zh", False)}
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert not any(hit.reranked for hit in with_models.search("番茄叶片", rerank=True).hits)
    assert not any(hit.reranked for hit in with_models.search("tomato leaves").hits)


def test_the_reranker_prefers_the_passage_that_answers():
    model = reranker(Settings(), silent)
    passages = ["Aphids are often found near ants.", "Wash aphids off with a jet of water to remove them."]
    near, answering = model.scores("How do I get rid of aphids?", passages)
    assert answering > near + 2
    assert model.scores("How do I get rid of aphids?", passages[:1]) == near


@pytest.mark.parametrize("role", ["english", "multilingual"])
def test_tokens_are_counted_past_the_limit(role):
    model = getattr(search_encoders(Settings(search_encoder=None), silent), role).model
    assert model.count("leaf " * 300) >= 302
    assert len(model.runner.tokenizer.tokens(["leaf " * 300])[0]) == model.max_tokens


def test_the_reranker_changes_a_close_order(clinic, write_sheets, titles):
    near = {"name": "Notes", "text": "How aphids get rid of ants: aphids, aphids."}
    answering = {
        "name": "Advice",
        "text": "To get rid of aphids, wash them off the plant with a jet of water.",
    }
    clinic.knowledge.add(write_sheets("a.jsonl", [near, answering]))
    orders = [
        titles(clinic.knowledge.search("How do I get rid of aphids?", rerank=on)) for on in (False, True)
    ]
    assert orders == [["Notes", "Advice"], ["Advice", "Notes"]]


def test_a_long_chinese_query_is_encoded_whole_only_where_that_counts(with_models, files, monkeypatch):
    query = "今年的收成很好，大家都很高兴。" * 6 + "老鼠夜里咬粮食袋"
    encoded, encode = [], OnnxTextEncoder.encode
    monkeypatch.setattr(OnnxTextEncoder, "encode", lambda *given: encoded.extend(given[1]) or encode(*given))

    def is_read_whole(**options):
        encoded.clear()
        with_models.search(query, **options)
        return query in encoded

    assert not is_read_whole()
    assert [query.startswith(text) for text in encoded] == [True]
    assert is_read_whole(weights="paper")
    with_models.remove(files[1])
    assert is_read_whole()
