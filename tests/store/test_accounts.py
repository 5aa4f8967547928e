"""What accounts rely on the database for, on each engine."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from plantclinic import PlantClinicError
from plantclinic.web.access import credentials, passwords, signing_in, throttle, users
from plantclinic.web.access.errors import LastAdminError

PASSWORD, OTHER = "a fictional phrase", "another fictional one"


@pytest.fixture(autouse=True)
def ana(database, cheap_hashes):
    return users.add(database, "ana", "grower", PASSWORD)


def outcome(database, password, address, name="ana"):
    try:
        signing_in.sign_in(database, name, password, address, "browser")
    except PlantClinicError as error:
        return error.code
    return "in"


def test_sessions_and_tokens_do_not_pile_up(database, monkeypatch):
    monkeypatch.setattr(credentials, "MAX_OF_A_KIND", 3)
    keyring = credentials.Keyring(database, 30)
    tokens = [keyring.add_token("ana", "x") for _ in range(3)]
    sessions = [signing_in.sign_in(database, "ana", PASSWORD, "home", "browser") for _ in range(5)]
    assert len(keyring.listed("ana", ["browser"])) == 3
    assert keyring.holder(sessions[-1].token, ["browser"]).person.name == "ana"
    with pytest.raises(PlantClinicError, match="Revoke one"):
        keyring.add_token("ana", "x")
    keyring.revoke("ana", tokens[0].id)
    assert [bool(keyring.holder(each.token, ["script"])) for each in tokens] == [False, True, True]


def test_two_admins_cannot_both_step_down(database):
    def step_down(name):
        with suppress(LastAdminError):
            users.change(database, name, role="doctor")

    names = [users.add(database, name, "admin", PASSWORD).name for name in ("b_1", "b-1")]
    with ThreadPoolExecutor() as pool:
        list(pool.map(step_down, names))
    assert sorted(user.role for user in users.listed(database)) == ["admin", "doctor", "grower"]
    assert [user.name for user in users.listed(database, containing="B_")] == ["b_1"]


def test_a_reset_during_a_sign_in_wins(database, monkeypatch):
    def reset_meanwhile(*_):
        return bool(users.change(database, "ana", password=OTHER))

    monkeypatch.setattr(passwords, "matches", reset_meanwhile)
    assert outcome(database, PASSWORD, "home") == "sign_in_failed"


def test_guesses_sent_together_are_all_counted(database):
    with ThreadPoolExecutor(8) as pool:
        outcomes = list(pool.map(lambda _: outcome(database, OTHER, "there"), range(16)))
    assert outcomes.count("sign_in_failed") == throttle.FOR_BOTH


def test_strangers_cannot_shut_a_user_out_of_a_familiar_address(database):
    assert outcome(database, PASSWORD, "office") == "in"
    for number in range(throttle.FOR_A_NAME):
        outcome(database, OTHER, f"stranger {number}")
    for number in range(throttle.FOR_AN_ADDRESS):
        outcome(database, OTHER, "office", f"name{number}")
    assert outcome(database, PASSWORD, "new") == "too_many_sign_ins"
    assert outcome(database, PASSWORD, "office", "ben") == "too_many_sign_ins"
    assert outcome(database, PASSWORD, "office") == "in"
    users.change(database, "ana", password=OTHER)
    assert outcome(database, OTHER, "new") == "in"
