"""What users stored with any earlier version opens, and means what it meant."""

import shutil
from datetime import date
from decimal import Decimal

import pytest
from fictional import TODAY, blight
from fictional_tables import consult
from frozen_homes import FROZEN, PASSPHRASE, WHOLE, photo_classifier, thaw
from tinted_photos import tinted

from plantclinic import Clinic
from plantclinic.diagnosis.vision.shelf import ProgramShelf
from plantclinic.readers.photos import read_photo
from plantclinic.store import consultations
from plantclinic.store.backups.restoring import restore
from plantclinic.web.access import passwords, users
from plantclinic.web.access.credentials import Keyring
from plantclinic.web.jobs.worker import work
from plantclinic.wording import Wording


def check_first_tables(clinic):
    """A register, a ban and a consultation."""
    (summary,) = clinic.consultations(owner="north")
    stored, today = clinic.consultation(summary.id), blight(clinic, area="2 ha")
    for result in (stored, today):
        (option,) = result.options
        assert (option.product, option.dose.max, option.phi_days) == ("FICTIONAL A", Decimal(2), 7)
        assert (option.mix.product_total.value, option.register.as_of) == (4, date(2025, 9, 1))
        assert [(each.product, each.code) for each in result.rejected] == [("FICTIONAL B", "banned")]


def test_a_home_of_the_first_schema_opens(home):
    thaw("0001", home)
    with Clinic(home, today=lambda: TODAY) as clinic:
        check_first_tables(clinic)


def test_a_backup_of_the_first_format_and_schema_is_restored_and_upgraded(home, url, tmp_path):
    shutil.make_archive(tmp_path / "backup", "zip", FROZEN / "backup-1")
    restore(tmp_path / "backup.zip", home, url)
    with Clinic(home, today=lambda: TODAY) as clinic:
        check_first_tables(clinic)
    assert "fictional berry" in (home / "vocabulary/own.toml").read_text()


def check_web_rows(clinic):
    """An account, its token, a photo, and a job that was still waiting."""
    database, (stored,) = clinic._parts.database, clinic.consultations(owner="north")
    with database.reading() as connection:
        assert passwords.matches(users.password_hash(connection, "north"), PASSPHRASE)
    assert Keyring(database, 30).holder("pc_FICTIONAL", ["script"]).person.role == "doctor"
    assert consultations.photo(database, stored.id, "0" * 64, "north") == b"\xff\xd8\0"
    work(database, "ban_import")
    assert "FICTIONAL upload" in [each.source for each in clinic.ban_lists("NZ")]


@pytest.mark.parametrize("schema", WHOLE)
def test_a_home_with_everything_opens(home, schema, tmp_path):
    thaw(schema, home)
    with Clinic(home, today=lambda: TODAY) as clinic:
        check_first_tables(clinic)
        check_web_rows(clinic)
        assert [option.product for option in consult(clinic).options] == ["FICTIONAL 50 WP"]
        (option,) = blight(clinic, region="US").options
        assert (option.product, option.phi_days, option.review) == ("FICTIONAL 75 WP", 7, "approved")
        assert "FICTIONAL list" in [each.source for each in clinic.ban_lists("NZ")]
        assert [block.reason for block in clinic.blocks()] == ["FICTIONAL reason"]

        assert [source.records for source in clinic.cases.sources()] == [8]
        assert clinic.cases.export(tmp_path / "records.csv") == 9
        assert "greasy patches" in clinic.knowledge.search("greasy patches").hits[0].passages[0].quote
        with clinic._parts.database.reading() as connection:
            conversation = connection.exec_driver_sql("SELECT conversation FROM turns").scalar_one()
        assert "symptoms" in clinic.answers.conversation(conversation, owner="north")[0].question
        assert clinic.ask("And its hosts?", conversation=conversation, owner="north").subjects

        assert [each.type for each in clinic.entities.tag("雨后番茄容易得灰霉病").entities] == ["CRO", "DIS"]
        own = clinic.consult(crop="baie fictive", problem="fictional wilt")
        assert "FICTIONAL measure." in [measure.text for measure in own.measures]
    assert ProgramShelf(home / "vision").find("wheat").guidance == "FICTIONAL guidance."
    tinted("leaf rust", 50, (64, 64)).save(photo := tmp_path / "leaf.png")
    seen = photo_classifier(home).assess([read_photo(photo)], "wheat", Wording(), lambda *names: "")
    assert seen.candidates[0].problem == "leaf rust"
