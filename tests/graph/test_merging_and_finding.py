from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plantclinic import NotFoundError
from plantclinic.knowledge.graph.merger import Kin
from plantclinic.knowledge.graph.merging import Merges
from plantclinic.store import facts
from plantclinic.store.facts import StoredName


def pest(name, latin="", english="", more=""):
    return {"name": name, "英文名": english, "简介": f"{name}{latin}属鳞翅目。{more}"}


def test_one_thing_under_several_names_is_one_node(shelf):
    shelf.sheets(
        pest("虚构夜蛾", "Fictia una", "Phantom moth", "为害杨树。分布于河南省。"),
        pest("虛構夜蛾", more="为害杨。分布于河南。"),
        pest("假想夜蛾", "Fictia una"),
        {"name": "Phantom Moth", "hosts": "Poplars", "description": "It occurs in Henan."},
    )
    assert shelf.same("虚构夜蛾", "假想夜蛾", "phantom moths", "FICTIA UNA")
    edges = [edge for edge in shelf.graph.whole().edges if edge.relation != "same_as"]
    assert [(edge.object, len(edge.evidence)) for edge in edges] == [("plant:poplar", 3), ("region:henan", 3)]
    assert len(set(shelf.graph.subjects().values())) == 1


def test_a_disease_is_told_by_its_host_in_any_language(shelf):
    shelf.sheets(
        {"name": "番茄白粉病", "简介": "纯属虚构。"},
        {"name": "Powdery mildew", "hosts": "Tomato"},
        {"name": "Powdery mildew", "hosts": "Roses"},
    )
    assert shelf.same("番茄白粉病", "tomato powdery mildew", "powdery mildew on tomatoes")
    assert not shelf.same("番茄白粉病", "rose powdery mildew")
    assert [node.name for node in shelf.graph.show("powdery mildew").others] == ["Powdery mildew (Roses)"]


def test_hosts_in_prose_tell_diseases_of_one_name_apart_too(shelf):
    shelf.sheets(
        *({"name": "Rust", "description": f"It infects {host}."} for host in ("roses", "pears", "rose"))
    )
    assert sorted(shelf.graph.subjects().values()) == ["disease:pear/pearrust", *["disease:rose/rust"] * 2]


def test_different_things_are_not_chained(shelf):
    shared = {"英文名": "Pear phantom rot", "病原": "Fictia putrida"}
    shelf.sheets(
        {"name": "梨虚构病", **shared},
        {"name": "梨假想病", **shared},
        {"name": "Pear phantom rot", "description": "Made up."},
        pest("甲号夜蛾", "Fictia prima", "Phantom moth"),
        {"name": "Phantom moth", "scientific name": "Fictia altera"},
        pest("乙号夜蛾", "Fictia tertia", "Phantom loopers"),
        {"name": "Phantom loopers", "description": "Made up."},
        pest("丙号蚜", english="Aphid"),
        {"name": "Aphids", "description": "Made up."},
        {"name": "First fly", "other names": "Second fly"},
        {"name": "Second fly", "other names": "Third fly"},
        {"name": "Third fly", "description": "Made up."},
    )
    assert len(set(shelf.graph.subjects().values())) == 11
    assert not shelf.same("First fly", "Third fly")


def test_a_slip_in_one_sheets_latin_name_joins_nothing(shelf):
    right = [pest("甲号夜蛾", "Fictia prima", more=f"第{number}份。") for number in (1, 2)]
    shelf.sheets(*right, pest("甲号夜蛾", "Fictia altera"), pest("乙号夜蛾", "Fictia altera"))
    assert not shelf.same("甲号夜蛾", "乙号夜蛾")


def test_a_removal_takes_its_own_facts_and_merges_and_no_others(shelf):
    shelf.sheets(
        pest("虚构夜蛾", more="为害桃。"), {"name": "Phantom moth", "hosts": "Oak"}, file="kept.jsonl"
    )
    before = shelf.graph.whole()
    shelf.sheets(pest("虚构夜蛾", english="Phantom moth", more="为害桃、梨。"), file="gone.jsonl")
    assert shelf.objects("Phantom moth", "damages") == {"peach", "pear", "oak"}
    shelf.remove("gone.jsonl")
    assert shelf.graph.whole() == before
    assert not shelf.same("虚构夜蛾", "Phantom moth")


def test_a_question_is_linked_by_its_longest_names(shelf):
    shelf.sheets(
        pest("杨虚构夜蛾", english="Poplar phantom moth", more="为害杨树。分布于河南。"),
        {"name": "Rust", "hosts": "Roses"},
        {"name": "Rust", "hosts": "Pears"},
    )

    def found(question):
        return [(question[start:end], nodes) for start, end, nodes, _ in shelf.graph.find(question)]

    moth, poplar, henan = ("pest:杨虚构夜蛾",), ("plant:poplar",), ("region:henan",)
    assert found("Which pests attack POPLARS in Henan?") == [("POPLARS", poplar), ("Henan", henan)]
    assert found("河南省的楊虛構夜蛾") == [("河南省", henan), ("楊虛構夜蛾", moth)]
    assert found("poplar phantom-moths on wheat") == [("poplar phantom-moths", moth)]
    assert len(found("rust")[0][1]) == 2
    assert found("my roses have rust") == [("roses", ("plant:rose",)), ("rust", ("disease:rose/rust",))]
    assert {"poplar", "杨树"} <= set(shelf.graph.names("plant:poplar"))
    assert len(shelf.graph.places(["plant:poplar"])) == 1
    assert shelf.graph.wider("region:henan") == ["region:centralchina", "region:china"]


def test_an_unknown_name_gets_suggestions(shelf):
    with pytest.raises(NotFoundError, match="empty"):
        shelf.graph.show("anything")
    shelf.sheets({"name": "Phantom moth", "hosts": "Oak"})
    with pytest.raises(NotFoundError, match='Did you mean "Phantom moth"'):
        shelf.graph.show("fantom moth")
    for name in ("", "  ", "%", "oak and more"):
        with pytest.raises(NotFoundError):
            shelf.graph.show(name)


entities = st.sampled_from([f"pest:{letter}" for letter in "abcdefg"])
written = st.sampled_from(["Phantom moth", "Phantom moths", "虚构夜蛾", "Fictia una", "Fictia altera"])
other_names = st.tuples(
    st.sampled_from(["alias", "translation", "scientific"]), written, st.none() | entities
)
sheets = st.tuples(entities, written, st.lists(other_names, max_size=2))


@given(st.lists(st.dictionaries(st.integers(1, 8), st.none() | sheets, max_size=5), max_size=5))
def test_merging_only_the_kin_of_a_change_equals_merging_all(changes):
    def names_of(version, entity, title, others):
        rows = [("title", title, None), *others]
        return [StoredName(version, entity, role, name, name.lower(), target) for role, name, target in rows]

    def seen(merges):
        nodes = [merges.node(f"pest:{letter}") for letter in "abcdefg"]
        return [(node, merges.members(node), merges.sheets(node)) for node in nodes], merges.subjects

    kin, merges, present = Kin(), Merges([]), {}
    for change in changes:
        new = {version: names_of(version, *sheet) if sheet else [] for version, sheet in change.items()}
        present |= new
        merges = kin.merged_anew(merges, new, [*chain(*new.values())])
        assert seen(merges) == seen(Merges([*chain(*present.values())]))


def test_one_more_sheet_does_not_have_the_others_names_read(shelf, monkeypatch):
    shelf.sheets(pest("虚构夜蛾", "Fictia una"), pest("甲号夜蛾", "Fictia prima"))
    assert len(shelf.graph.subjects()) == 2
    shelf.sheets(pest("假想夜蛾", "Fictia una"), file="more.jsonl")
    read, names_where = [], facts.names_where
    monkeypatch.setattr(facts, "names_where", lambda *given: read.extend(names_where(*given)) or read)
    assert len(set(shelf.graph.subjects().values())) == 2
    assert {name.name for name in read if name.role == "title"} == {"假想夜蛾"}
