import io
import socket

import pytest
from browsing import SCREENS, assert_usable, tab
from PIL import Image
from playwright.sync_api import expect
from serving import client_as, secret_for, served

from plantclinic.store import consultations
from plantclinic.web import assets
from plantclinic.web.app import create_app


def enter(page, crop="wheat", problem="stripe rust", photo=None):
    form = page.locator("#case")
    form.locator("[name=crop]").fill(crop)
    form.locator("[name=problem]").evaluate("field => field.closest('details').open = true")
    form.locator("[name=problem]").fill(problem)
    if photo:
        form.locator("input[multiple]").set_input_files(
            {"name": "leaf.jpg", "mimeType": "image/jpeg", "buffer": photo}
        )
    form.locator("button.primary").click()


def jpeg():
    Image.new("RGB", (300, 200), "green").save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def come_back(page):
    page.context.set_offline(False)
    page.evaluate("dispatchEvent(new Event('online'))")


@pytest.mark.parametrize("width", SCREENS)
def test_a_case_entered_while_the_clinic_is_away_is_sent_once(browser, clinic, width):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tab(browser, f"http://127.0.0.1:{port}", width, service_workers="allow") as page:
        with served(create_app(clinic), port):
            page.goto("/?lang=zh")
            page.evaluate("navigator.serviceWorker.ready.then(() => null)")
            faults = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")
            assert {each["errorId"] for each in faults["installabilityErrors"]} <= {"in-incognito"}
        page.goto("/")
        expect(page.get_by_role("heading", name="没有网络连接")).to_be_visible()
        enter(page, "小麦", "条锈病", jpeg())
        expect(page.locator("#outbox li")).to_contain_text("等待发送")
        page.reload()
        expect(page.locator("#outbox li")).to_contain_text("条锈病")
        assert_usable(page, "offline")
        assert clinic.consultations() == []

        with served(create_app(clinic), port):
            other = page.context.new_page()
            other.goto("/ask")
            come_back(page)
            page.get_by_role("link", name="查看结果").click()
            page.wait_for_url("**/consultations/*")
            expect(page.locator("#outbox")).to_be_hidden()
            other.close()
    [stored] = clinic.consultations()
    assert (stored.crop, stored.problem) == ("wheat", "stripe rust")
    assert len(consultations.photos_kept(clinic._parts.database, stored.id)) == 1


def test_a_case_whose_answer_was_lost_is_not_stored_again(browser, address, clinic):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    with tab(browser, address, 390) as page:
        page.goto("/")
        page.route("**/consultations", lose_the_answer, times=1)
        enter(page)
        expect(page.locator("#outbox li")).to_be_visible()
        [first] = clinic.consultations()
        come_back(page)
        expect(page.get_by_role("link", name="See the result")).to_have_attribute(
            "href", f"/consultations/{first.id}"
        )
    assert clinic.consultations() == [first]


def test_a_kept_case_that_is_refused_can_be_corrected(browser, address, clinic):
    with tab(browser, address, 390) as page:
        page.goto("/")
        page.context.set_offline(True)
        enter(page, crop="whezzat", photo=jpeg())
        expect(page.locator("#outbox li")).to_contain_text("Waiting")
        come_back(page)
        expect(page.locator("#outbox li.danger")).to_contain_text("whezzat")
        page.goto("/ask")
        page.get_by_role("button", name="Correct it").click()
        expect(page.locator("#case .previews img")).to_have_count(1)
        expect(page.locator("#case [name=problem]")).to_have_value("stripe rust")
        page.locator("#case [name=crop]").fill("wheat")
        page.locator("#case button.primary").click()
        page.wait_for_url("**/consultations/*")
        kept = "path => import(path).then(store => store.all())"
        assert page.evaluate(kept, assets.address("outbox-store.js")) == []
    assert len(clinic.consultations()) == 1


def test_a_case_that_cannot_go_does_not_hold_up_the_next(browser, address, clinic):
    def answer(route):
        if b"barley" in route.request.post_data_buffer:
            route.fulfill(status=413, content_type="text/html", body="<h1>Too large</h1>")
        elif b"maize" in route.request.post_data_buffer:
            route.fulfill(status=503, json={"error": {"code": "model_unavailable", "message": "No model."}})
        else:
            route.continue_()

    with tab(browser, address, 390) as page:
        page.goto("/")
        page.context.set_offline(True)
        for count, crop in enumerate(("barley", "maize", "wheat"), 1):
            enter(page, crop)
            expect(page.locator("#outbox li")).to_have_count(count)
        page.route("**/consultations", answer)
        come_back(page)
        expect(page.locator("#outbox li")).to_contain_text(["Send fewer photos", "Waiting", "Sent"])
    assert [each.crop for each in clinic.consultations()] == ["wheat"]


def test_a_kept_case_waits_for_its_own_account(browser, clinic):
    def sign_in(name):
        page.context.add_cookies(
            [{"name": "plantclinic", "value": secret_for(clinic, "grower", name), "url": address}]
        )

    with served(create_app(clinic, accounts=True)) as address, tab(browser, address, 390) as page:
        sign_in("first")
        page.goto("/")
        page.context.set_offline(True)
        enter(page)
        expect(page.locator("#outbox li")).to_contain_text("Waiting")
        sign_in("second")
        with page.expect_response("**/api/v1/me"):
            come_back(page)
        page.goto("/", wait_until="networkidle")
        expect(page.locator("#outbox")).to_be_hidden()
        assert clinic.consultations() == []
        sign_in("first")
        page.goto("/")
        expect(page.locator("#outbox li")).to_contain_text("Sent")
    assert [each.owner for each in clinic.consultations()] == ["first"]


def test_the_kept_form_names_nobody(clinic):
    assert "someone" not in client_as(clinic, "admin", "someone").get("/offline").text
