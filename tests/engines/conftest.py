import json
import shutil
from contextlib import ExitStack, contextmanager

import pytest
from fictional import TODAY

from plantclinic import Clinic
from plantclinic.clinic.parts import Parts
from plantclinic.knowledge.graph.known import Known
from plantclinic.vocabulary import Vocabulary

# All of them are made up.
SHEETS = [
    {"name": "Moon rust", "hosts": "Tomato", "symptoms": "Orange pustules form under the leaves."},
    {"name": "Glass weevil", "hosts": "Strawberry", "symptoms": "Grubs chew the roots, and plants wilt."},
    {"name": "Starwort", "description": "A weed of lawns, which creeps like crabgrass. 2,4-D spares it."},
    {"name": "Cellar rats", "description": "Rodents gnaw through sacks of stored grain after dark."},
]
CHINESE_SHEETS = [
    {"名称": "番茄月斑病", "简介": "番茄月斑病为害番茄。", "症状": "叶片出现银色圆斑，后期穿孔。"},
    {"名称": "黄瓜星斑病", "简介": "黄瓜星斑病为害黄瓜。", "症状": "根部腐烂，植株萎蔫。"},
]


@pytest.fixture
def on_milvus(milvus, monkeypatch):
    monkeypatch.setenv("PLANTCLINIC_MILVUS_URI", milvus.uri)
    monkeypatch.setenv("PLANTCLINIC_MILVUS_TIMEOUT_SECONDS", "30")
    return milvus


@pytest.fixture(scope="session")
def known():
    return Known(Vocabulary.load())


@pytest.fixture
def opened(clinic, home, known, monkeypatch):
    """Opens the home as another process would, with the settings of that moment and with models."""
    monkeypatch.delenv("PLANTCLINIC_SEARCH_ENCODER")
    # Reading the names again would be most of what each clinic costs.
    monkeypatch.setattr(Parts, "vocabulary", known.vocabulary)
    for module in ("reader", "reading"):
        monkeypatch.setattr(f"plantclinic.knowledge.graph.{module}.Known", lambda _: known)
    with ExitStack() as clinics:
        yield lambda at=home, **options: clinics.enter_context(Clinic(at, today=lambda: TODAY, **options))


@pytest.fixture
def put_back_afterwards(clinic, home, tmp_path):
    """The database alone, as an administrator might. No clinic may be open, or its log would undo that."""

    @contextmanager
    def putting_back():
        clinic.close()
        shutil.copy(home / "clinic.db", tmp_path / "backup.db")
        yield
        assert not (home / "clinic.db-wal").exists()
        shutil.copy(tmp_path / "backup.db", home / "clinic.db")

    return putting_back


@pytest.fixture
def add(tmp_path):
    def add(clinic, sheets=SHEETS, name="sheets.jsonl", **options):
        (tmp_path / name).write_text("\n".join(map(json.dumps, sheets)), encoding="utf-8")
        return clinic.knowledge.add(tmp_path / name, **options)

    return add


@pytest.fixture
def chinese_sheets():
    return CHINESE_SHEETS


@pytest.fixture
def titles():
    return lambda clinic, query, **options: [
        hit.document.title for hit in clinic.knowledge.search(query, **options).hits
    ]
