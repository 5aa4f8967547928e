import json
import re
import secrets
import threading
import time

import httpx
import pytest
from browsing import assert_usable, expect, tab
from fictional_library import MARKUP, opened
from lxml import html
from model_server import Failure, ModelServer, Paced
from serving import client_as, served, text_of

from plantclinic.web.app import create_app
from plantclinic.web.ask.layout import blocks_of

DAMAGE = "What damage does the glass beetle do?"
VAGUE = "My tomato leaves have brown spots"
SPRAY = "What do I spray against late blight on tomato?"
REWORDED = "The caterpillars eat ragged holes in young foliage."


@pytest.fixture(scope="module")
def app(library):
    return create_app(library)


@pytest.fixture(scope="module")
def with_accounts(library):
    return create_app(library, accounts=True)


@pytest.fixture
def grower(library, with_accounts):
    return lambda: client_as(library, "grower", secrets.token_hex(4), with_accounts)


@pytest.fixture(scope="module")
def writing(library):
    """A scripted model, and the address of a server that it words answers for."""
    with ModelServer() as model:
        clinic = opened(library._parts.settings.home, LLM_URL=model.url, LLM_MODEL="fictional")
        with clinic, served(create_app(clinic)) as address:
            yield model, address


def ask(client, question, **fields):
    return client.post("/api/v1/questions", json={"question": question, **fields})


def shown(client, question, **fields):
    return html.fromstring(client.post("/ask", data={"question": question, **fields}).text)


def events(lines):
    name = None
    for line in lines:
        if line.startswith("event: "):
            name = line[7:]
        elif line.startswith("data: "):
            yield name, json.loads(line[6:])


def held_back(go_on, hangs_up=False):
    """The model writes one sentence, and no more until it is told to."""

    def reply(prompt):
        sentence = {"ids": [int(re.search(r"\[(\d+)\] .*holes", prompt)[1])], "text": REWORDED}
        return Paced(
            [json.dumps({"sentences": [sentence]})[:-2], "]}"], lambda: not go_on.wait(90) or hangs_up
        )

    return reply


def test_a_conversation_is_carried_on_listed_and_deleted_by_its_owner_alone(grower):
    own, other = grower(), grower()
    first, later = ask(own, DAMAGE).json(), ask(own, VAGUE).json()
    address = f"/api/v1/conversations/{first['conversation']}"
    second = ask(own, "how do I control it?", conversation=first["conversation"]).json()
    assert "sticky bands" in second["answer"]

    listed = own.get("/api/v1/conversations?limit=1").json()
    assert [(each["question"], each["turns"]) for each in listed["items"]] == [(DAMAGE, 2)]
    rest = own.get("/api/v1/conversations", params={"cursor": listed["next"]}).json()
    assert ([each["id"] for each in rest["items"]], rest["next"]) == ([later["conversation"]], None)
    assert own.get(f"{address}?limit=1").json() == {"items": [first], "next": "1"}
    assert own.get(f"{address}?cursor=1").json() == {"items": [second], "next": None}

    carried_on = {"question": "and then?", "conversation": first["conversation"]}
    refused = [
        other.get(address),
        other.delete(address),
        other.get(f"/ask/{first['conversation']}"),
        other.post(f"/ask/{first['conversation']}/delete"),
        other.post("/api/v1/questions", json=carried_on),
        other.post("/api/v1/questions/stream", json=carried_on),
    ]
    assert {each.status_code for each in refused} == {404}
    assert other.get("/api/v1/conversations").json()["items"] == []
    assert own.delete(address).status_code == 204
    assert VAGUE in text_of(own.get("/ask/earlier"))
    assert "kept here" in text_of(own.post(f"/ask/{later['conversation']}/delete"))


def test_a_reply_that_is_sent_again_is_not_taken_for_a_second(grower):
    client, chosen = grower(), secrets.token_hex(6)
    assert ask(client, VAGUE, conversation=chosen, after=0).json()["status"] == "clarify"
    once, again = (ask(client, "Yes", conversation=chosen, after=1).json() for _ in range(2))
    assert once == again
    assert len(client.get(f"/api/v1/conversations/{chosen}").json()["items"]) == 2
    assert ask(client, "No", conversation=chosen, after=1).json()["error"]["code"] == "conflict"
    assert ask(client, "No", conversation=chosen, after=9).json()["error"]["code"] == "conflict"
    stale = client.post(
        "/api/v1/questions/stream", json={"question": "No", "conversation": chosen, "after": 1}
    )
    *_, (name, data) = events(stale.iter_lines())
    assert (name, data["error"]["code"]) == ("error", "conflict")


@pytest.mark.parametrize("lang", ["en", "zh", "fr"])
def test_each_offered_reply_is_understood(library, lang):
    def after(question, place):
        first = library.ask(question, lang=lang)
        return first, library.ask(first.replies[place], conversation=first.conversation, lang=lang)

    (first, yes), (_, no), (_, unsure) = (after(VAGUE, place) for place in range(3))
    assert sorted([*yes.subjects, *no.subjects]) == sorted(first.subjects)
    assert unsure.status in ("answered", "clarify")
    first, picked = after("What are the symptoms of moon rust?", 0)
    assert (len(first.replies), picked.subjects) == (2, ["Moon rust on rose"])


def test_the_country_is_asked_for_and_then_options_are_cards_and_a_ban_stands_out(client):
    page = shown(client, SPRAY)
    assert page.xpath("//*[contains(@class, 'replies')]//button/@value") == ["France"]
    state = {name: page.forms[0].fields[name] for name in ("conversation", "after")}
    page = shown(client, "half a thought", reply="France", **state)
    turn = page.get_element_by_id("turn-1")
    assert ["FICTIONAL A" in each.text_content() for each in turn.find_class("option")] == [True]
    assert [each for each in turn.xpath(".//li") if each.text_content().startswith("FICTIONAL A")] == []
    assert "banned mancozeb" in turn.xpath(".//details[@open]")[0].text_content()
    assert page.forms[0].fields["region"] == "FR"
    assert "plantclinic " not in turn.text_content()


def test_a_french_question_reaches_the_register(client):
    client.get("/ask?lang=fr")
    page = shown(client, "Quel produit contre le mildiou de la tomate ?", region="FR")
    assert "FICTIONAL A" in page.find_class("option")[0].text_content()


def test_a_later_ban_shows_on_an_answer_that_gave_no_options(library, client):
    answer = ask(client, "What is azoxystrobin used for?", region="NZ").json()
    assert (answer["region"], answer["consultation"]) == ("NZ", None)
    assert "DO NOT USE" not in text_of(client.get(f"/ask/{answer['conversation']}"))
    library.add_ban("azoxystrobin", region="NZ", source="a FICTIONAL decree")
    assert "DO NOT USE azoxystrobin" in text_of(client.get(f"/ask/{answer['conversation']}"))


def test_an_emergency_is_an_alert_with_nothing_else(client):
    (turn,) = shown(client, "My son drank some pesticide").xpath("//main//article[@id]")
    assert "Call your local emergency number" in turn.xpath(".//*[@role='alert']")[0].text_content()
    assert turn.xpath(".//button | .//details") == []


def test_a_question_and_a_quote_stay_text(client):
    page = shown(client, f"Where does the glass beetle overwinter? {MARKUP}")
    assert page.xpath("//main//img") == []
    assert MARKUP in page.xpath("//blockquote")[0].text_content()


def test_a_refused_question_comes_back_whole(client):
    typed = "aphids " * 700
    page = shown(client, typed, region="FR")
    assert (page.forms[0].fields["question"], page.forms[0].fields["region"]) == (typed, "FR")
    assert "4000" in page.xpath("//form//*[@role='alert']")[0].text_content()


def test_an_answers_text_is_laid_out_without_loss():
    text = (
        "Rust\nIt is a fungus. [1][2]\n\nControl:\n- Prune. [1]\n- Rake\n\nHosts: elm [1], oak [2]\n\n"
        "Rust – BANNED, though the documents name them. Do not use: DDT [2]\n\n防治：\n- 剪枝。 [3]"
    )
    blocks = blocks_of(text)
    assert [(each.kind, each.tone, len(each.items)) for each in blocks] == [
        ("title", "", 0),
        ("paragraph", "", 0),
        ("heading", "", 2),
        ("paragraph", "", 0),
        ("paragraph", "danger", 0),
        ("heading", "", 1),
    ]
    words = (
        block.label
        + "".join(
            f"{words}{number or ''}" for line in (block.text, *block.items) for words, number, _ in line
        )
        for block in blocks
    )
    assert re.sub(r"\W", "", "".join(words)) == re.sub(r"\W", "", text)


def test_text_arrives_through_a_socket_while_the_model_still_writes(writing):
    (model, address), go_on = writing, threading.Event()
    model.script(held_back(go_on))
    sent = {"json": {"question": DAMAGE}, "headers": {"Accept-Encoding": "gzip"}, "timeout": 120}
    with httpx.stream("POST", f"{address}/api/v1/questions/stream", trust_env=False, **sent) as response:
        coming = events(response.iter_lines())
        assert next(coming) == ("draft", {"text": ""})
        assert REWORDED in next(coming)[1]["text"]
        go_on.set()
        *_, (name, answer) = coming
    assert (name, answer["method"]) == ("answer", "model")


def test_an_answer_is_kept_for_a_client_that_went_away(writing):
    (model, address), go_on, chosen = writing, threading.Event(), secrets.token_hex(6)
    model.script(held_back(go_on))
    sent = {"question": DAMAGE, "conversation": chosen, "after": 0}
    with httpx.Client(base_url=f"{address}/api/v1", trust_env=False, timeout=120) as client:
        with client.stream("POST", "/questions/stream", json=sent) as response:
            next(data for _, data in events(response.iter_lines()) if data["text"])
        assert client.get(f"/conversations/{chosen}").status_code == 404
        go_on.set()
        for _ in range(1200):
            if client.get(f"/conversations/{chosen}").is_success:
                break
            time.sleep(0.05)
        requests = len(model.requests)
        assert REWORDED in client.post("/questions", json=sent).json()["answer"]
    assert len(model.requests) == requests


def test_a_models_failure_does_not_tell_where_it_is(writing):
    model, address = writing
    model.script(Failure(401))
    response = httpx.post(
        f"{address}/api/v1/questions", json={"question": DAMAGE}, trust_env=False, timeout=120
    )
    assert "model_unavailable" in [each["code"] for each in response.json()["warnings"]]
    assert model.url not in response.text


def test_a_draft_is_shown_and_then_withdrawn_in_a_browser(browser, writing):
    (model, address), go_on = writing, threading.Event()
    model.script(held_back(go_on, hangs_up=True))
    with tab(browser, address, 390) as page:
        page.goto("/ask")
        page.get_by_label("Your question").fill(DAMAGE)
        page.get_by_role("button", name="Send").click()
        expect(page.locator("#turns")).to_contain_text(REWORDED)
        expect(page.locator("#turns")).to_contain_text("This is a draft")
        go_on.set()
        expect(page.locator("#turn-0")).to_contain_text("Larvae chew irregular holes")
        expect(page.locator("#turns")).not_to_contain_text(REWORDED)


def test_a_follow_up_whose_answer_was_lost_and_a_citation_in_a_browser(page):
    page.goto("/ask")
    question = page.get_by_label("Your question")
    question.fill(DAMAGE)
    question.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    assert question.input_value() == DAMAGE
    question.press("Enter")
    expect(page.locator("#turn-0")).to_contain_text("irregular holes")

    page.route("**/ask/stream", lambda route: (route.fetch(), route.abort()), times=1)
    question.fill("How do I control it?")
    question.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Your question is kept")
    expect(question).to_have_value("How do I control it?")
    page.get_by_role("button", name="Send again").click()
    expect(page.locator("#turn-1")).to_contain_text("sticky bands")
    expect(question).to_have_value("")
    assert_usable(page, "ask")

    page.locator("#turn-1 li", has_text="sticky bands").get_by_role("button").first.press("Enter")
    meant = page.get_by_role("dialog").locator(".meant")
    expect(meant).to_contain_text("sticky bands")
    meant.get_by_role("link").click()
    expect(page.locator("#passage")).to_have_text("Trap the larvae with sticky bands on the trunk.")
    expect(page.locator("#passage")).to_be_in_viewport()
    page.go_back()
    expect(page.locator("article.turn")).to_have_count(2)
