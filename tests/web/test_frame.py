import re
import tomllib
from pathlib import Path
from string import Formatter

import pytest
from browsing import assert_usable
from serving import text_of

from plantclinic import web
from plantclinic.web import assets
from plantclinic.web.messages import own_messages, without_flags
from plantclinic.wording import catalogue

FOLDER = Path(web.__file__).parent
TEMPLATES = {file: file.read_text(encoding="utf-8") for file in FOLDER.glob("templates/**/*.*")}


def test_every_message_has_each_language_with_the_same_blanks():
    for code, languages in own_messages().items():
        assert set(languages) == {"en", "zh", "fr"}, code
        blanks = {
            frozenset(part[1] for part in Formatter().parse(each) if part[1]) for each in languages.values()
        }
        assert len(blanks) == 1, code


def test_no_message_is_worded_twice():
    codes = [
        code for file in FOLDER.glob("wording/*") for code in tomllib.loads(file.read_text(encoding="utf-8"))
    ]
    assert sorted({code for code in codes if codes.count(code) > 1 or code in catalogue()}) == []


def test_templates_name_only_messages_that_exist():
    named = {code for text in TEMPLATES.values() for code in re.findall(r"""\bt\(["'](\w+)["'][,)]""", text)}
    assert named
    assert named - own_messages().keys() - catalogue().keys() == set()


def test_no_template_turns_escaping_off_or_has_inline_code():
    unsafe = re.compile(r"\|\s*safe\b|autoescape|<style|\sstyle=|\son[a-z]+=[\"']|<script(?![^>]*\ssrc=)")
    assert [file.name for file, text in TEMPLATES.items() if unsafe.search(text)] == []


@pytest.mark.parametrize(
    ("headers", "query", "heading"),
    [
        ({}, "", "That did not work"),
        ({"Accept-Language": "de-DE, zh-CN;q=0.9, en;q=0.8"}, "", "操作未完成"),
        ({"Accept-Language": "zh-CN"}, "?lang=fr", "Cela n'a pas fonctionné"),
        ({}, "?lang=xx", "That did not work"),
    ],
)
def test_a_page_is_in_the_readers_language(client, headers, query, heading):
    response = client.get(f"/nowhere{query}", headers=headers)
    assert response.status_code == 404
    assert heading in text_of(response)


def test_a_chosen_language_is_remembered(client):
    client.get("/nowhere?lang=zh")
    assert "操作未完成" in text_of(client.get("/nowhere"))


def test_a_program_gets_a_code(client):
    assert client.get("/healthz").json() == {"status": "ok"}
    assert client.get("/api/v1/nowhere").json()["error"]["code"] == "not_found"


def test_only_the_current_assets_are_kept_for_good(client):
    assert "immutable" in client.get(assets.address("base.css")).headers["cache-control"]
    assert client.get("/static/older/base.css").headers["cache-control"] == "no-cache"


def test_a_flag_becomes_its_fields_label():
    assert without_flags("Give --crop, not 2--3.", "en") == "Give “Crop”, not 2--3."


def test_a_failure_is_usable_in_a_browser(page):
    page.goto("/nowhere")
    assert_usable(page, "failure")
