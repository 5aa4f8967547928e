import io
import shutil
import unicodedata
from hashlib import sha256

import pdfplumber
from browsing import assert_usable, tab
from case_forms import phone_photo
from fictional import TODAY
from PIL import Image
from pillow_heif import register_heif_opener
from playwright.sync_api import expect
from serving import served

from plantclinic import Clinic
from plantclinic.store import consultations
from plantclinic.web.app import create_app

LOSE_ONE_ANSWER = """() => {
  const real = fetch;
  fetch = async (...request) => { fetch = real; await real(...request); throw new TypeError("lost"); };
}"""


def chosen(name, content):
    return {"name": name, "mimeType": "image/jpeg", "buffer": content}


def printed(page, paper):
    with pdfplumber.open(io.BytesIO(page.pdf(format=paper))) as pdf:
        return [" ".join(each.extract_text().split()) for each in pdf.pages]


def test_from_a_photo_to_a_printed_prescription(page, clinic, shared_data):
    photo = min((shared_data / "photos" / "dev" / "tomato" / "late blight").iterdir())
    page.goto("/")
    page.get_by_label("Choose photos").set_input_files(
        [chosen("a.jpg", photo.read_bytes()), chosen("b.jpg", b"x")]
    )
    page.get_by_role("button", name="Remove the photo: b.jpg").click()
    page.get_by_label("Crop", exact=True).fill("tomato")
    page.get_by_label("Country").select_option(label="France")
    page.get_by_text("If you may spray").click()
    for label, value in {"Area": "0.5 ha", "Tank": "15 L", "Water rate": "300 L/ha"}.items():
        page.get_by_label(label, exact=True).fill(value)
    assert_usable(page, "consult-form")
    page.get_by_role("button", name="Diagnose").click()

    expect(page.get_by_role("heading", level=1)).to_have_text("Late blight on tomato")
    assert_usable(page, "consult-result")
    result = clinic.consultation(clinic.consultations()[0].id)
    option, card = result.options[1], page.locator("#option-2")
    assert len(result.photos) == 1
    card.get_by_role("button", name=option.dose.as_written).press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text(option.sources["dose"].locator)
    page.keyboard.press("Escape")
    card.get_by_role("link", name="Print or send").click()

    expect(page.get_by_role("heading", level=1)).to_have_text("Take it home")
    assert_usable(page, "consult-print")
    (sheet,) = printed(page, "A4")
    for said in (
        option.product,
        option.dose.as_written,
        str(option.mix.product_per_tank),
        "local rules prevail",
    ):
        assert said in sheet
    page.context.grant_permissions(["clipboard-read"])
    page.evaluate("window.board = navigator.clipboard; delete Navigator.prototype.clipboard")
    page.get_by_role("button", name="Copy the text").click()
    assert page.evaluate("board.readText()") == page.get_by_label("Text for a message").input_value()


def test_a_clarification(page, clinic):
    page.goto("/?lang=zh")
    page.get_by_label("主要症状").fill("番茄老叶有褐色病斑")
    page.get_by_role("button", name="开始诊断").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("暂时无法确定")
    assert_usable(page, "consult-questions")
    page.get_by_role("group", name="轮纹").get_by_label("是", exact=True).check()
    page.get_by_role("button", name="提交回答").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("番茄：早疫病")
    expect(page.get_by_role("heading", level=1)).to_be_in_viewport()
    page.locator("#answers").get_by_label("国家或地区").select_option(label="法国")
    page.get_by_role("button", name="提交回答").click()
    expect(page.locator("#option-1")).to_contain_text("最早采收日")
    assert [each.status for each in clinic.consultations()] == ["prescribed"]


def test_photos_are_shrunk_upright_and_a_lost_answer_loses_nothing(browser, address, clinic):
    register_heif_opener()
    large, heic = phone_photo(size=(3000, 2000)), phone_photo("red", kind="HEIF")
    case = clinic.consult(crop="tomato", problem="mosaic virus")
    with tab(browser, address, 390) as page:
        page.goto(f"/consultations/{case.id}")
        form = page.locator("#reply")
        form.get_by_label("Choose photos").set_input_files([chosen("a.jpg", large), chosen("b.heic", heic)])
        expect(form.get_by_text("Added, with no preview")).to_be_visible()
        assert form.get_by_alt_text("a.jpg").evaluate("i => i.decode().then(() => i.naturalHeight)") == 1280
        form.get_by_label("Symptoms").fill("mottled")
        page.evaluate(LOSE_ONE_ANSWER)
        form.get_by_role("button", name="Update the result").click()
        expect(form.get_by_role("alert")).to_contain_text("cannot be reached")
        form.get_by_role("button", name="Update the result").click()
        expect(page.get_by_alt_text("photo 2")).to_be_visible()
    stored = clinic.consultation(case.id)
    assert (stored.case.symptoms, stored.photos[1].sha256) == ("mottled", sha256(heic).hexdigest())
    for each in stored.photos:
        image = Image.open(io.BytesIO(consultations.photo(clinic._parts.database, case.id, each.sha256)))
        assert image.height > image.width


def test_the_wordiest_option_of_the_register_fits_one_page_whole(browser, full_home, tmp_path):
    case = {"crop": "protein pea", "problem": "aphids", "region": "FR", "limit": 99}
    job = {"area": "2.1 ha", "tank": "400 L", "water": "300 L/ha"}
    with (
        Clinic(shutil.copytree(full_home, tmp_path / "full"), today=lambda: TODAY) as clinic,
        served(create_app(clinic)) as address,
        tab(browser, address, 1280) as page,
    ):
        for language, last in {"en": "Sprayed on", "zh": "实际施药日期", "fr": "Traité le"}.items():
            result = clinic.consult(**case, **job, lang=language)
            number = [option.product for option in result.options].index("OPEN K") + 1
            page.goto(f"/consultations/{result.id}/print?option={number}&lang={language}")
            for paper in ("A4", "Letter"):
                (sheet,) = printed(page, paper)
                assert unicodedata.normalize("NFKC", sheet).endswith(last)


def test_a_case_is_sent_without_a_script(browser, address, clinic):
    with tab(browser, address, 390, java_script_enabled=False) as page:
        page.goto("/?crop=tomato&problem=mosaic+virus")
        page.get_by_label("Choose photos").set_input_files(chosen("a.jpg", phone_photo()))
        page.get_by_role("button", name="Diagnose").click()
        expect(page.get_by_alt_text("photo 1")).to_be_visible()
    assert len(clinic.consultation(clinic.consultations()[0].id).photos) == 1
