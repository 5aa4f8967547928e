import re
from pathlib import Path

import pytest
from public_surface import present, promised

import plantclinic
from plantclinic import Clinic
from plantclinic.settings import Settings

ROOT = Path(__file__).resolve().parents[2]
SETTINGS = {f"PLANTCLINIC_{name.upper()}" for name in Settings.model_fields}
_NAME = re.compile(r"PLANTCLINIC_(?!TESTS_)[A-Z_]*[A-Z]\b")


@pytest.fixture(scope="module")
def surface(tmp_path_factory):
    with Clinic(tmp_path_factory.mktemp("surface")) as clinic:
        return present(clinic)


def test_no_promise_is_broken(surface):
    if broken := promised() - surface:
        lines = [f"- {line}" for line in sorted(broken)] + [
            f"+ {line}" for line in sorted(surface - promised())
        ]
        advice = "Users rely on each line with -, which no longer holds. Keep it, and add beside it."
        pytest.fail("\n".join([advice, *lines]), pytrace=False)


def test_what_is_new_is_promised_on_purpose(surface):
    if new := surface - promised():
        advice = (
            "These would be public for ever. If they are meant to be, run: python tests/public_surface.py"
        )
        pytest.fail("\n".join([advice, *sorted(new)]), pytrace=False)


def test_what_a_public_method_returns_can_be_imported(surface):
    returned = {
        name
        for line in surface
        if "() returns: " in line
        for name in re.findall(r"\b[A-Z]\w+", line.split(": ")[1])
    }
    assert returned - {*plantclinic.__all__} == {"Iterator", "None", "Self"}


def test_the_reference_lists_every_setting_with_its_default():
    rows = re.findall(
        r"^\| (`PLANTCLINIC_.*?) \|(.*?)\|", (ROOT / "docs/reference.md").read_text("utf-8"), re.M
    )
    said = {name: default for names, default in rows for name in _NAME.findall(names)}
    assert said.keys() == SETTINGS
    for name, field in Settings.model_fields.items():
        figures = re.findall(r"\w+", said[f"PLANTCLINIC_{name.upper()}"].replace(",", ""))
        if figures and isinstance(field.default, int | float):
            assert str(field.default).lower() in figures, name


def test_no_page_or_message_names_a_setting_that_does_not_exist():
    files = [
        *ROOT.glob("docs/*.md"),
        ROOT / "README.md",
        *ROOT.glob("src/**/*.py"),
        *ROOT.glob("src/**/*.toml"),
    ]
    named = {(file.name, name) for file in files for name in _NAME.findall(file.read_text("utf-8"))}
    known = SETTINGS | {"PLANTCLINIC_LLM", "PLANTCLINIC_VLM"}
    assert {(file, name) for file, name in named if name not in known} == set()
