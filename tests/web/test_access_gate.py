import asyncio
import logging

import pytest
from fastapi import APIRouter, Request, UploadFile
from fastapi.testclient import TestClient
from serving import LOOPBACK, client_as, client_of, secret_for, text_of

from plantclinic import Clinic
from plantclinic.errors import StoreError
from plantclinic.web import assets
from plantclinic.web.access import rates
from plantclinic.web.access.credentials import Keyring
from plantclinic.web.access.origins import address_of
from plantclinic.web.access.people import Admin, Grower
from plantclinic.web.app import create_app

probes = APIRouter(prefix="/api/probes")


@probes.post("/write")
def write(person: Grower):
    return person.name


@probes.post("/upload", max_body_size=3_000_000)
def upload(_: Admin, file: UploadFile):
    return file.size


@probes.get("/careless")
def careless():
    return "secret"


@probes.get("/faulty")
def faulty(_: Grower):
    raise RuntimeError("/a/path/on/the/server")


def probed(clinic, accounts):
    app = create_app(clinic, accounts=accounts)
    app.include_router(probes)
    return app


def program(app, address="127.0.0.1", base=LOOPBACK, **options):
    """It sends no Origin."""
    return TestClient(app, base, client=(address, 50000), **options)


def code_of(response):
    return response.status_code, response.json()["error"]["code"]


@pytest.fixture
def reopened(clinic, monkeypatch):
    def reopen(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"PLANTCLINIC_{name.upper()}", str(value))
        clinics.append(Clinic())
        return clinics[-1]

    clinics = []
    yield reopen
    for each in clinics:
        each.close()


def test_without_accounts_only_this_machine_is_served_and_only_by_its_own_names(clinic):
    app = probed(clinic, False)
    for host in ("127.0.0.1:8000", "localhost", "LOCALHOST:1", "[::1]:8000"):
        assert program(app).post("/api/probes/write", headers={"Host": host}).json() == "local"
    rebound = (
        "evil.example",
        "localhost.evil.example",
        "127.0.0.1.evil.example",
        "x@localhost",
        "[",
        "0.0.0.0",
        "",
    )
    proxied = ("X-Forwarded-For", "X-Forwarded-Host", "Forwarded", "X-Real-IP", "Via", "CF-Connecting-IP")
    for headers in [*({"Host": host} for host in rebound), *({name: "127.0.0.1"} for name in proxied)]:
        assert code_of(program(app).get("/api/v1/me", headers=headers)) == (403, "forbidden"), headers
    assert program(app, "192.0.2.1").get("/api/v1/me").status_code == 403


@pytest.mark.parametrize("accounts", [False, True])
def test_another_site_can_only_link(clinic, accounts):
    client = client_as(clinic, "grower", app=probed(clinic, accounts))
    del client.headers["Origin"]
    writes = [
        ({"Origin": LOOPBACK}, 200),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({}, 403 if accounts else 200),
        ({"Origin": "http://evil.example"}, 403),
        ({"Origin": "http://127.0.0.1:9999"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}, 403),
        ({"Origin": "http://evil.example", "Authorization": "Bearer x"}, 403),
    ]
    for headers, status in writes:
        assert client.post("/api/probes/write", headers=headers).status_code == status, headers
    for mode, status in {"navigate": 200, "no-cors": 403, "cors": 403}.items():
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": mode}
        assert client.get("/api/v1/me", headers=headers).status_code == status
    assert client.post("/login", headers={"Origin": "http://evil.example"}).status_code == 403


def test_a_token_needs_no_origin_and_is_no_cookie(clinic):
    client = program(probed(clinic, True))
    token, session = secret_for(clinic, "grower", "ana", "script"), secret_for(clinic, "grower", "ana")
    assert client.post("/api/probes/write", headers={"Authorization": f"bearer {token}"}).json() == "ana"
    for headers in (
        {"Authorization": f"Bearer {session}"},
        {"Cookie": f"plantclinic={token}"},
        {"Cookie": f"plantclinic={session}", "Authorization": "Bearer wrong"},
        {"Authorization": b"Bearer \xff"},
    ):
        refused = client.get("/api/v1/me", headers=headers)
        assert (code_of(refused), refused.headers["www-authenticate"]) == (
            (401, "sign_in_required"),
            "Bearer",
        )
    behind_basic = {"Cookie": f"plantclinic={session}", "Authorization": "Basic eDp5"}
    assert client.get("/api/v1/me", headers=behind_basic).status_code == 200


@pytest.mark.parametrize(
    ("role", "size", "status"), [(None, 9**9, 401), ("doctor", 9**9, 403), ("admin", 9**9, 413)]
)
def test_an_upload_is_refused_before_any_of_it_is_read(clinic, role, size, status):
    headers = {
        "host": "localhost",
        "content-type": "multipart/form-data; boundary=x",
        "content-length": str(size),
    }
    if role:
        headers["authorization"] = f"Bearer {secret_for(clinic, role, kind='script')}"
    scope = {
        "type": "http",
        "method": "POST",
        "scheme": "http",
        "path": "/api/probes/upload",
        "query_string": b"",
    }
    scope["headers"], events = [(name.encode(), value.encode()) for name, value in headers.items()], []

    async def receive():
        events.append("read")
        return {"type": "http.disconnect"}

    async def send(message):
        events.append(message.get("status"))

    asyncio.run(probed(clinic, True)(scope, receive, send))
    assert events == [status, None]


def test_an_oversize_body_is_refused_in_our_words_declared_or_not(clinic):
    client = client_as(clinic, "admin", app=probed(clinic, True))
    assert client.post("/api/probes/upload", files={"file": b"x" * 2_000_000}).json() == 2_000_000
    part = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n' + b"x" * 3_000_000
    form = {"Content-Type": "multipart/form-data; boundary=x"}
    for path, limit in {"/api/probes/upload": "3 MB", "/api/v1/tokens": "1 MB", "/login": "1 MB"}.items():
        for content in (part, iter([part])):
            response = client.post(path, content=content, headers=form)
            assert response.status_code == 413
            if path == "/login":
                assert f"It is too large. The request is over the limit of {limit}" in text_of(response)
            else:
                assert code_of(response)[1] == "too_large"
                assert limit in response.text


def test_a_route_that_names_no_role_is_shut(clinic):
    assert client_as(clinic, "admin", app=probed(clinic, True)).get("/api/probes/careless").status_code == 403


def test_every_response_has_the_headers(clinic):
    client = program(probed(clinic, False), raise_server_exceptions=False, follow_redirects=False)
    responses = [
        *map(client.get, ("/users", "/account", "/nowhere", "/api/probes/faulty")),
        client.get("/users", headers={"Host": "evil.example"}),
        client.post("/users", content=b"x" * 1_000_001),
        client.get(assets.address("base.css")),
    ]
    assert [each.status_code for each in responses] == [200, 303, 404, 500, 403, 413, 200]
    for each in responses:
        policy = each.headers["content-security-policy"]
        assert "default-src 'self'" in policy
        assert "unsafe" not in policy
        assert each.headers["x-content-type-options"] == "nosniff"
        assert "/a/path" not in each.text
    assert {each.headers["cache-control"] for each in responses[:-1]} == {"no-store"}


def test_a_store_that_fails_at_the_gate_lets_nobody_in(clinic, monkeypatch, caplog):
    def fail(*_):
        raise StoreError("/a/path is locked")

    monkeypatch.setattr(Keyring, "holder", fail)
    with caplog.at_level(logging.ERROR):
        response = client_as(clinic, "admin").get("/api/v1/me")
    assert code_of(response) == (503, "store_unavailable")
    assert "/a/path" in caplog.text
    assert "/a/path" not in response.text


def test_with_a_public_address_other_names_are_refused_and_its_pages_may_write(reopened):
    clinic = reopened(public_url="https://Clinic.example:443/")
    client = program(
        probed(clinic, True), headers={"Cookie": f"__Host-plantclinic={secret_for(clinic, 'grower')}"}
    )
    for host, status in {"clinic.example": 200, "10.0.0.5:8000": 200, "evil.example": 403}.items():
        response = client.post(
            "/api/probes/write", headers={"Host": host, "Origin": "https://clinic.example"}
        )
        assert response.status_code == status
        assert "max-age" in response.headers["strict-transport-security"]
    assert client.get("/healthz", headers={"Host": "balancer"}).status_code == 200


def test_each_caller_has_a_rate_of_their_own(reopened):
    clinic = reopened(requests_per_minute=3, anonymous_requests_per_minute=2)
    app = create_app(clinic, accounts=True)
    ana, ben = (client_as(clinic, "grower", name, app) for name in ("ana", "ben"))
    assert [ana.get("/api/v1/me").status_code for _ in range(4)] == [200, 200, 200, 429]
    refused = ana.get("/api/v1/me")
    assert code_of(refused) == (429, "too_many_requests")
    assert 0 < int(refused.headers["retry-after"]) <= 20
    assert ben.get("/api/v1/me").status_code == 200
    assert [client_of(app).get("/api/v1/me").status_code for _ in range(3)] == [401, 401, 429]
    assert program(app, "192.0.2.1").get("/api/v1/me").status_code == 401
    assert client_of(app).get("/healthz").status_code == 200


def test_a_refused_caller_is_served_again_after_the_stated_wait(monkeypatch):
    limit, seconds = rates.Rates(2), [0.0]
    monkeypatch.setattr(rates, "monotonic", lambda: seconds[0])
    limit.count("ana")
    limit.count("ana")
    for seconds[0], wait in [(0, 30), (20.5, 10)]:
        with pytest.raises(rates.TooManyError) as refusal:
            limit.count("ana")
        assert refusal.value.retry_after == wait
    seconds[0] += wait
    limit.count("ana")


@pytest.mark.parametrize(
    ("client", "counted"),
    [("::ffff:192.0.2.1", "192.0.2.1"), ("2001:db8:0:1:a::7", "2001:db8:0:1::/64"), ("x\nforged", "unknown")],
)
def test_one_subscriber_counts_as_one_address(client, counted):
    assert address_of(Request({"type": "http", "client": (client, 0)})) == counted


def test_the_schema_declares_the_bearer_token(clinic):
    schema = client_of(create_app(clinic, accounts=True)).get("/openapi.json").json()
    assert schema["components"]["securitySchemes"]["bearer"]["scheme"] == "bearer"
    needed = {path: each["security"] for path, item in schema["paths"].items() for each in item.values()}
    assert {path for path in needed if needed[path] != [{"bearer": []}]} == {"/healthz", "/api/v1/sign-in"}
