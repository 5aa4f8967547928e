import pytest
from fictional_library import opened

from plantclinic.errors import InputError, ModelError
from plantclinic.knowledge.graph import building, recipes
from plantclinic.knowledge.graph.facts import Fact
from plantclinic.knowledge.tagging.tags import Tag

SHEETS = [{"name": f"Phantom{number} moth", "hosts": "Oak", "description": "Made up."} for number in range(3)]


class Steps(list):
    def __call__(self, step, done, total):
        self.append((done, total))


class Model:
    identity = "scripted"

    def __init__(self, answers=99):
        self.answers, self.asked = answers, []

    def extract(self, full):
        if len(self.asked) >= self.answers:
            raise ModelError("The endpoint is down.")
        self.asked.append(full.document.title)
        start = full.text.index("Made up")
        ends = {"subject": full.document.title, "subject_type": "pest", "object_type": "plant"}
        fact = {**ends, "relation": "damages", "start": start, "end": start + 7, "extractor": "model"}
        return [
            Fact(**fact, object="zorb tree", quote="Made up"),
            Fact(**fact, object="elm", quote="Not so!"),
        ]


class Trained:
    languages = frozenset({"zh"})

    def __init__(self, identity):
        self.identity, self.texts = identity, []

    def tag(self, texts):
        self.texts += texts
        return [
            [Tag(text.find("幻影藤"), text.find("幻影藤") + 3, "CRO")] * ("幻影藤" in text) for text in texts
        ]


def read_again(shelf, **options):
    steps = Steps()
    shelf.update(steps, **options)
    return steps[-1][1] if steps else 0


def test_only_new_documents_and_new_rules_cause_work(shelf, monkeypatch, home):
    shelf.sheets(*SHEETS)
    assert read_again(shelf) == 0
    shelf.store("more.jsonl", '{"name": "Other moth", "hosts": "Zorb tree"}')
    assert read_again(shelf) == 1
    monkeypatch.setattr(recipes, "RECIPE", recipes.RECIPE + 1)
    before = shelf.graph.whole()
    assert (read_again(shelf), shelf.graph.whole()) == (4, before)
    (home / "vocabulary").mkdir()
    (home / "vocabulary" / "own.toml").write_text('[[crop]]\nname = "zorb"\n')
    assert read_again(shelf) == 4


def test_an_interrupted_run_goes_on_where_it_stopped(shelf, monkeypatch):
    monkeypatch.setattr(building, "_BATCH", 2)

    def interrupt(step, done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        shelf.sheets(*SHEETS, progress=interrupt)
    assert len(shelf.triples()) == 2
    assert (read_again(shelf), len(shelf.triples())) == (1, 3)


def test_a_document_that_goes_while_it_is_read_leaves_nothing(shelf):
    from plantclinic.knowledge.documents.removing import remove_documents

    class Removing(Model):
        def extract(self, full):
            remove_documents(shelf.database, [full.document.id])
            return super().extract(full)

    assert shelf.sheets(*SHEETS, model=Removing()) == []
    assert shelf.graph.whole().nodes == []


def test_a_failed_model_leaves_the_rules_facts_and_goes_on_next_time(shelf):
    (warning,) = shelf.sheets(*SHEETS, model=Model(answers=1))
    assert (warning.code, "down" in warning.message, "2" in warning.message) == (
        "graph_model_failed",
        True,
        True,
    )
    assert len(shelf.triples()) == 4
    again = Model()
    assert (shelf.update(model=again), again.asked) == ([], ["Phantom1 moth", "Phantom2 moth"])
    assert shelf.objects("Phantom2 moth", "damages") == {"oak", "zorb tree"}


def test_new_rules_keep_a_models_facts_without_asking_it(shelf, monkeypatch):
    shelf.sheets(*SHEETS, model=Model())
    before = shelf.graph.whole()
    monkeypatch.setattr(recipes, "RECIPE", recipes.RECIPE + 1)
    assert shelf.update(model=Model(answers=0)) == []
    assert shelf.graph.whole() == before


def test_a_trained_tagger_reads_only_its_language_and_the_sentences_that_matter(shelf):
    shelf.sheets(*SHEETS, {"name": "虚构夜蛾", "简介": "纯属虚构。为害幻影藤。", "防治": "摘除卵块并烧毁。"})
    assert shelf.objects("虚构夜蛾", "damages") == set()
    tagger = Trained("first")
    assert (read_again(shelf, tagger=tagger), tagger.texts) == (1, ["为害幻影藤。"])
    assert shelf.objects("虚构夜蛾", "damages") == {"幻影藤"}
    assert [read_again(shelf, tagger=Trained(name)) for name in ("first", "second")] == [0, 1]


def test_a_tagger_that_cannot_load_leaves_the_names_to_do_the_work(shelf):
    class Broken(Trained):
        def tag(self, texts):
            raise ModelError("Its file is gone.")

    (warning,) = shelf.sheets({"name": "虚构夜蛾", "简介": "为害苹果。"}, tagger=Broken("first"))
    assert (warning.code, shelf.objects("虚构夜蛾", "damages")) == ("graph_tagger_failed", {"apple"})
    assert read_again(shelf, tagger=Trained("first")) == 1


def test_indexing_asks_the_language_model_only_when_told_to(clinic, home, tmp_path, model_server):
    (tmp_path / "moth.md").write_text("# Phantom moth\n\nIt eats the leaves of oak at night.")
    clinic.knowledge.add(tmp_path / "moth.md")
    with opened(home) as without, pytest.raises(InputError, match="PLANTCLINIC_LLM_MODEL"):
        without.index(with_model=True)
    model_server.script({"facts": []})
    with opened(home, LLM_URL=model_server.url, LLM_MODEL="fictional") as own:
        assert (own.index("graph", rebuild=True), model_server.requests) == ([], [])
        assert (own.index("graph", with_model=True), len(model_server.requests)) == ([], 1)
