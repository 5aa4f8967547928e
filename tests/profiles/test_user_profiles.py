import re
from pathlib import Path

import pytest

from plantclinic.errors import InputError
from plantclinic.knowledge.profiles import Profiles

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "profiles.md"
HEAD = """
[[profiles]]
crops = ["Okra"]
problem = "leaf  curl"
spray = "can_help"
signs.zh = "叶片卷曲。"
"""
MEASURE = '[[profiles.measures]]\nkind = "{kind}"\nen = "{text}"\n'
ABOUT = '[profiles.about]\nhosts.en = "Okra and cotton."\n'
STAGE = '[[profiles.stages]]\nfirst = {first}\nlast = {last}\nverdict = "too_early"\nen = "Wait."\n'


def load(folder, text, encoding="utf-8"):
    (folder / "mine.toml").write_text(text, encoding=encoding)
    return Profiles.load(folder)


def test_a_missing_folder_gives_the_shipped_profiles(tmp_path):
    assert Profiles.load(tmp_path / "absent").pairs() == Profiles.load().pairs()


def test_the_example_in_the_manual_adds_a_profile(tmp_path):
    example = re.search(r"```toml\n(\[sources.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    profiles = load(tmp_path, example)
    assert set(profiles.pairs()) - set(Profiles.load().pairs()) == {("pepper", "verticillium wilt")}
    measures = profiles.find("pepper", "verticillium wilt").measures("en")
    assert [measure.kind for measure in measures] == ["prevention", "monitoring", "non_chemical"]
    assert "2 years" in measures[0].text
    assert measures[0].source.publisher == "UC IPM"


def test_one_language_is_enough_and_names_ignore_case_and_spacing(tmp_path):
    assert load(tmp_path, HEAD).find("okra", "Leaf Curl").signs("fr") == "叶片卷曲。"


def test_a_profile_replaces_the_shipped_one_for_its_crops_only(tmp_path):
    profiles = load(tmp_path, HEAD.replace("Okra", "tomato").replace("leaf  curl", "aphids"))
    assert profiles.find("tomato", "aphids").measures("en") == []
    assert profiles.find("cucumber", "aphids").measures("en")
    assert Profiles.load().find("tomato", "aphids").measures("en")


def test_a_profile_for_one_crop_wins_over_one_for_any_crop(tmp_path):
    profiles = load(tmp_path, HEAD.replace("Okra", "*").replace("leaf  curl", "aphids"))
    assert profiles.find("okra", "aphids").signs("zh") == "叶片卷曲。"
    assert profiles.find("wheat", "aphids").has_stage_advice


def test_a_shared_block_replaces_the_shipped_one_wherever_it_is_included(tmp_path):
    profiles = load(tmp_path, '[[shared.dry-leaves.measures]]\nkind = "prevention"\nen = "Use drip lines."')
    assert "Use drip lines." in [
        measure.text for measure in profiles.find("tomato", "leaf mold").measures("en")
    ]


def test_a_byte_order_mark_and_stray_files_are_tolerated(tmp_path):
    (tmp_path / "._mine.toml").write_bytes(b"\x00\x05\x16\x07")
    (tmp_path / "notes.txt").write_text("not toml")
    assert load(tmp_path, HEAD, "utf-8-sig").find("okra", "leaf curl")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[profiles]\n", "not valid TOML"),
        (HEAD + "sprays = 1", "profiles.0.sprays"),
        (HEAD.replace('spray = "can_help"', ""), "profiles.0.spray: Field required"),
        (HEAD.replace("can_help", "useless"), 'needs a "why"'),
        (HEAD.replace("叶片卷曲。", " "), "at least one of en, zh and fr"),
        (HEAD + 'include = ["dry-leafs"]', "no file defines [shared.dry-leafs]"),
        (HEAD + MEASURE.format(kind="cure", text="Weed."), "'prevention', 'monitoring'"),
        (HEAD + MEASURE.format(kind="prevention", text="Rotate for 3 years."), "figure needs a source"),
        (HEAD + MEASURE.format(kind="threshold", text="Act at one a leaf."), "threshold needs a source"),
        (HEAD + MEASURE.format(kind="timing", text="Early.") + 'source = "x"', "no file defines [sources.x]"),
        (HEAD + MEASURE.format(kind="timing", text="Early.") + 'crops = ["ocra"]', '"ocra" is not one of'),
        (HEAD + STAGE.format(first=40, last=30), "first (40) is after last (30)"),
        (HEAD + STAGE.format(first=0, last=100), "stages.0.last"),
        (
            HEAD + STAGE.format(first=0, last=30) + STAGE.format(first=30, last=40),
            "two verdicts for stage 30",
        ),
        (HEAD + ABOUT, "about.sources: Field required"),
        (HEAD + ABOUT + "sources = []", "about.sources"),
        (HEAD + ABOUT + 'sources = ["x"]', "no file defines [sources.x]"),
        (HEAD + ABOUT.replace("hosts", "host") + 'sources = ["x"]', "about.host"),
        (HEAD + 'about.sources = ["x"]', "give at least one text"),
        (HEAD + HEAD, "leaf curl on okra is already defined"),
    ],
)
def test_a_faulty_file_gives_one_line_with_its_name_and_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=re.escape(cause)) as raised:
        load(tmp_path, text)
    assert "mine.toml" in str(raised.value)
    assert "\n" not in str(raised.value)


def test_another_encoding_is_refused(tmp_path):
    with pytest.raises(InputError, match="not UTF-8"):
        load(tmp_path, HEAD, "gb18030")


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "profiles").write_text("")
    with pytest.raises(InputError, match="not a readable folder"):
        Profiles.load(tmp_path / "profiles")
