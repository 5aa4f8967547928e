"""Drafts, approvals and withdrawals."""

import json
import re
from datetime import timedelta

import pytest
from fictional import TODAY, outcome
from fictional_tables import REGION, consult, row
from typer.testing import CliRunner

import plantclinic
from plantclinic import InputError, NotFoundError
from plantclinic.cli import app
from plantclinic.clinic.checkup import dates
from plantclinic.settings import Settings

GUIDE = """# Late blight of tomato

| Product | Active ingredient | Rate per hectare | PHI (days) |
| --- | --- | --- | --- |
| FICTIONAL 80 WP | mancozeb | {dose} | 7 |
"""


@pytest.fixture
def add(clinic, tmp_path):
    def add_guide(name="guide.md", dose="2 kg", day=TODAY):
        (tmp_path / name).write_text(GUIDE.format(dose=dose), encoding="utf-8")
        clinic.knowledge.add(tmp_path / name, region=REGION, kind="guidance", date=day, title=name)
        return tmp_path / name

    return add_guide


def build(clinic):
    return clinic.formulary.build(REGION, crop="tomato", problem="late blight")


def approved(clinic):
    (entry,) = build(clinic).entries
    clinic.formulary.approve(entry.entry, by="the tester")
    return entry.entry


def test_an_entry_is_prescribed_only_between_its_approval_and_its_withdrawal(clinic, add):
    add()
    (entry,) = build(clinic).entries
    assert clinic.formulary.drafts(REGION) == clinic.uses(REGION).uses
    assert (entry.review, entry.withheld.code) == ("draft", "draft")
    waiting = consult(clinic)
    assert (waiting.reason, waiting.options) == ("no_register", [])
    assert "drafts_waiting" in [note.code for note in waiting.warnings]

    clinic.formulary.approve(entry.entry, by="the tester", note="as quoted")
    assert build(clinic).entries[0].review == "approved"
    (option,) = consult(clinic).options
    assert (option.dose.max, option.phi_days) == (2, 7)
    assert (option.registration, option.authorisation, option.register.kind) == (
        None,
        "unconfirmed",
        "guidance",
    )
    assert "not_a_registration" in [note.code for note in option.restrictions]
    assert [each.region for each in clinic.registers()] == ["FR"]
    assert not consult(clinic, crop="potato").options

    clinic.formulary.withdraw(entry.entry, by="another")
    build(clinic)
    assert not consult(clinic).options
    log = [(each.action, each.by, each.note) for each in clinic.formulary.log(REGION)]
    assert log == [("approved", "the tester", "as quoted"), ("withdrawn", "another", None)]


def test_an_entry_falls_with_its_document(clinic, add):
    add()
    key = approved(clinic)
    add(dose="3 kg")
    assert not consult(clinic).options
    with pytest.raises(NotFoundError):
        clinic.formulary.entry(key)
    assert [each.review for each in build(clinic).entries] == ["draft"]


def test_a_new_conflict_ends_an_approval_for_good(clinic, add):
    add()
    approved(clinic)
    rival = add("rival.md", dose="3 kg")
    built = build(clinic)
    assert (built.entries, [*built.incomplete[0].conflicts]) == ([], ["dose"])
    assert "approval_ended" in [note.code for note in built.warnings]
    clinic.knowledge.remove(rival)
    assert [each.review for each in build(clinic).entries] == ["withdrawn"]


def test_an_old_guide_is_as_stale_as_an_old_register(clinic, add):
    add(day=TODAY - timedelta(days=5 * 365))
    approved(clinic)
    assert consult(clinic).reason == "register_too_old"
    assert consult(clinic, accept_old_register=True).options


def test_doctor_forgets_a_date_that_was_corrected(clinic, add):
    for day, status in (TODAY - timedelta(days=5 * 365), "failed"), (TODAY, "ok"):
        add(day=day)
        build(clinic)
        found = dates.registers(Settings(), TODAY)
        assert [each.status for each in found if each.name == REGION] == [status]


def test_a_blocked_entry_is_not_approved_nor_any_beside_it(clinic, table):
    table(row(dose="2 L/ha"), row("FICTIONAL B 50 WP", actives="captan", dose="2 L/ha"))
    clinic.add_ban("captan", region=REGION, source="a fictional decree")
    with pytest.raises(InputError, match="banned"):
        clinic.formulary.approve(*(use.entry for use in clinic.formulary.drafts(REGION)), by="the tester")
    assert clinic.formulary.log() == []


def test_a_dose_in_the_wrong_unit_stays_a_draft_that_cannot_be_approved(clinic, table):
    table({"product": "FICTIONAL 3 GR", "crop": "rice", "target": "aphids", "Dose (g/ha)": "10", "phi": "7"})
    (draft,) = clinic.formulary.drafts(REGION)
    assert draft.dose is None
    with pytest.raises(InputError, match="10"):
        clinic.formulary.approve(draft.entry, by="the tester")


def test_a_decision_on_a_row_outlasts_an_edition_but_not_a_changed_figure(clinic, table):
    table(row(dose="2 L/ha"))
    clinic.formulary.approve(clinic.formulary.drafts(REGION)[0].entry, by="the tester")
    table(row(crop="potato"), row(dose="2 L/ha"), name="next.csv")
    assert outcome(consult(clinic)) == []
    table(row(dose="3 L/ha"))
    assert outcome(consult(clinic)) == "draft"


def test_the_command_shows_the_quotes_and_asks_before_it_approves(clinic, add, monkeypatch):
    monkeypatch.setitem(plantclinic.Clinic.__init__.__kwdefaults__, "today", lambda: TODAY)
    monkeypatch.setenv("COLUMNS", "300")

    def run(*arguments, said=None):
        return CliRunner().invoke(app, arguments, input=said, catch_exceptions=False)

    add()
    case = ("--region", REGION, "--crop", "tomato", "--problem", "late blight")
    key = json.loads(run("formulary", "build", *case, "--json").stdout)["entries"][0]["entry"]
    refused = run("formulary", "approve", key, "--by", "the tester", said="n\n")
    assert (refused.exit_code, clinic.formulary.log()) == (1, [])
    assert re.search("“.*2 kg.*” guide.md", refused.stdout)
    assert run("formulary", "approve", key, "--by", "the tester", said="y\n").exit_code == 0
    sheet = run("consult", *case).stdout
    assert "from a guide, not a registration" in sheet
    assert "Registered" not in sheet
    assert "the tester" in run("formulary", "log").stdout
