import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
from argon2 import PasswordHasher
from fictional import TODAY, write_export
from hypothesis import settings as hypothesis_settings
from model_server import ModelServer

from plantclinic import Clinic

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


# Here, since fixtures that outlive a test are made before `home`.
os.environ.pop("PLANTCLINIC_DATABASE_URL", None)
os.environ.pop("PLANTCLINIC_MILVUS_URI", None)
# A test that walks every route starts an update too. With this address it fails, and asks no one.
os.environ["PLANTCLINIC_EPHY_URL"] = "nowhere:"


def pytest_runtest_setup(item):
    if item.get_closest_marker("train") and not find_spec("sentence_transformers"):
        pytest.skip("needs the train extra")


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the real data is not beside this checkout")
    return SHARED_DATA


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("PLANTCLINIC_HOME", str(tmp_path / "home"))
    for name in ("URL", "MODEL", "KEY"):
        monkeypatch.delenv(f"PLANTCLINIC_LLM_{name}", raising=False)
        monkeypatch.delenv(f"PLANTCLINIC_VLM_{name}", raising=False)
    # Each would cost every test that adds a document seconds. The tests of search turn them on.
    monkeypatch.setenv("PLANTCLINIC_STARTER_KNOWLEDGE", "false")
    monkeypatch.setenv("PLANTCLINIC_SEARCH_ENCODER", "off")
    return tmp_path / "home"


@pytest.fixture
def cheap_hashes(monkeypatch):
    hasher = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)
    monkeypatch.setattr("plantclinic.web.access.passwords.HASHER", hasher)


@pytest.fixture
def model_server():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    from postgres_server import PostgresServer, programs

    if not programs():
        (pytest.fail if os.environ.get("PLANTCLINIC_TESTS_NEED_ALL") == "1" else pytest.skip)(
            "needs PostgreSQL"
        )
    with PostgresServer() as server:
        yield server


@pytest.fixture(scope="session")
def milvus(tmp_path_factory):
    from milvus_server import MilvusServer

    if not (find_spec("pymilvus") and find_spec("milvus_lite")):
        (pytest.fail if os.environ.get("PLANTCLINIC_TESTS_NEED_ALL") == "1" else pytest.skip)(
            "needs Milvus Lite"
        )
    with MilvusServer(tmp_path_factory.mktemp("milvus")) as server:
        yield server


@pytest.fixture(scope="session")
def ephy_zip(shared_data):
    return shared_data / "registers" / "france-ephy-2025-09-23.zip"


@pytest.fixture(scope="session")
def starter_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("starter")
    Clinic(folder).close()
    return folder


@pytest.fixture(scope="session")
def full_home(ephy_zip, tmp_path_factory):
    folder = tmp_path_factory.mktemp("full")
    with Clinic(folder, today=lambda: TODAY) as clinic:
        clinic.import_register(ephy_zip, region="FR")
    return folder


@pytest.fixture
def clinic(starter_home, home):
    shutil.copytree(starter_home, home)
    with Clinic(home, today=lambda: TODAY) as clinic:
        yield clinic


@pytest.fixture(scope="session", params=["starter_home", "full_home"])
def real_clinic(request, tmp_path_factory):
    """Shared between tests, which must not change its registers."""
    folder = shutil.copytree(request.getfixturevalue(request.param), tmp_path_factory.mktemp("real") / "home")
    with Clinic(folder, today=lambda: TODAY) as clinic:
        yield clinic


@pytest.fixture
def stock(clinic, tmp_path):
    """Replaces the clinic's register with one of fictional uses."""

    def install(*uses, **options):
        return clinic.import_register(write_export(tmp_path / "export.zip", uses, **options), region="FR")

    return install
