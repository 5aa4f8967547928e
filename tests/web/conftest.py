import shutil
from contextlib import contextmanager

import pytest
from browsing import SCREENS, chromium, tab
from fictional_library import stocked
from one_of_each import opened, stock
from serving import client_of, served

from plantclinic.web.app import create_app


@pytest.fixture
def app(clinic):
    return create_app(clinic)


@pytest.fixture
def client(app):
    with client_of(app) as client:
        yield client


@pytest.fixture
def address(app):
    with served(app) as address:
        yield address


# Not for the session: Playwright keeps an event loop running in the test's thread.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(params=SCREENS)
def page(request, browser, address):
    with tab(browser, address, request.param) as page:
        yield page


@pytest.fixture(scope="session")
def library(starter_home, tmp_path_factory):
    """Shared between tests, which must leave its own sheets and its register as they are."""
    with stocked(starter_home, tmp_path_factory.mktemp("library")) as clinic:
        yield clinic


@pytest.fixture(scope="session")
def one_of_each(starter_home, tmp_path_factory):
    """A function that opens a copy of it, and gives that, its app, and the ids of what it holds."""
    folder = tmp_path_factory.mktemp("one-of-each")
    ids = stock(shutil.copytree(starter_home, folder / "home"), folder)

    @contextmanager
    def copy():
        with opened(shutil.copytree(folder / "home", tmp_path_factory.mktemp("copy") / "home")) as clinic:
            yield clinic, create_app(clinic, accounts=True), ids

    return copy
