import io
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from case_forms import BLIGHT, attached, phone_photo
from fictional import TODAY
from PIL import Image
from serving import client_as, client_of
from sqlalchemy import func, select

from plantclinic import Clinic
from plantclinic.clinic import sending
from plantclinic.store import consultations
from plantclinic.store.tables import consultation_keys, consultation_photos
from plantclinic.web.app import create_app

API = "/api/v1/consultations"
KEY = {"Idempotency-Key": "first"}
VIRUS = {"crop": "tomato", "problem": "mosaic virus"}


def count(clinic, table):
    with clinic._parts.database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def code_of(response):
    return response.status_code, response.json()["error"]["code"]


def test_a_case_is_created_continued_and_read_as_the_python_api_has_it(client, clinic):
    first = client.post(API, json={"symptoms": "番茄叶片有斑", "lang": None}).json()
    assert (first["status"], first["case"]["lang"]) == ("uncertain", "zh")
    reply = {"symptoms": "老叶有褐色病斑，有同心轮纹", "region": "FR", "used": [], "crop": None}
    second = client.post(f"{API}/{first['id']}/replies", json=reply).json()
    assert (second["id"], second["status"], second["case"]["used"]) == (first["id"], "prescribed", [])
    stored = clinic.consultation(first["id"]).model_dump(mode="json")
    assert client.get(f"{API}/{first['id']}").json() == second == stored


@pytest.mark.parametrize("kind", ["JPEG", "WEBP"])
def test_a_stored_photo_is_upright_and_tells_nothing_of_its_maker(client, kind):
    sent = client.post(f"{API}/photos", data=VIRUS, files=attached(phone_photo(kind=kind)))
    result = sent.json()
    stored = client.get(f"{API}/{result['id']}/photos/{result['photos'][0]['sha256']}")
    image = Image.open(io.BytesIO(stored.content))
    assert (stored.headers["content-type"], image.size) == ("image/jpeg", (80, 120))
    assert [marker for marker, _ in image.applist] == ["APP0"]
    assert b"PRIVATE" not in stored.content + sent.content


def test_a_48_megapixel_photo_is_taken_and_a_far_larger_one_refused(client):
    def sent(size):
        file = io.BytesIO()
        Image.new("L", size, 128).save(file, "JPEG")
        return client.post(f"{API}/photos", data=VIRUS, files=attached(file.getvalue() + bytes(25_000_000)))

    assert sent((8064, 6048)).status_code == 200
    assert "photo 1: 9100 x 9000 pixels is over the limit of 80" in sent((9100, 9000)).text


def test_photos_are_added_one_at_a_time_and_dropped_for_good(client, clinic):
    green, red = phone_photo(), phone_photo("red")
    address = f"{API}/{client.post(f'{API}/photos', data=VIRUS, files=attached(green, green)).json()['id']}"
    client.post(f"{address}/photos", files=attached(red))
    *_, last = photos = client.post(f"{address}/photos", files=attached(red)).json()["photos"]
    assert [each["name"] for each in photos] == ["photo 1", "photo 2"]
    left = client.post(f"{address}/replies", json={"drop_photos": [photos[0]["sha256"]]}).json()["photos"]
    assert left == [{"name": "photo 1", "sha256": last["sha256"]}]
    assert client.get(f"{address}/photos/{photos[0]['sha256']}").status_code == 404
    assert count(clinic, consultation_photos) == 1


def test_a_refused_or_failed_case_leaves_no_photo_and_no_key(client, clinic, monkeypatch):
    refused = client.post(
        f"{API}/photos", data=VIRUS, files=attached(phone_photo(), b"no photo"), headers=KEY
    )
    assert (code_of(refused), "photo 2" in refused.text) == ((422, "bad_photo"), True)
    assert "at most 20 photos" in client.post(f"{API}/photos", files=attached(*[b"x"] * 21)).text
    monkeypatch.setattr(sending, "as_jpeg", lambda photo: None)
    assert (
        client.post(f"{API}/photos", data=VIRUS, files=attached(phone_photo()), headers=KEY).status_code
        == 503
    )
    assert (clinic.consultations(), count(clinic, consultation_keys)) == ([], 0)


def test_a_grower_sees_their_own_and_a_doctor_continues_it_for_them(clinic):
    own, other, doctor = (
        client_as(clinic, *each) for each in (("grower", "a"), ("grower", "b"), ("doctor",))
    )
    result = own.post(f"{API}/photos", data=VIRUS, files=attached(phone_photo()), headers=KEY).json()
    page, photo = f"/consultations/{result['id']}", f"/photos/{result['photos'][0]['sha256']}"
    addresses = [page, f"{page}/print", page + photo, f"/api/v1{page}", f"/api/v1{page}{photo}"]
    for client, status in ((own, 200), (other, 404), (doctor, 200)):
        assert {client.get(each).status_code for each in addresses} == {status}
    assert other.post(f"/api/v1{page}/replies", json={"region": "FR"}).status_code == 404
    assert other.post(page, data={"tank": "no number"}).status_code == 404
    assert doctor.post(f"/api/v1{page}/replies", json={"region": "FR"}, headers=KEY).json()["owner"] == "a"
    assert own.get(page + photo).status_code == 200
    assert other.post(API, json=VIRUS, headers=KEY).json()["owner"] == "b"


def test_a_grower_is_shown_no_free_text_of_a_similar_case(clinic, tmp_path):
    rows = [f"tomato,dark spots on leaves,{said},copper" for said in ("late blight", "PRIVATE's blight")]
    (tmp_path / "cases.csv").write_text("\n".join(["crop,symptoms,diagnosis,advice", *rows]))
    clinic.cases.import_file(tmp_path / "cases.csv")
    sent = client_as(clinic, "grower").post(API, json=BLIGHT | {"symptoms": "dark spots on leaves"})
    assert {each["record"]["diagnosis"] for each in sent.json()["similar_cases"]} == {"late blight", None}
    assert "private" not in sent.text.lower()


def test_a_repeat_gives_the_first_but_another_case_never_passes_for_it(client, clinic):
    first = client.post(API, json={"crop": "tomato", "symptoms": "spots"}, headers=KEY).json()
    assert client.post(API, json={"crop": "tomato", "symptoms": "spots"}, headers=KEY).json() == first
    assert code_of(client.post(API, json=BLIGHT, headers=KEY)) == (409, "conflict")
    for _ in range(2):
        reply = client.post(
            f"{API}/{first['id']}/replies", json={"symptoms": "no"}, headers={"Idempotency-Key": "2"}
        )
    assert (reply.json()["account"]["replies"], len(clinic.consultations())) == (1, 1)


@pytest.fixture
def at_once(client, home, monkeypatch):
    """Posts to two clinics that share only the database. Neither saves until both are ready to."""
    barrier, save = threading.Barrier(2, timeout=60), consultations.save

    def together(*arguments, **options):
        barrier.wait()
        return save(*arguments, **options)

    def post(address, **request):
        monkeypatch.setattr(consultations, "save", together)
        with Clinic(home, today=lambda: TODAY) as second, ThreadPoolExecutor(2) as pool:
            clients = (client, client_of(create_app(second)))
            return list(pool.map(lambda each: each.post(address, **request), clients))

    return post


def test_a_simultaneous_repeat_is_stored_once(at_once, clinic):
    one, other = at_once(f"{API}/photos", data=VIRUS, files=attached(phone_photo()), headers=KEY)
    assert [one.json()["id"]] == [other.json()["id"]] == [each.id for each in clinic.consultations()]
    assert count(clinic, consultation_photos) == 1


def test_of_two_simultaneous_replies_one_is_refused_and_none_is_lost_unseen(at_once, clinic):
    earlier = clinic.consult(**VIRUS)
    replies = at_once(f"{API}/{earlier.id}/replies", json={"notes": "frost"})
    assert sorted(each.status_code for each in replies) == [200, 409]
