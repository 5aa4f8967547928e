from case_forms import AS_SCRIPT, BLIGHT, attached, phone_photo
from serving import client_of, text_of

from plantclinic.web.messages import own_messages, pattern_of

REFUSED = [
    {"crop": "番加"},
    {"crop": "cucurbits"},
    {"crop": "tree tomato", "region": "KE"},
    {"used": "代森锰辛"},
    {"crop": "", "problem": "moon blot"},
    {"problem": "晚病"},
    {"crop": "", "problem": "rust"},
    {"problem": "blight"},
    {"problem": "稻瘟病"},
    {"problem": "stripe rust"},
    {"harvest": "2020-01-01"},
    {"onset": "2030-01-01"},
    {"area": "1,500 m2"},
    {"tank": "15 kg"},
    {"water": "300 L"},
]


def test_each_translated_refusal_is_one_that_the_clinic_still_gives(app, monkeypatch):
    client = client_of(app, **AS_SCRIPT, **{"Accept-Language": "zh"})

    def refusal(typed, *photos):
        sent = client.post("/consultations", data=BLIGHT | typed, files=attached(*photos))
        return sent.json()["error"]["message"]

    said = [*map(refusal, REFUSED), refusal({}, b"no photo"), refusal({}, phone_photo()[:-300])]
    for limit in ("MAX_PIXELS", "MAX_BYTES"):
        monkeypatch.setattr(f"plantclinic.readers.photos.{limit}", 100)
        said.append(refusal({}, phone_photo()))
    forms = {code: each["zh"] for code, each in own_messages().items() if code.startswith("refused_")}
    assert [code for code, form in forms.items() if not any(map(pattern_of(form).search, said))] == [], said
    assert "“晚病”不是已知的番茄病虫害。 您是指“晚疫病”吗？" in said
    assert [each for each in said if each.startswith("harvest: 2020-01-01 已经过去")]


def test_a_listing_refuses_in_french_and_the_api_in_english(client):
    asked = "?region=FR&crop=tomatte&lang=fr"
    assert "Vouliez-vous dire « tomate » ?" in text_of(client.get(f"/formulary{asked}"))
    assert "is not a known crop" in client.get(f"/api/v1/uses{asked}").json()["error"]["message"]


def test_a_clinic_without_records_names_no_command(client):
    page = text_of(client.get("/records/similar?symptoms=spots"))
    assert ("no case records yet" in page, "plantclinic" in page) == (True, False)
