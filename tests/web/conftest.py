import pytest
from browsing import SCREENS, chromium, tab
from fictional_library import stocked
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
