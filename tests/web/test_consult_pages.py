import re
from datetime import timedelta

import pytest
from case_forms import AS_SCRIPT, BLIGHT, attached, filled, phone_photo, tree, words
from fictional import TODAY, use
from serving import text_of

from plantclinic.cli.option_rows import option_rows
from plantclinic.diagnosis.symptoms.signs import signs_in
from plantclinic.web import places
from plantclinic.web.messages import own_messages, without_flags
from plantclinic.web.rendering import LANGUAGES, templates
from plantclinic.wording import Wording, catalogue

JOB = {"area": "2 ha", "tank": "15 L", "water": "200 L/ha"}


def taken_home(client, result, **query):
    page = tree(client.get(f"/consultations/{result.id}/print", params=query))
    return words(page.find_class("prescription")[0]), page.get_element_by_id("message").text


def card(client, result, number=1, **query):
    found = tree(client.get(f"/consultations/{result.id}", params=query)).get_element_by_id(
        f"option-{number}"
    )
    for sheet in found.xpath(".//*[@popover]"):
        sheet.drop_tree()
    return words(found)


def test_the_form_needs_no_person_and_has_no_default_country(app):
    form = templates("fr").get_template("consult/form.html").render(site=app.state.site)
    assert re.search(
        r'<form method="post" action="/consultations" enctype="multipart/form-data".*id="case"', form
    )
    assert ('<option value="tomate">' in form, ">Allemagne<" in form, "selected" in form) == (
        True,
        True,
        False,
    )
    assert [places.countries(each)["CN"] for each in LANGUAGES] == ["China", "中国", "Chine"]


def test_every_field_reaches_the_case_and_comes_back_to_be_corrected(client, clinic):
    typed = (
        BLIGHT | JOB | {"onset": "2025-09-20", "district": "Gard", "setting": "field", "severity": "slight"}
    )
    typed |= {
        "field_distribution": "in patches",
        "affected_part": "stems",
        "notes": "rain",
        "user": "professional",
    }
    typed |= {
        "stage": "71",
        "bbch": "73",
        "harvest": "2025-12-01",
        "flowering": "no",
        "used": ["2,4-D, sulfur", ""],
    }
    page = client.post("/consultations", data=typed)
    case = clinic.consultation(identity := clinic.consultations()[0].id).case
    assert (case.stage, case.flowering, case.used) == (73, False, ("2,4-D", "sulfur"))
    same = typed.keys() - {"stage", "bbch", "flowering", "used"}
    assert {name: str(getattr(case, name)) for name in same} == {name: typed[name] for name in same}

    page = client.post(page.url, data=filled(page, "reply"))
    assert clinic.consultation(identity).case == case
    client.post(page.url, data=filled(page, "reply") | {"harvest": "", "used": "", "nothing_used": "yes"})
    assert clinic.consultation(identity).case == case.model_copy(update={"harvest": None, "used": ()})
    assert str(clinic.cases.confirm(identity).date) == "2025-09-20"


def test_a_refused_form_comes_back_as_it_was_typed(client, clinic):
    typed = {"crop": "tomatoo", "symptoms": "</textarea><b>spots", "region": "KE", "used": "sulfur"}
    page = client.post("/consultations", data=typed, files=attached(phone_photo()))
    assert (page.status_code, clinic.consultations()) == (422, [])
    assert {name: filled(page, "case")[name][0] for name in typed} == typed
    assert 'Did you mean "tomato"' in text_of(page)
    assert "choose them again" in text_of(page)


def test_a_form_is_stored_once_and_may_be_reused_without_a_script(client, clinic):
    virus = {"crop": "tomato", "problem": "mosaic virus", "key": "k"}
    answers = [client.post("/consultations", data=virus, headers=AS_SCRIPT).json() for _ in range(2)]
    identity = clinic.consultations()[0].id
    assert answers == [{"id": identity, "address": f"/consultations/{identity}"}] * 2
    cases = [virus | {"key": "page", "notes": notes} for notes in ("one", "one", "two")]
    first, repeat, other = (client.post("/consultations", data=each).url for each in cases)
    assert (first == repeat != other, len(clinic.consultations())) == (True, 3)


def test_answers_go_to_the_questions_that_were_shown(client, clinic):
    first = clinic.consult(crop="tomato", symptoms="spots on the leaves")
    address = f"/consultations/{first.id}"
    answers = filled(client.get(address), "answers") | {"sign1": "yes", "sign2": "unsure", "sign3": "no"}
    client.post(address, data=answers)
    account, (one, two, three) = clinic.consultation(first.id).account, first.account.asked
    assert (one in account.present, account.skipped, three in account.absent) == (True, [two], True)
    stale = client.post(address, data=answers | {"sign1": "no"})
    assert (stale.status_code, "sign1" in filled(stale, "answers")) == (409, False)
    assert clinic.consultation(first.id).account == account


def test_a_missing_country_is_asked_for_in_place(client):
    page = client.post("/consultations", data=BLIGHT | {"region": ""})
    assert "No pesticide is prescribed" in text_of(page)
    assert "region" in tree(page).get_element_by_id("answers").inputs
    assert "Registered options" in text_of(
        client.post(page.url, data=filled(page, "answers") | {"region": "FR"})
    )
    assert filled(client.get("/"), "case")["region"] == ["FR"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_card_the_print_and_the_message_say_what_the_terminal_does(client, clinic, language):
    result, wording = clinic.consult(**BLIGHT, **JOB, lang=language, limit=3), Wording(language)
    briefer = {wording.text(f"show_{name}") for name in ("hazards", "not_checked", "conditions", "water")}
    for number, option in enumerate(result.options, 1):
        shown = card(client, result, number, lang=language)
        sheet, message = taken_home(client, result, option=number)
        for label, text in option_rows(option, wording, details=False)[:-1]:
            for piece in re.split(r"; |(?<=[.。]) ", " ".join(without_flags(text, language).split())):
                assert piece in shown
                assert piece in sheet
                assert piece in " ".join(message.split()) or label in briefer
        prevails = own_messages()["consult_label_prevails"][language]
        assert prevails in sheet
        assert prevails in message


def test_only_a_wait_in_days_gives_a_harvest_date(client, clinic, stock):
    stock(use(hazards=["H317"], phi_days="1"), use("FICTIONAL B", phi_days="", phi_stage="59"))
    result = clinic.consult(**BLIGHT, limit=9)
    number = {option.product: at for at, option in enumerate(result.options, 1)}
    by_days, by_stage = (
        card(client, result, number["FICTIONAL A"]),
        card(client, result, number["FICTIONAL B"]),
    )
    assert "2025-10-03, if you spray on 2025-10-01" in by_days
    assert "Re-entry Stay out for 48 hours. The law sets this for hazard H317" in by_days
    assert by_days.count("Stay out for") == 1
    for text in (by_stage, *taken_home(client, result, option=number["FICTIONAL B"])):
        assert "the last stage sets the limit" in text
        assert "Earliest harvest" not in text


def test_an_old_consultation_counts_from_today_and_says_what_is_too_late(client, clinic, stock):
    stock(use())
    result = clinic.consult(**BLIGHT, harvest=TODAY + timedelta(days=10))
    assert "2025-10-10, if you spray on 2025-10-03" in taken_home(client, result, sprayed="2025-10-03")[0]
    assert client.get(f"/consultations/{result.id}/print?sprayed=2025-09-30").status_code == 422
    assert client.get(f"/consultations/{result.id}/print?option=2").status_code == 404
    clinic._parts.today = lambda: TODAY + timedelta(days=5)
    for text in (text_of(client.get(f"/consultations/{result.id}")), *taken_home(client, result)):
        assert "sprayed on 2025-10-06, the crop must not be picked before 2025-10-13" in text
        assert "Too late for the harvest of 2025-10-11" in text
        assert "This was checked on 2025-10-01" in text


def test_checking_again_shows_what_may_have_passed(client, clinic, stock):
    stock(use(last_stage="60"))
    result = clinic.consult(**BLIGHT, stage=51, flowering=False, harvest=TODAY + timedelta(days=10))
    address, later = f"/consultations/{result.id}", TODAY + timedelta(days=30)
    clinic._parts.today = lambda: later
    form = filled(client.get(address), "again")
    assert [form[name] for name in ("stage", "flowering", "harvest")] == [["51"], ["no"], ["2025-10-11"]]
    sent = client.post(address, data=form | {"stage": "71", "harvest": ""}, headers=AS_SCRIPT)
    assert sent.is_success, sent.text
    again = clinic.consultation(result.id)
    assert (len(result.options), again.options, again.day, again.case.harvest) == (1, [], later, None)


def test_what_is_blocked_since_loses_its_dose_and_says_so_first(client, clinic, stock):
    stock(use(), use("FICTIONAL AB", actives="soufre (Sulphur) 1.0 g/L"))
    result = clinic.consult(**BLIGHT, **JOB)
    number = {option.product: at for at, option in enumerate(result.options, 1)}
    clinic.block("azoxystrobin", reason="residues")
    assert text_of(client.get(f"/consultations/{result.id}")).startswith("Forbidden since this consultation")
    assert "DO NOT USE" in card(client, result, number["FICTIONAL A"])
    assert "DO NOT USE" not in card(client, result, number["FICTIONAL AB"])
    for text in taken_home(client, result, option=number["FICTIONAL A"]):
        assert text.index("DO NOT USE FICTIONAL A") < text.index("Late blight")
        assert ("2.0 L/ha" in text, "4.0 L" in text, "At least 7 days" in text) == (False, False, True)


@pytest.mark.parametrize(
    "now",
    [
        [],
        [use(dose="1.0")],
        [use(phi_days="21")],
        [use(product_state="RETIRE")],
        [use(hazards=["H318"])],
        [use(statements=[("Environnement faune", "Ne pas appliquer durant la floraison.")])],
    ],
)
def test_what_a_newer_register_has_changed_is_barred_and_the_rest_stands(client, clinic, stock, now):
    other = use("FICTIONAL AB", actives="soufre (Sulphur) 1.0 g/L", dose="0.3")
    stock(use(), other)
    result = clinic.consult(**BLIGHT, **JOB)
    number = {option.product: at for at, option in enumerate(result.options, 1)}
    stock(other, *now, dated=TODAY)
    (late,) = [note.message for note in clinic.consultation(result.id).warnings if "DO NOT" in note.message]
    assert late in card(client, result, number["FICTIONAL A"])
    for text in taken_home(client, result, option=number["FICTIONAL A"]):
        assert (late in text, "2.0 L/ha" in text) == (True, False)
    assert "Check it for today" in text_of(client.get(f"/consultations/{result.id}"))


def test_an_export_that_changed_under_the_same_date_withholds_what_it_changed(client, clinic, stock):
    other = use("FICTIONAL AB", actives="soufre (Sulphur) 1.0 g/L", dose="0.3")
    stock(use(), other)
    address = f"/api/v1/consultations/{clinic.consult(**BLIGHT).id}"

    def withheld():
        options = client.get(address).json()["options"]
        return {each["product"]: each["withheld"] and each["withheld"]["code"] for each in options}

    assert withheld() == {"FICTIONAL A": None, "FICTIONAL AB": None}
    stock(use(dose="0.5"), other)
    assert withheld() == {"FICTIONAL A": "banned_since_then", "FICTIONAL AB": None}
    clinic.cases.confirm(address.rpartition("/")[2], problem="early blight")
    assert withheld() == {"FICTIONAL A": "banned_since_then", "FICTIONAL AB": "corrected_since"}
    clinic.cases.withdraw(address.rpartition("/")[2])
    stock(use(), other)
    assert withheld() == {"FICTIONAL A": None, "FICTIONAL AB": None}


@pytest.mark.parametrize("since", ["blocked", "corrected"])
def test_a_card_in_a_conversation_is_barred_too(client, clinic, stock, since):
    stock(use())
    asked = {"question": "What do I spray against late blight on tomato?", "region": "FR"}
    answer = client.post("/api/v1/questions", json=asked).json()
    assert not tree(client.get(f"/ask/{answer['conversation']}")).find_class("barred")
    if since == "blocked":
        clinic.block("azoxystrobin")
    else:
        clinic.cases.confirm(answer["consultation"], problem="early blight")
    (barred,) = tree(client.get(f"/ask/{answer['conversation']}")).find_class("barred")
    assert words(barred).startswith("1 FICTIONAL A")


def test_a_documents_figure_opens_its_passage_and_a_withdrawal_is_shown(client, clinic, tmp_path):
    guide = tmp_path / "guide.md"
    guide.write_text(
        "Apply FICTIONAL 75 WP at 2 kg/ha against late blight on tomato.\n\n"
        "The pre-harvest interval of FICTIONAL 75 WP on tomato is 7 days."
    )
    clinic.knowledge.add(guide, region="KE", kind="guidance")
    entry = clinic.formulary.build(**BLIGHT | {"region": "KE"}).entries[0].entry
    clinic.formulary.approve(entry, by="a doctor")
    result = clinic.consult(**BLIGHT | {"region": "KE"})
    (link,) = tree(client.get(f"/consultations/{result.id}")).xpath("//*[@id='option-1-phi-1']//a/@href")
    assert "is 7 days" in words(tree(client.get(link)).get_element_by_id("passage"))
    assert "approved" in card(client, result)
    clinic.formulary.withdraw(entry, by="a doctor")
    assert all("The clinic has withdrawn it" in text for text in taken_home(client, result))
    assert "approved" not in card(client, result)
    clinic.formulary.approve(entry, by="a doctor")
    guide.write_text(guide.read_text().replace("7 days", "21 days"))
    clinic.knowledge.add(guide, region="KE", kind="guidance")
    assert all("has been replaced or removed" in text for text in taken_home(client, result))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_example_is_prescribed_for_and_never_stored(client, clinic, language):
    page = tree(client.get(f"/example?lang={language}"))
    assert (len(page.find_class("option")), page.forms) == (3, [])
    notice = own_messages()["consult_example_notice"][language]
    assert text_of(client.get("/example/print")).count(notice) == 2
    assert clinic.consultations() == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_message_of_a_consultation_names_a_flag_or_a_command_on_a_page(language):
    values = dict.fromkeys(re.findall(r"{(\w+)}", str(catalogue())), "X") | {"count": 2, "years": 3}
    values["remedy"] = Wording(language).text("remedy_update")
    starts = ("ask_", "no_", "register_", "symptoms_", "photo_", "mix_", "beyond_", "drafts_", "index_unf")
    of_commands = ("no_records", "register_beside", "register_replaced")
    for code in (each for each in catalogue() if each.startswith(starts) and each not in of_commands):
        message = catalogue()[code].get(language, "")
        if "--" in message or "plantclinic " in message or "{remedy}" in message:
            assert not re.search("--|plantclinic ", without_flags(message.format(**values), language)), code


def test_the_words_for_spread_name_no_part_of_a_plant():
    offered = [each for code, each in own_messages().items() if code.startswith("field_distribution_")]
    found = {sign for each in offered for text in each.values() for sign in signs_in(text).present}
    assert found <= {"plant", "scattered", "in patches", "even"}


def test_a_poor_photo_is_asked_for_again_and_the_next_is_weighed_with_it(client, clinic, shared_data):
    page = client.post("/consultations", data={"crop": "tomato"}, files=attached(phone_photo("black")))
    assert "photos" in tree(page).get_element_by_id("answers").inputs
    assert "Closest matches" not in text_of(page)
    photo = min((shared_data / "photos" / "dev" / "tomato" / "late blight").iterdir()).read_bytes()
    page = client.post(page.url, data=filled(page, "answers"), files=attached(photo))
    assert ("Late blight on tomato" in text_of(page), "A photo was not used" in text_of(page)) == (True, True)
    client.post(page.url, data={"lang": "zh"})
    result = clinic.consultation(clinic.consultations()[0].id)
    assert ("晚疫病" in result.diagnosis.rationale, len(result.photos)) == (True, 2)


def test_french_amounts_have_a_decimal_comma(clinic, client):
    result = clinic.consult(crop="tomato", problem="late blight", region="FR", lang="fr", **JOB)
    per_tank = str(result.options[0].mix.product_per_tank)
    assert "." in per_tank
    for shown in (card(client, result, lang="fr"), *taken_home(client, result, lang="fr")):
        assert per_tank.replace(".", ",") in shown
        assert per_tank not in shown
