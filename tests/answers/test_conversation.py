import pytest

from plantclinic import NotFoundError

BEETLE, LONGHORN = "What does the glass beetle attack?", "杨星天牛为害什么植物？"
VAGUE = "My tomato leaves have brown spots"


@pytest.mark.parametrize(
    ("questions", "subject", "told"),
    [
        ((BEETLE, "and how do I control it?"), "Glass beetle", "Prune"),
        ((BEETLE, "what do they look like?", "any natural enemies?"), "Glass beetle", "lacewings"),
        ((BEETLE, "what about the lantern moth?"), "Lantern moth", "Oak"),
        ((BEETLE, "Who won the football last night?", "how do I control it?"), "Glass beetle", "Prune"),
        ((BEETLE, "How do I control early blight?", "what causes it?"), "Early blight", "Alternaria"),
        ((LONGHORN, "那用什么药？"), "杨星天牛", "辛硫磷"),
        ((LONGHORN, "它怎么越冬"), "杨星天牛", "树干内"),
        (("Which pests attack elm?", "how do I control the second?"), "Lantern moth", "webbed"),
        (("How do I control moon rust?", "beans"), "Moon rust", "wide rows"),
        (("How do I control moon rust?", "on my roses"), "Moon rust", "lowest leaves"),
        ((VAGUE, "they have concentric rings"), "Early blight", "rings"),
        (("Which pests attack elm?", "the second"), "Lantern moth", "orange and hairy"),
        ((f"{VAGUE}, but no white mold",), "Early blight", "rings"),
        ((VAGUE, "late blight"), "Late blight", "white mold"),
    ],
)
def test_a_turn_carries_on_from_the_last(talk, questions, subject, told):
    answer = talk(*questions)
    assert answer.status == "answered", answer.answer
    assert [each for each in answer.subjects if each.startswith(subject)] == answer.subjects != []
    assert told in answer.answer


def test_a_vague_description_gets_a_question_whose_yes_and_no_part_the_candidates(talk):
    first = talk(VAGUE)
    assert (first.status, len(first.subjects), len(first.questions)) == ("clarify", 2, 1)
    assert sorted([*talk(VAGUE, "yes").subjects, *talk(VAGUE, "no").subjects]) == sorted(first.subjects)


@pytest.mark.parametrize(
    ("question", "status"),
    [
        ("How do I control coffee leaf rust?", "unknown"),
        ("My mango tree drops its fruit, how do I stop it?", "unknown"),
        ("How do I reset my password?", "refused"),
    ],
)
def test_a_change_of_topic_starts_afresh(talk, question, status):
    answer = talk(BEETLE, question)
    assert (answer.status, answer.subjects) == (status, [])


def test_a_sign_that_is_another_crops_disease_is_no_named_problem(own_reader, tmp_path):
    (tmp_path / "rice.jsonl").write_text('{"name": "Brown spot on rice", "hosts": "Rice"}')
    own_reader.knowledge.add(tmp_path / "rice.jsonl")
    assert "From the description alone" in own_reader.ask("brown spots on my tomato leaves").answer
    answer = own_reader.ask("brown spots on my tomato leaves, what do I spray?", region="FR")
    assert (answer.status, answer.replies) == ("clarify", ["Yes", "No", "I am not sure"])


def test_a_follow_up_with_nothing_before_it_is_asked_back(talk):
    assert talk("and how do I control it?").status == "clarify"
    assert talk("那用什么药？").status == "clarify"


def test_a_conversation_is_kept_for_its_owner_until_it_is_forgotten(reader):
    first = reader.ask(BEETLE, owner="north")
    second = reader.ask("how do I control it?", conversation=first.conversation.upper(), owner="north")
    assert reader.answers.conversation(first.conversation, owner="north") == [first, second]
    with pytest.raises(NotFoundError):
        reader.ask("and then?", conversation=first.conversation, owner="south")
    reader.answers.forget(first.conversation, owner="north")
    for gone in (first, reader.ask(BEETLE, owner="north", keep=False)):
        with pytest.raises(NotFoundError):
            reader.answers.conversation(gone.conversation, owner="north")


def test_a_conversation_outlives_its_document(own_reader):
    first = own_reader.ask(BEETLE)
    own_reader.knowledge.remove(first.sources[0].document)
    assert own_reader.ask("how do I control it?", conversation=first.conversation).status == "unknown"
    assert own_reader.answers.conversation(first.conversation)[0] == first
