"""The profiles state their sources' facts, and must not borrow their sentences."""

import json
import re

import pytest
from python_calamine import CalamineWorkbook

from plantclinic.knowledge.profiles import shipped_folder


def english_runs(text):
    words = re.findall(r"[a-z0-9]+", text.lower())
    return (" ".join(words[start : start + 8]) for start in range(len(words) - 7))


def chinese_runs(text):
    characters = "".join(re.findall("[\u4e00-\u9fff]+", text))
    return (characters[start : start + 15] for start in range(len(characters) - 14))


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from strings(inner)


def english_sheets(folder):
    return strings(list(map(json.loads, (folder / "uc-ipm.jsonl").read_bytes().splitlines())))


def chinese_sheets(folder):
    for path in sorted(folder.glob("cropdp/*.xls")):
        # Given the path, the reader would trust the suffix, and some of these files are XLSX.
        with path.open("rb") as file:
            yield from strings(
                CalamineWorkbook.from_filelike(file).get_sheet_by_index(0, load_merged_cells=True).to_python()
            )


@pytest.mark.parametrize(("runs", "sheets"), [(english_runs, english_sheets), (chinese_runs, chinese_sheets)])
def test_no_profile_shares_a_run_of_words_with_the_fact_sheets(shared_data, runs, sheets):
    files = [file.model_dump(exclude={"sources"}) for file in shipped_folder().values()]
    ours = {run for text in strings(files) for run in runs(text)}
    theirs = list(sheets(shared_data / "factsheets"))
    assert len(ours) > 1000
    assert len(theirs) > 1000
    assert {run for text in theirs for run in ours.intersection(runs(text))} == set()
