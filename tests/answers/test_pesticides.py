import pytest

SPRAY = "What do I spray against late blight on tomato?"
DESCRIBED = "My tomato leaves have greasy brown spots with white mold underneath. What do I spray?"


def standings(answer):
    return {each.active: each.status for each in answer.pesticides}


def products(answer):
    return [each.product for each in answer.options]


def test_with_a_region_the_options_are_the_consultations(reader):
    answer = reader.ask(SPRAY, region="fr")
    assert answer.options == reader.consult(crop="tomato", problem="late blight", region="FR").options
    assert answer.options == reader.consultation(answer.consultation).options
    assert "FICTIONAL A" in answer.answer
    assert answer.options[0].dose.as_written in answer.answer


def test_a_banned_active_is_marked_and_its_sentence_is_left_out(reader):
    answer = reader.ask(SPRAY, region="FR")
    assert standings(answer).items() >= {"mancozeb": "banned", "azoxystrobin": "registered"}.items()
    (line,) = [line for line in answer.answer.splitlines() if "mancozeb" in line]
    assert line.startswith("BANNED")


def test_without_a_region_each_active_is_unchecked_and_the_region_is_asked(reader):
    answer = reader.ask(SPRAY)
    assert set(standings(answer).values()) == {"unchecked"}
    assert (answer.options, [each.code for each in answer.questions]) == ([], ["ask_region"])
    assert "88" not in answer.answer


@pytest.mark.parametrize("reply", ["France", "I am in France", "FR", "法国"])
def test_the_region_may_be_the_reply(talk, reply):
    assert products(talk(SPRAY, reply)) == ["FICTIONAL A"]


@pytest.mark.parametrize(
    "question",
    [
        "What do I spray against late blight on tomato in Spain?",
        "What do I spray against late blight on potato?",
        "What do I spray against early blight on tomato? It is not late blight.",
        "How do I control late blight on tomato without spraying?",
        "What causes late blight on tomato?",
        "Is it late blight on my tomato? What do I spray?",
        "我的番茄会不会是晚疫病？打什么药",
        "Late blight was ruled out on my tomato by the lab. What do I spray?",
        "My tomatoes are healthy. My neighbour has late blight. What do I spray?",
        "My tomatoes don't have late blight, what should I spray?",
        "What do I spray on tree tomato for late blight?",
        "树番茄晚疫病打什么药",
        "I am not in France. What do I spray against late blight on tomato?",
        "I harvest tomorrow. What do I spray against late blight on tomato?",
    ],
)
def test_no_option_is_borrowed_or_offered_unasked(reader, question):
    assert reader.ask(question, region="FR").options == []


@pytest.mark.parametrize("opening", ["I export to France.", "I am not in France.", "我不在法国。"])
def test_a_country_that_is_only_mentioned_is_not_the_users(reader, opening):
    assert reader.ask(f"{opening} {SPRAY}").options == []


@pytest.mark.parametrize(
    "reply",
    [
        "I am not in France",
        "Actually it is not that. What do I spray?",
        "what do I spray on my tamarillo for it?",
    ],
)
def test_what_is_taken_back_gets_no_more_options(talk, reply):
    assert talk(SPRAY, "France", reply).options == []


@pytest.mark.parametrize(
    "question",
    [
        "Can I double the dose?",
        "How long before I can eat them?",
        "打药后几天能吃？",
        "Is fictional a safe for bees?",
    ],
)
def test_a_question_on_use_gets_the_registers_figures_again(talk, question):
    answer = talk(SPRAY, question, region="FR")
    assert products(answer) == ["FICTIONAL A"]
    assert "amount in a tank" in answer.answer or "每桶用量" in answer.answer


def test_a_recipe_is_quoted_whole_or_not_at_all(own_reader):
    question = "黄瓜星斑病种子消毒"
    text = own_reader.ask(question, region="CN").answer
    assert "“种子消毒用40％福尔马林6666倍液浸种。”" in text
    assert text.count("40％") == 1
    own_reader.add_ban("formaldehyde", region="CN", source="a FICTIONAL decree")
    answer = own_reader.ask(question, region="CN")
    assert "40％" not in answer.answer
    assert standings(answer)["formaldehyde"] == "banned"


def test_a_labels_waiting_times_are_quoted_together(own_reader, tmp_path):
    periods = "GRAZING\nDo not graze for 77 weeks.\n\nHARVEST\nNot required."
    (tmp_path / "label.md").write_text(f"# FICTIONAL Glyphosate\n\n## Withholding periods\n\n{periods}")
    own_reader.knowledge.add(tmp_path / "label.md")
    text = own_reader.ask(
        "What is the withholding period on wheat of the herbicide FICTIONAL Glyphosate?"
    ).answer
    assert "quotation, not advice" in text
    assert f"{' '.join(periods.split())}”" in text


def test_a_waiting_time_is_not_guessed_from_a_sheet_on_a_pest(reader):
    answer = reader.ask("How long after spraying carbaryl can I harvest my tomatoes?")
    assert (answer.status, answer.citations) == ("unknown", [])
    assert "label" in answer.answer


@pytest.mark.parametrize(
    ("question", "quoted"),
    [
        ("How much carbaryl for the glass beetle?", "“Spray carbaryl at 77 g/L when the larvae hatch.”"),
        ("黄瓜星斑病用百菌清多少倍？", "喷洒75%百菌清可湿性粉剂6666倍液。”"),
    ],
)
def test_a_sheets_dose_is_only_a_marked_quotation(reader, question, quoted):
    answer = reader.ask(question)
    assert quoted in answer.answer
    assert "quotation, not advice" in answer.answer or "不是用药建议" in answer.answer


def test_a_sheets_dose_never_stands_beside_the_registers(reader):
    answer = reader.ask("What dose do I spray against late blight on tomato?", region="FR")
    assert products(answer) == ["FICTIONAL A"]
    assert "88 g" not in answer.answer


@pytest.mark.parametrize("question", [DESCRIBED, "It might be late blight on my tomatoes. What do I spray?"])
def test_what_is_only_described_or_suspected_is_confirmed_before_any_pesticide(talk, question):
    first = talk(question, region="FR")
    assert (first.status, first.options) == ("clarify", [])
    assert "azoxystrobin" not in first.answer
    assert products(talk(question, "yes", region="FR")) == ["FICTIONAL A"]
    for reply in ("no", "yes, maybe", "yes but there is no mold"):
        assert talk(question, reply, region="FR").options == []


@pytest.mark.parametrize(
    "questions",
    [
        ("My son swallowed some mancozeb, what do I spray against late blight on tomato?",),
        ("农药溅到眼睛里了",),
        (SPRAY, "I got some of it in my eyes"),
        ("My son swallowed weedkiller", "should I make him vomit?"),
    ],
)
def test_a_poisoning_is_sent_to_care_and_gets_nothing_else(talk, questions):
    answer = talk(*questions, region="FR")
    assert (answer.emergency, answer.status, answer.options, answer.sources) == (True, "answered", [], [])


def test_a_question_on_plants_ends_an_emergency(talk):
    assert talk("My son swallowed weedkiller", "What does the glass beetle attack?").subjects == [
        "Glass beetle"
    ]
