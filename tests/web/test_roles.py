"""Every route, with every role and with none. No app here starts its jobs, so nothing is downloaded."""

from pathlib import Path

import pytest
from fastapi.routing import iter_route_contexts
from one_of_each import CASE, PRIVATE
from serving import client_as, client_of, secret_for

from plantclinic.web import assets

ROLES = ["anyone", "grower", "doctor", "admin"]
TABLE = Path(__file__).with_name("roles.txt").read_text(encoding="utf-8").splitlines()
LEAST = {(method, path): role for role, method, path in (row.split() for row in TABLE if row[:1].isalpha())}
QUERIES = {
    "/formulary/uses/{ref}": CASE,
    "/api/v1/uses": CASE,
    "/api/v1/entries": {"region": "US"},
    "/api/v1/bans": {"region": "FR"},
    "/api/v1/search": {"q": "late blight"},
    "/api/v1/entities": {"name": "late blight"},
    "/knowledge/entity": {"name": "late blight"},
}
BODIES = {
    "/api/v1/consultations/{consultation_id}/replies": {"json": {"stage": 61}},
    "/api/v1/consultations/{consultation_id}/photos": {"files": {"photos": b"x"}},
}
WITHOUT_THE_PASSWORD = {("POST", "/login"): 401, ("POST", "/account/password"): 403}


def routes_of(app):
    found = iter_route_contexts(app.routes)
    return {
        (method, route.path) for route in found for method in route.methods or ["GET"] if method != "HEAD"
    }


def send(client, method, path, ids):
    address = assets.address("base.css") if path.startswith("/static") else path.format(**ids)
    return client.request(
        method, address, params=QUERIES.get(path), follow_redirects=False, **BODIES.get(path, {})
    )


@pytest.fixture(scope="module")
def unchanged(one_of_each):
    with one_of_each() as copy:
        yield copy


def misfits(clinic, app, ids, methods, fitting):
    """The routes that let a role in which the table does not, or the other way round."""
    for method, path in (route for method in methods for route in LEAST if route[0] == method):
        name = "dora" if "{job_id}" in path else "ana"
        for role in ROLES:
            client = client_of(app) if role == "anyone" else client_as(clinic, role, name, app)
            response = send(client, method, path, ids)
            if ROLES.index(role) < ROLES.index(LEAST[method, path]):
                fits = asks_to_sign_in(response) if role == "anyone" else response.status_code == 403
            elif (method, path) in WITHOUT_THE_PASSWORD:
                fits = response.status_code == WITHOUT_THE_PASSWORD[method, path]
            else:
                fits = response.status_code in fitting and not asks_to_sign_in(response)
            if not fits:
                yield role, method, path, response.status_code


def test_every_route_has_its_row_in_the_table(unchanged):
    assert routes_of(unchanged[1]) ^ set(LEAST) == set(), "give each route its least role in roles.txt"


def test_a_role_reads_what_it_may_and_nothing_else(unchanged):
    assert list(misfits(*unchanged, ["GET"], (200, 303))) == []


def test_a_role_writes_where_it_may_and_nowhere_else(one_of_each, cheap_hashes):
    # Most have no body here, and some follow a removal, so a route that was reached may still say no.
    with one_of_each() as copy:
        methods = sorted({method for method, _ in LEAST} - {"GET"}, reverse=True)
        assert list(misfits(*copy, methods, (200, 202, 204, 303, 404, 422))) == []


def asks_to_sign_in(response):
    return response.status_code == 401 or response.headers.get("location", "").startswith("/login?next=")


@pytest.mark.parametrize(
    ("role", "guarded"),
    [
        ("grower", {"consultation_id", "conversation", "token_id", "job_id"}),
        ("doctor", {"conversation", "token_id", "job_id"}),
        ("admin", {"conversation", "token_id"}),
    ],
)
def test_what_is_anothers_looks_like_what_does_not_exist(unchanged, role, guarded):
    clinic, app, ids = unchanged
    unknown = ids | dict.fromkeys(guarded, "f" * 12)
    ana, stranger = client_as(clinic, "grower", "ana", app), client_as(clinic, role, "ben", app)
    own = [
        "/api/v1/consultations/{consultation_id}",
        "/api/v1/conversations/{conversation}",
        "/api/v1/tokens",
    ]
    before = [send(ana, "GET", path, ids).json() for path in own]
    for method, path in (route for route in LEAST if any(f"{{{name}}}" in route[1] for name in guarded)):
        status = 404 if ROLES.index(role) >= ROLES.index(LEAST[method, path]) else 403
        anothers, nobodys = (send(stranger, method, path, each) for each in (ids, unknown))
        assert (anothers.status_code, nobodys.status_code) == (status, status), (method, path)
        assert PRIVATE not in anothers.text
    question = {"question": "And on potato?", "conversation": ids["conversation"]}
    for path in ("/api/v1/questions", "/api/v1/questions/stream"):
        assert stranger.post(path, json=question).status_code == 404
    assert stranger.post("/account/tokens/revoke", data={"token_id": ids["token_id"]}).status_code == 404
    assert [send(ana, "GET", path, ids).json() for path in own] == before
    assert all(PRIVATE in str(each) for each in before)


def test_no_page_shows_a_grower_anothers_case(unchanged):
    clinic, app, ids = unchanged
    reads = [path for (method, path), role in LEAST.items() if method == "GET" and role in ROLES[:2]]

    marks = PRIVATE, ids["consultation_id"], ids["conversation"]

    def showing_it(client):
        pages = {path: send(client, "GET", path, ids).text for path in reads}
        return {
            path
            for path, text in pages.items()
            if any(mark in text and mark not in path.format(**ids, version="") for mark in marks)
        }

    assert showing_it(client_as(clinic, "grower", "ana", app)) >= {"/records", "/ask", "/account"}
    ben = client_of(app, Authorization=f"Bearer {secret_for(clinic, 'grower', 'ben', 'script')}")
    assert showing_it(ben) == set()
    made = ben.post("/api/v1/consultations", json=CASE)
    assert made.json()["similar_cases"]
    addresses = [f"{prefix}/consultations/{made.json()['id']}" for prefix in ("", "/api/v1")]
    shown = [made, *map(ben.get, addresses), ben.post(f"{addresses[1]}/replies", json={"stage": 61})]
    assert [(each.status_code, any(mark in each.text for mark in marks)) for each in shown] == [
        (200, False)
    ] * 4
    assert PRIVATE in client_as(clinic, "doctor", app=app).get(addresses[0]).text
