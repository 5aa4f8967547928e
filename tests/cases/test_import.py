import gzip
import subprocess
import sys
from datetime import date

import pytest
from fictional import TODAY
from record_files import CHINESE, VISITS, VOCABULARY, Records
from sqlalchemy import func, select
from xlsxwriter import Workbook

from plantclinic.cases.sources import list_sources, remove_source
from plantclinic.cases.tables import read_queries, read_records
from plantclinic.errors import InputError, NotFoundError, TableError
from plantclinic.results.records import Findings
from plantclinic.store import records as store
from plantclinic.store import tables


@pytest.fixture
def records(home):
    return Records(home)


def rows_on_disk(records):
    with records.database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(tables.records))


def codes(report):
    return [warning.code for warning in report.warnings]


def test_records_keep_their_words_and_gain_standard_actives(records):
    report = records.add(VISITS)
    first, second = records.stored()
    assert (report.imported, report.skipped, report.warnings) == (2, 0, [])
    assert (report.columns["phone"], report.columns["village"]) == ("farmer_contact", None)
    assert (first.date, first.month, first.crop) == (date(2019, 3, 5), None, "Tomato")
    assert (first.diagnosis, first.prescription, first.actives) == (
        "Leaf Curl",
        "Imidacloprid",
        ("imidacloprid",),
    )
    assert (second.prescription, second.actives) == (None, (VOCABULARY.active("sulphur").name,))


def test_no_record_or_report_names_a_farmer(records):
    bad_rows = "Di Example,Di Example,9000000003,,Bean,holes,,,pick them,\n" + "Ed Example," * 11
    reports = [records.add(VISITS + bad_rows), records.add(CHINESE.encode("gbk"))]
    shown = "".join(each.model_dump_json() for each in [*reports, *records.stored()])
    assert [report.imported for report in reports] == [3, 1]
    assert not [word for word in ("Asha", "Example", "900000", "Alpha", "虚构", "138000") if word in shown]


def test_part_of_a_name_is_not_cut_from_a_prescription_or_a_district(records):
    records.add("farmer,district,symptoms,prescription\nNeem Testwala,Testwala,holes,neem oil\n")
    assert [(each.district, each.prescription) for each in records.stored()] == [("Testwala", "neem oil")]


def test_each_skipped_row_has_its_reason(records):
    report = records.add(
        "district,crop,symptoms,advice\n"
        "9999,1234,holes,pick them\n"
        "9999,1234, HOLES ,Pick  them\n"
        "Alpha,Others,-,water less\n"
        "\n"
        "Alpha,Bean,wilt,NA\n"
        "Alpha,Bean,wilt,无\n"
        "Alpha,Bean,wilt, yellow,water less\n"
    )
    assert [(row.row, row.code) for row in report.skipped_rows] == [
        ("3", "duplicate"),
        ("4", "no_description"),
        ("6", "no_answer"),
        ("7", "no_answer"),
        ("8", "malformed"),
    ]
    assert report.skipped_rows[0].reason == "It repeats row 2."
    assert (report.skipped, report.skipped_because["no_answer"]) == (5, 2)
    assert [(each.district, each.crop, each.symptoms) for each in records.stored()] == [(None, None, "holes")]


def test_the_same_file_changes_nothing_and_a_grown_one_adds_its_new_rows(records):
    records.add(VISITS)
    with records.database.reading() as connection:
        before = store.last_change(connection)
    again = records.add(gzip.compress(VISITS.encode()))
    with records.database.reading() as connection:
        assert store.last_change(connection) == before
    assert (again.source, again.skipped_because) == (None, {"already_stored": 2})
    assert records.add(VISITS + "2019-04-01,,,,Bean,holes,,,pick them,\n").imported == 1


def test_the_same_table_as_a_spreadsheet_saves_it_adds_nothing(records):
    records.add(VISITS)
    headings, *rows = (line.split(",") for line in VISITS.splitlines())
    with Workbook(records.folder / "visits.xlsx", {"default_date_format": "d/m/yy"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(2, 0, headings[::-1])
        for number, (row, share) in enumerate(zip(rows, [0.3, 2.5], strict=True), 3):
            sheet.write_row(
                number, 0, [date.fromisoformat(row[0]), row[1], int(row[2]), *row[3:-1], share][::-1]
            )
    respelt = VISITS.replace("2019-03-05", "05/03/2019").replace("2019-03-25", "25/03/2019").replace(",", ";")
    for source in (records.folder / "visits.xlsx", respelt):
        assert records.add(source).skipped_because == {"already_stored": 2}


@pytest.mark.parametrize(
    ("headings", "one", "other"),
    [
        ("farmer", "Asha Testwala", "Cy Example"),
        ("ticket", "1", "2"),
        ("created_on", "2019-03-05 08:00", "2019-03-05 09:30"),
        ("sample brought,irrigated", "yes,no", "no,yes"),
    ],
)
def test_the_same_complaint_from_two_farmers_is_two_records(records, headings, one, other):
    table = f"symptoms,advice,{headings}\n" + "".join(
        f"holes,pick them,{each}\n" for each in (one, other, other)
    )
    assert records.add(table).skipped_because == {"duplicate": 1}
    assert len({record.id for record in records.stored()}) == 2
    assert records.add(table).imported == 0


def test_ids_stay_the_same_between_versions(records):
    records.add(VISITS)
    assert records.stored()[0].id == "b72cd38ca949e3f699cb"


def test_a_bad_cell_loses_its_field_and_not_its_row(records):
    report = records.add(
        "date,setting,outcome,crop,notes,advice\n"
        f"soon,moon,有效,Bean,{'x' * 20_001},wait\n"
        "March 2019,大棚,,Pea,,wait\n"
    )
    first, second = records.stored()
    assert (first.date, first.setting, first.notes, first.outcome) == (None, None, None, "worked")
    assert (second.date, second.month, second.setting) == (None, 3, "greenhouse")
    assert codes(report) == ["import_unreadable_cell"] * 3
    assert '"date"' in report.warnings[0].message


def test_ambiguous_dates_wait_for_an_order(records):
    table = "date,crop,advice\n01/02/2020,Bean,wait\n"
    with pytest.raises(TableError, match=r'visits.csv, row 2: "01/02/2020".*--date-order'):
        records.add(table)
    report = records.add(table + "25/02/20,Pea,wait\n", date_order="mdy")
    assert [each.date for each in records.stored()] == [date(2020, 1, 2), date(2020, 2, 25)]
    assert codes(report) == ["import_short_year", "import_other_date_order"]


def test_each_sheet_has_its_own_headings(records):
    with Workbook(records.folder / "book.xlsx") as book:
        for name, text in {"en": VISITS, "zh": CHINESE, "totals": "crop,count\nBean,2"}.items():
            sheet = book.add_worksheet(name)
            for number, line in enumerate([*text.splitlines(), text.splitlines()[1]]):
                sheet.write_row(number, 0, line.split(","))
    report = records.add(records.folder / "book.xlsx")
    assert (report.imported, [row.row for row in report.skipped_rows]) == (3, ["en!4", "zh!3"])
    assert codes(report) == ["import_sheet_left_out"]


def test_queries_come_one_a_row_and_hold_no_answer(records):
    table = (
        "farmer,crop,symptoms,diagnosis\n"
        + "Asha,Bean,Asha sees holes,beetle\n" * 2
        + "\nCy,,NA,rust\n,Pea,,\n"
    )
    first, second, bad, last = read_queries(records.file(table))
    assert first == second == Findings(crop="Bean", symptoms="[…] sees holes")
    assert isinstance(bad, InputError)
    assert "visits.csv, row 5" in str(bad)
    assert last == Findings(crop="Pea")


def test_queries_say_what_was_not_read(records):
    table = "日期,作物,症状,天气情况,作物（前茬）,诊断结果,防治效果\n"
    table += "不久前,番茄,叶片发黄,连续阴雨,黄瓜,早疫病,说不清\n"
    queries = read_queries(records.file(table.encode("gbk")))
    assert list(queries) == queries.rows == [Findings(crop="番茄", symptoms="叶片发黄")]
    kinds = ["encoding_guessed", "unknown_columns", "doubtful_columns", "unreadable_cell"]
    assert codes(queries) == [f"query_{kind}" for kind in kinds]
    assert not [each for each in queries.warnings if "export" in each.message or "import" in each.message]


def test_names_go_and_the_case_stays(records):
    report = records.add(
        "户主,区县,症状,备注,诊断,效果\n"
        "李小叶、测试丁,Shri Fictional Nagar,小叶,测试丁说顶部小叶卷曲,缺锌,无效果\n"
        ",,黄叶,Mr Fakeman 送样,缺氮,效果不好\n"
    )
    assert report.warnings == []
    assert [(each.district, each.symptoms, each.notes, each.outcome) for each in records.stored()] == [
        ("Shri Fictional Nagar", "小叶", "[…]说顶部小叶卷曲", "failed"),
        (None, "黄叶", "[…] 送样", "failed"),
    ]


def test_records_for_evaluation_keep_their_duplicates(records):
    path = records.file(VISITS + VISITS.splitlines()[1] + "\n,,,,Bean,no answer\n")
    records.add(path)
    assert read_records(path, VOCABULARY) == [*records.stored(), records.stored()[0]]


def test_a_removed_file_is_gone_and_can_be_imported_again(records):
    first, second = records.add(VISITS).source, records.add(records.file(CHINESE, "诊所.csv")).source
    with records.database.writing() as connection:
        confirmed = store.open_batch(connection, "confirmed", TODAY, {}, "c1")
        store.set_active(connection, confirmed, True)
    assert list_sources(records.database) == [first, second]
    assert remove_source(records.database, first.id) == first
    assert (list_sources(records.database), rows_on_disk(records)) == ([second], 1)
    for absent in (first.id, confirmed):
        with pytest.raises(NotFoundError):
            remove_source(records.database, absent)
    assert records.add(VISITS).imported == 2


STALLING_IMPORT = """
import sys, datetime, pathlib
from plantclinic.cases.importing import import_records
from plantclinic.settings import Settings
from plantclinic.store.database import Database
from plantclinic.vocabulary import Vocabulary

def stall(step, done, total):
    if 1 < done < total:
        print("halfway", flush=True)
        sys.stdin.read()

home, file = map(pathlib.Path, sys.argv[1:])
database = Database(home, Settings().database_url)
import_records(database, Vocabulary.load(), file, today=datetime.date(2026, 1, 1), progress=stall)
"""


def test_a_killed_import_loses_nothing_and_can_be_run_again(records):
    records.add(VISITS)
    before = records.stored()
    path = records.file("symptoms,diagnosis\n" + "".join(f"spot {n},rust\n" for n in range(2_500)), "big.csv")
    command = [sys.executable, "-c", STALLING_IMPORT, records.folder, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "halfway\n"
        process.kill()
    assert rows_on_disk(records) > len(before)
    assert (records.stored(), len(list_sources(records.database))) == (before, 1)
    assert records.add(path).imported == 2_500
    assert rows_on_disk(records) == 2_502


def test_the_real_soybean_cases(records, shared_data):
    report = records.add(shared_data / "cases/soybean-reference.csv")
    assert (report.imported, report.warnings) == (310, [])
    assert all(each.diagnosis and each.date is None for each in records.stored())
