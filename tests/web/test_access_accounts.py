import pytest
from argon2 import PasswordHasher, Type
from browsing import SCREENS, assert_usable, tab
from fastapi.testclient import TestClient
from lxml import html
from playwright.sync_api import expect
from serving import LOOPBACK, client_as, client_of, served, text_of
from sqlalchemy import select

from plantclinic import Clinic
from plantclinic.store import tables
from plantclinic.web.access import clock, passwords, signing_in, throttle, users
from plantclinic.web.app import create_app

PASSWORD, OTHER = "a fictional phrase", "another fictional one"
REAL_HASHER = passwords.HASHER
pytestmark = pytest.mark.usefixtures("cheap_hashes")


@pytest.fixture
def database(clinic):
    users.add(clinic._parts.database, "Ana", "grower", PASSWORD)
    return clinic._parts.database


@pytest.fixture
def app(clinic, database):
    return create_app(clinic, accounts=True)


@pytest.fixture
def wait(monkeypatch):
    now = [1_800_000_000]
    monkeypatch.setattr(clock, "now", lambda: now[0])
    return lambda seconds: now.insert(0, now[0] + seconds)


def signed_in(app, name="ana", password=PASSWORD):
    browser = client_of(app)
    browser.post("/login", data={"name": name, "password": password}, follow_redirects=False)
    return browser


def bearing(app, token):
    return client_of(app, Authorization=f"Bearer {token}")


def are_in(*clients):
    return [each.get("/api/v1/me").status_code == 200 for each in clients]


def status_of_sign_in(app, password, address="127.0.0.1"):
    client = TestClient(app, client=(address, 50000))
    return client.post("/api/v1/sign-in", json={"name": "ana", "password": password}).status_code


def test_the_real_hash_is_argon2id_at_a_real_cost():
    assert (REAL_HASHER.type, REAL_HASHER.memory_cost >= 65536) == (Type.ID, True)


def test_signing_in_leads_back_to_the_page_that_was_wanted(app):
    browser = client_of(app)
    form = html.fromstring(browser.get("/account?lang=en").text).forms[0]
    given = {**form.fields, "name": " ANA ", "password": PASSWORD}
    response = browser.post("/login", data=given)
    assert response.url == f"{LOOPBACK}/account?lang=en"
    assert {"HttpOnly", "SameSite=lax"} <= set(response.history[0].headers["set-cookie"].split("; "))
    stolen = client_of(app, Cookie=f"plantclinic={browser.cookies['plantclinic']}")
    assert are_in(browser, stolen) == [True, True]
    browser.post("/logout")
    assert are_in(browser, stolen) == [False, False]


def test_next_never_leaves_the_site(app):
    browser = signed_in(app)
    for wanted in (
        "//evil.example",
        "/\\evil.example",
        "/\t/evil.example",
        "https://evil.example",
        "x",
        "/\r\nA: b",
    ):
        given = {"name": "ana", "password": PASSWORD, "next": wanted}
        assert browser.post("/login", data=given, follow_redirects=False).headers["location"] == "/"
        assert (
            browser.get("/login", params={"next": wanted}, follow_redirects=False).headers["location"] == "/"
        )


def test_under_https_the_cookie_is_secure(app):
    browser = TestClient(app, "https://clinic.example", follow_redirects=False)
    cookie = browser.post("/login", data={"name": "ana", "password": PASSWORD}).headers["set-cookie"]
    assert cookie.startswith("__Host-")
    assert "Secure" in cookie
    assert are_in(browser) == [True]


def test_a_refusal_does_not_tell_which_names_exist(app, database, monkeypatch):
    users.add(database, "gone", "grower", PASSWORD)
    users.change(database, "gone", disabled=True)
    hashed = []
    for method in ("hash", "verify"):
        real = getattr(PasswordHasher, method)
        monkeypatch.setattr(
            PasswordHasher, method, lambda *given, real=real: hashed.append(1) or real(*given)
        )
    tries = [("ana", OTHER), ("nobody", PASSWORD), ("gone", PASSWORD), ("local", ""), ("\0", "\0")]
    replies = [client_of(app).post("/api/v1/sign-in", json={"name": a, "password": b}) for a, b in tries]
    assert len({(each.status_code, each.text) for each in replies}) == 1
    assert (replies[0].status_code, len(hashed)) == (401, len(tries))


def test_an_applet_swaps_a_password_for_a_token_and_revokes_it(app):
    made = TestClient(app).post("/api/v1/sign-in", json={"name": "ana", "password": PASSWORD})
    assert "set-cookie" not in made.headers
    applet = bearing(app, made.json()["token"])
    assert applet.get("/api/v1/me").json() == {"name": "ana", "role": "grower"}
    assert made.json()["token"] not in applet.get("/api/v1/tokens").text
    assert applet.delete(f"/api/v1/tokens/{made.json()['id']}").status_code == 204
    assert are_in(applet) == [False]


def test_no_secret_is_stored(app, database):
    browser = signed_in(app)
    signed_in(app, name=OTHER)
    secrets = [PASSWORD, OTHER, browser.cookies["plantclinic"]]
    secrets.append(browser.post("/api/v1/tokens", json={"label": "x"}).json()["token"])
    with database.reading() as connection:
        stored = [
            connection.execute(select(each)).all()
            for each in (tables.users, tables.credentials, tables.sign_ins)
        ]
    assert list(map(len, stored)) == [1, 2, 2]
    assert not any(secret in str([tuple(row) for rows in stored for row in rows]) for secret in secrets)


def test_a_session_lasts_while_it_is_used_and_a_token_until_it_is_revoked(app, wait):
    used, idle = signed_in(app), signed_in(app)
    script = bearing(app, used.post("/api/v1/tokens", json={"label": "x"}).json()["token"])
    for _ in range(12):
        wait(29 * clock.DAY)
        assert are_in(used) == [True]
    assert are_in(idle) == [False]
    wait(29 * clock.DAY)
    assert are_in(used, script) == [False, True]


def test_a_new_password_ends_everything_but_this_browser(app):
    here, there = signed_in(app), signed_in(app)
    script = bearing(app, here.post("/api/v1/tokens", json={"label": "x"}).json()["token"])
    for current, new, said in [
        (OTHER, OTHER, "current password is wrong"),
        (PASSWORD, "short", "Choose another"),
    ]:
        assert said in text_of(here.post("/account/password", data={"current": current, "new": new}))
    assert are_in(here, there, script) == [True, True, True]
    here.post("/account/password", data={"current": PASSWORD, "new": OTHER})
    assert are_in(here, there, script) == [True, False, False]
    assert are_in(signed_in(app), signed_in(app, password=OTHER)) == [False, True]


def test_other_browsers_can_be_signed_out(app):
    here, there = signed_in(app), signed_in(app)
    assert "other browsers (1)" in text_of(here.get("/account"))
    here.post("/account/browsers/end")
    assert are_in(here, there) == [True, False]


def test_an_admins_change_holds_at_once_in_another_process(app):
    ana = signed_in(app)
    with Clinic() as other:
        admin = client_as(other, "admin")
        admin.post("/api/v1/users/ana", json={"role": "doctor"})
        assert ana.get("/api/v1/me").json()["role"] == "doctor"
        admin.post("/users/ana", data={"disabled": "true"})
        assert are_in(ana, signed_in(app)) == [False, False]
        admin.post("/users/ana", data={"disabled": "false"})
        assert are_in(ana, again := signed_in(app)) == [False, True]
        admin.post("/users/ana", data={"password": OTHER})
        assert are_in(again, signed_in(app, password=OTHER)) == [False, True]


def test_the_last_admin_stays(clinic, app):
    admin = client_as(clinic, "admin", app=app)
    for change in ({"role": "doctor"}, {"disabled": True, "password": OTHER}):
        assert admin.post("/api/v1/users/admin", json=change).json()["error"]["code"] == "last_admin"
    assert admin.post("/api/v1/users/ana", json={"role": "admin"}).json()["role"] == "admin"
    assert admin.post("/users/admin", data={"role": "doctor"}).url.path == "/account"


def test_names_and_passwords_are_checked(clinic, app, database):
    admin = client_as(clinic, "admin", app=app)
    users.change(database, "ana", disabled=True)
    refusals = {
        "name_taken": [(name, PASSWORD) for name in ("ANA", "ａｎａ", "local", " Local")],
        "bad_user_name": [
            (name, PASSWORD) for name in ("", "..", "a/b", "a b", "<b>", "=1", "a\u202e", "a\nb")
        ],
        "weak_password": [("ben", "too short"), ("ben", "1212121212"), ("benedict.x", "Benedict.X")],
    }
    for code, tries in refusals.items():
        for name, password in tries:
            assert (
                admin.post("/api/v1/users", json={"name": name, "password": password}).json()["error"]["code"]
                == code
            )
    assert "The user is added" in text_of(
        admin.post("/users", data={"name": "王芳", "password": "café au jardin"})
    )
    assert are_in(signed_in(app, "王芳", "cafe\u0301 au jardin")) == [True]
    first = admin.get("/api/v1/users?limit=2").json()
    rest = admin.get("/api/v1/users", params={"limit": 2, "cursor": first["next"]}).json()
    assert ([user["name"] for user in first["items"] + rest["items"]], rest["next"]) == (
        ["admin", "ana", "王芳"],
        None,
    )


def test_guessing_is_throttled_for_a_while(app, wait):
    for _ in range(throttle.FOR_BOTH):
        assert status_of_sign_in(app, OTHER) == 401
    wait(60)
    refused = client_of(app).post("/login?lang=zh", data={"name": "ana", "password": PASSWORD})
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "840")
    assert "14 分钟" in text_of(refused)
    assert status_of_sign_in(app, PASSWORD, "192.0.2.1") == 201
    wait(840)
    assert status_of_sign_in(app, PASSWORD) == 201


def test_a_crowd_of_sign_ins_is_told_to_wait(app, monkeypatch):
    monkeypatch.setattr(signing_in, "MAX_WAITING", 0)
    refused = client_of(app).post("/api/v1/sign-in", json={"name": "ana", "password": PASSWORD})
    assert (refused.json()["error"]["code"], refused.headers["retry-after"]) == ("busy", "10")


def test_without_accounts_there_is_nothing_to_sign_in_to(clinic):
    local = client_of(create_app(clinic))
    assert local.get("/login", follow_redirects=False).headers["location"] == "/"
    assert "runs without accounts" in text_of(local.get("/account"))
    assert local.post("/api/v1/tokens", json={"label": "x"}).status_code == 409


@pytest.mark.parametrize("width", SCREENS)
def test_an_admin_signs_in_makes_a_token_and_adds_a_user(browser, app, database, width):
    users.change(database, "ana", role="admin")
    with served(app) as address, tab(browser, address, width) as page:
        page.goto("/account")
        page.get_by_label("User name").fill("ana")
        page.get_by_label("Password").fill(OTHER)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("is wrong")
        assert_usable(page, "sign-in")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Show").click()
        expect(page.get_by_label("Password")).to_have_attribute("type", "text")
        page.get_by_role("button", name="Sign in").click()

        page.get_by_label("What is it for?").fill("<b>sensors</b>")
        page.get_by_role("button", name="Make a token").click()
        token = page.get_by_role("textbox", name="<b>sensors</b>").input_value()
        assert are_in(bearing(app, token)) == [True]
        assert_usable(page, "account")
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Revoke").click()
        expect(page.get_by_text("The token is revoked.")).to_be_visible()
        assert are_in(bearing(app, token)) == [False]

        page.get_by_role("link", name="Manage users").click()
        page.get_by_text("Add a user").click()
        assert_usable(page, "users")
        page.get_by_label("User name").fill("ben")
        page.get_by_label("First password").fill(OTHER)
        page.get_by_role("radio", name="Plant doctor Sees").check()
        page.get_by_role("button", name="Add", exact=True).click()
        expect(page.get_by_text("The user is added.")).to_be_visible()
        assert_usable(page, "user")
        assert users.find(database, "ben").role == "doctor"

        page.get_by_role("link", name="Account").click()
        page.get_by_role("button", name="Sign out", exact=True).click()
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
