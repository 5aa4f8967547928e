import csv
from dataclasses import replace
from decimal import Decimal

import pytest
from fictional import altered

from plantclinic.errors import InputError
from plantclinic.evaluation.rating import Output, read_ratings, write_sheets
from plantclinic.readers.tables import read_table
from plantclinic.readers.writers import write_table
from plantclinic.results.photo_outcomes import Advised

A = Advised(
    product="FICTIONAL A",
    registration="0-A",
    dose_min=Decimal("2.0"),
    dose_max=Decimal("2.0"),
    unit="L/ha",
    phi_days=7,
    last_stage=89,
    as_written="2.0 L/ha",
)
A_IN_PROSE = Advised(
    product="**Fictional a**", dose_max=Decimal(2), unit="l per ha", phi_days=7, as_written="two litres"
)
B, C = altered(A, product="FICTIONAL B"), altered(A, product="FICTIONAL C")
OUTPUTS = [
    Output("whole", "one.jpg", "wheat", "leaf rust", [A, B], "FR"),
    Output("bare", "one.jpg", "wheat", "leaf rust", [A_IN_PROSE], "FR"),
    Output("whole", "two.jpg", "wheat", "loose smut", [], "FR"),
    Output("bare", "two.jpg", "wheat", "loose smut", [C], "FR"),
]
PESTICIDE, DOSE = "pesticide ok (yes or no)", "dose ok (yes or no)"


@pytest.fixture
def folder(tmp_path):
    write_sheets(OUTPUTS, tmp_path / "sheets", seed=1)
    return tmp_path / "sheets"


def opened(path):
    (sheet,) = read_table(path).sheets
    return sheet.headings, [row.cells for row in sheet.rows]


def filled(path, answers=None, yes="yes"):
    """`answers` are by product and heading."""
    headings, rows = opened(path)
    for row in rows:
        for heading in headings:
            if heading.endswith("(yes or no)") and heading not in row:
                row[heading] = (answers or {}).get((row["product"], heading), yes)
    return headings, rows


def fill(path, answers=None, yes="yes"):
    write_table(path, *filled(path, answers, yes))


def test_sheets_give_no_system_away(folder):
    _, rows = opened(folder / "rater-1.xlsx")
    assert sorted(row["product"] for row in rows) == [
        "FICTIONAL A",
        "FICTIONAL B",
        "FICTIONAL C",
        "NO PESTICIDE",
    ]
    assert not any(word in str(rows) for word in ("whole", "bare", ".jpg", "0-A", "litres", "89"))


def test_order_comes_from_the_seed_alone(tmp_path):
    outputs = [replace(OUTPUTS[0], item=str(n), advice=[altered(A, phi_days=n)]) for n in range(12)]

    def orders(name, given, seed):
        sheets = write_sheets(given, tmp_path / name, seed)[:2]
        return [[row["advised PHI"] for row in opened(sheet)[1]] for sheet in sheets]

    first, second = orders("a", outputs, 1)
    assert first != second
    assert orders("b", outputs[::-1], 1) == [first, second] != orders("c", outputs, 2)


def test_a_formula_stays_text(tmp_path):
    sheet, *_ = write_sheets([replace(OUTPUTS[0], advice=[Advised(product="=1+1")])], tmp_path / "new", 0)
    assert opened(sheet)[1][0]["product"] == "=1+1"


def test_it_writes_over_nothing(folder):
    with pytest.raises(InputError, match="not empty"):
        write_sheets(OUTPUTS, folder, seed=2)


def test_the_arbiter_settles_only_what_is_disputed(folder):
    wrong = {("FICTIONAL C", PESTICIDE): "no"}
    fill(folder / "rater-1.xlsx", wrong | {("FICTIONAL B", DOSE): "no"})
    fill(folder / "rater-2.xlsx", wrong)
    waiting = read_ratings(folder)
    assert waiting.awaiting == [("whole", "one.jpg")]
    assert waiting.agreement == {"pesticide": 1, "dose": 0.75, "phi": 1, "safe": 1}
    assert waiting.kappa == {"pesticide": 1, "dose": 0, "phi": None, "safe": None}
    assert read_ratings(folder) == waiting
    (sheet,) = waiting.arbiter_sheets
    (row,) = opened(sheet)[1]
    assert (row["product"], row[PESTICIDE], row.get(DOSE)) == ("FICTIONAL B", "agreed", None)

    fill(sheet, yes="no")
    settled = read_ratings(folder)
    assert not settled.awaiting
    assert {output: (each.pesticide, each.dose) for output, each in settled.verdicts.items()} == {
        ("whole", "one.jpg"): (True, False),
        ("bare", "one.jpg"): (True, True),
        ("whole", "two.jpg"): (True, True),
        ("bare", "two.jpg"): (False, True),
    }


def test_a_new_dispute_leaves_the_arbiters_work_alone(folder):
    headings, rows = filled(
        folder / "rater-1.xlsx", {("FICTIONAL B", DOSE): "no", ("FICTIONAL C", DOSE): "no"}
    )
    fill(folder / "rater-1.xlsx", {("FICTIONAL B", DOSE): "no"})
    fill(folder / "rater-2.xlsx")
    fill(*read_ratings(folder).arbiter_sheets)
    work = (folder / "arbiter.xlsx").read_bytes()
    write_table(folder / "rater-1.xlsx", headings, rows)
    assert read_ratings(folder).awaiting == [("bare", "two.jpg")]
    assert (folder / "arbiter.xlsx").read_bytes() == work
    assert [row["product"] for row in opened(folder / "arbiter-2.xlsx")[1]] == ["FICTIONAL C"]


@pytest.mark.parametrize(
    ("yes", "no", "encoding"),
    [("Y", "n", "utf-8"), ("Oui", "NON ", "cp1252"), ("是", "否", "gb18030"), ("1", "0", "utf-16")],
)
def test_a_sheet_as_people_save_it(folder, yes, no, encoding):
    headings, rows = filled(folder / "rater-1.xlsx", {("FICTIONAL B", DOSE): no}, yes)
    lines = sorted([row.get(heading, "") for heading in headings] for row in rows)
    with (folder / "Rater 1 (done).csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=";").writerows(
            [["Ratings"], [], map(str.upper, headings), [], *lines, [""] * 5]
        )
    fill(folder / "rater-2.xlsx", {("FICTIONAL B", DOSE): "no"})
    ratings = read_ratings(folder)
    assert (ratings.awaiting, ratings.kappa["dose"]) == ([], 1)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda rows: rows[1].pop(DOSE), 'rater-1.csv, line 3: "dose ok" is not rated'),
        (lambda rows: rows[1].update({DOSE: "maybe"}), 'line 3: "maybe" under "dose ok"'),
        (lambda rows: rows[1].update({DOSE: "-1"}), "neither yes nor no"),
        (lambda rows: rows[0].update(id="r0"), "line 2: its id is not in the key"),
        (lambda rows: rows[0].update(id=rows[1]["id"]), "only some columns are sorted"),
        (lambda rows: rows.append(rows[0] | {DOSE: "no"}), "line 6: .* contradicts"),
        (lambda rows: rows.pop(), "is not rated, and 3 more"),
    ],
)
def test_a_fault_names_its_row(folder, spoil, cause):
    headings, rows = filled(folder / "rater-1.xlsx")
    spoil(rows)
    write_table(folder / "rater-1.csv", headings, rows)
    fill(folder / "rater-2.xlsx")
    with pytest.raises(InputError, match=cause):
        read_ratings(folder)


def test_an_unfilled_sheet_and_a_missing_key(folder):
    fill(folder / "rater-1.xlsx")
    with pytest.raises(InputError, match="no filled sheet whose name starts with rater-2"):
        read_ratings(folder)
    with pytest.raises(InputError, match=r"key\.csv: there is no such file"):
        read_ratings(folder.parent)
