from contextlib import closing
from datetime import date

import pytest
from fictional import TODAY, blight
from fictional_records import case
from record_files import store_rows
from sqlalchemy import JSON, Date, column, func, insert, select, table

from plantclinic import Clinic, InputError
from plantclinic.cases import listing
from plantclinic.cases.sources import remove_source
from plantclinic.results.history import ConsultationSearch, Search, Selection
from plantclinic.store.backends import backend_for
from plantclinic.store.schema import upgrade
from plantclinic.store.tables import record_listings

ROWS = [
    case(
        "greasy patches", "azoxystrobin", "Late Blight", date="2024-05-06", district="ALPHA", region="North"
    ),
    case("叶片发黄，有蚜虫", "吡虫啉", "蚜虫", crop="黄瓜", date="2024-06-03", district="甲区"),
    case("Feuilles tachées", "soufre", "mildiou", crop="concombre", date="2024-04-01", district="Ａlpha."),
    case("no aphids, but white flies on 100% of plants", "2,4-D", date="2024-06-03"),
    case("पत्ती मुड़ रही है", "imidacloprid", "Fictional Twist", crop="Fictional Gourd", month="3"),
]


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def book(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "postgres":
            patch.setenv("PLANTCLINIC_DATABASE_URL", request.getfixturevalue("postgres").new_url())
        clinic = Clinic(tmp_path_factory.mktemp("history"), today=lambda: TODAY)
    with clinic:
        store_rows(clinic, ROWS)
        yield clinic


def found(clinic, **search):
    rows = clinic._parts.casebook.records(Search(**search), limit=9)
    assert clinic._parts.casebook.count_records(Search(**search)) == len(rows)
    return [[row["symptoms"] for row in ROWS].index(record.symptoms) for _, record in rows]


def history(clinic, owner=None, **search):
    rows = clinic._parts.casebook.consultations(ConsultationSearch(**search), owner=owner, limit=9)
    return [each.id for _, each in rows]


@pytest.mark.parametrize(
    ("search", "rows"),
    [
        ({}, [3, 1, 0, 2, 4]),
        ({"q": "發黃"}, [1]),
        ({"q": "西红柿"}, [3, 0]),
        ({"q": "晚疫"}, [0]),
        ({"q": "TACHEE"}, [2]),
        ({"q": "greas patch"}, [0]),
        ({"q": "reasy"}, []),
        ({"q": "मुड़"}, [4]),
        ({"q": "imidacloprid"}, [1, 4]),
        ({"q": "2,4-D"}, [3]),
        ({"q": "gr_asy"}, []),
        ({"q": "g%y\0"}, []),
        ({"crop": "cucumbers"}, [1, 2]),
        ({"crop": "fictional  GOURD", "problem": "fictional twist"}, [4]),
        ({"problem": "mildiou"}, [0, 2]),
        ({"problem": "mildiou", "crop": "番茄"}, [0]),
        ({"problem": "番茄晚疫病"}, [0]),
        ({"problem": "pucerons"}, [1]),
        ({"problem": "aleurodes"}, [3]),
        ({"district": "alpha"}, [0, 2]),
        ({"district": "north"}, [0]),
        ({"start": "2024-05-06", "end": "2024-06-02"}, [0]),
        ({"end": "2024-05-06"}, [0, 2]),
        ({"start": "0001-01-01", "end": "9999-12-31"}, [3, 1, 0, 2]),
    ],
)
def test_records_are_found_by_any_name_the_latest_first(book, search, rows):
    assert found(book, **search) == rows


def test_a_period_cannot_end_before_it_starts(book):
    with pytest.raises(InputError, match="ends before"):
        found(book, start="2024-02-01", end="2024-01-01")


def test_pages_follow_on_from_a_key(book):
    casebook = book._parts.casebook
    first = casebook.records(Search(), limit=1)
    assert first + casebook.records(Search(), before=first[0][0], limit=9) == casebook.records(
        Search(), limit=9
    )


def test_a_correction_moves_a_consultation_and_is_counted_once(book):
    def counted():
        board = book._parts.casebook.dashboard(Selection(start=TODAY))
        return board.consultations, {each.name: each.cases for each in board.problems}

    wrong, other = blight(book, owner="north", symptoms="叶片有水渍状病斑"), blight(book, owner="south")
    assert counted() == (2, {"late blight": 2})
    book.cases.confirm(wrong.id, problem="early blight")
    assert counted() == (1, {"late blight": 1, "early blight": 1})
    assert history(book) == [other.id, wrong.id]
    assert history(book, problem="late blight") == history(book, confirmed=False) == [other.id]
    for search in (
        {"problem": "早疫病"},
        {"q": "early"},
        {"q": "水渍"},
        {"confirmed": True},
        {"owner": "north"},
    ):
        assert history(book, **search) == [wrong.id]
    assert history(book, status="healthy") == history(book, end="2025-09-30") == []
    book.cases.withdraw(wrong.id)
    assert counted() == (2, {"late blight": 2})


def test_a_reply_is_listed_in_place_of_its_consultation(clinic):
    first = clinic.consult(crop="番茄", symptoms="it looks odd")
    assert history(clinic, crop="tomato", status="uncertain") == [first.id]
    clinic.consult(continues=first.id, problem="late blight", district="Gamma")
    assert history(clinic) == history(clinic, problem="mildiou", district="gamma") == [first.id]


def test_a_file_is_listed_whole_and_goes_whole(clinic, monkeypatch):
    monkeypatch.setattr(listing, "_RECORDS_AT_ONCE", 2)
    source = store_rows(clinic, ROWS).source
    assert found(clinic) == [3, 1, 0, 2, 4]
    remove_source(clinic._parts.database, source.id)
    assert found(clinic) == []
    with clinic._parts.database.reading() as connection:
        assert connection.scalar(select(func.count()).select_from(record_listings)) == 0


def test_a_name_that_the_clinic_adds_reaches_stored_records(clinic, home):
    store_rows(clinic, ROWS)
    assert found(clinic, crop="tomato") == [3, 0]
    (home / "vocabulary").mkdir()
    (home / "vocabulary" / "own.toml").write_text('[[crop]]\nname = "tomato"\nen = ["fictional gourd"]')
    with Clinic(home) as reopened:
        assert found(reopened, crop="tomato") == [3, 0, 4]


def test_what_was_stored_before_there_were_listings_is_listed(clinic, tmp_path):
    asked, older = blight(clinic, district="Alpha"), tmp_path / "older"
    older.mkdir()
    fields = {"id": "a", "date": "2024-05-06", "crop": "番茄", "symptoms": ROWS[0]["symptoms"]}
    rows = {
        "record_batches": {"id": 1, "name": "old.csv", "day": TODAY, "active": True, "columns": {}},
        "records": {"batch_id": 1, "id": "a", "fields": fields, "cells": {}},
        "record_changes": {"batch_id": 1},
        "consultations": {"id": asked.id, "owner": "local", "day": TODAY, "status": asked.status}
        | {"snapshot_version": 1, "snapshot": asked.model_dump(mode="json")},
    }
    with closing(backend_for(older, None)) as backend, backend.writing() as connection:
        upgrade(connection, "0008")
        for name, row in rows.items():
            kinds = {dict: JSON, date: Date}
            columns = (column(key, kinds.get(type(value))) for key, value in row.items())
            connection.execute(insert(table(name, *columns)), row)
    with Clinic(older, today=lambda: TODAY) as upgraded:
        assert found(upgraded, crop="tomato", start="2024-05-06") == [0]
        assert history(upgraded, q="alpha 晚疫") == [asked.id]
