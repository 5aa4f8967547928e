"""A consultation becomes a record once a plant doctor has confirmed or corrected it."""

from dataclasses import dataclass
from typing import Any

from plantclinic.cases.listing import Lister
from plantclinic.cases.privacy import without_contacts
from plantclinic.cases.standards import Standards
from plantclinic.errors import InputError
from plantclinic.formulary.phrasing import numbered
from plantclinic.results.case import Case
from plantclinic.results.consultation import Consultation
from plantclinic.results.options import Option
from plantclinic.results.records import Effect, Findings, Record
from plantclinic.store import records as store
from plantclinic.store.database import Database

_UNTREATED: dict[str, Any] = {"prescription": None, "advice": None, "actives": (), "outcome": None}


@dataclass(frozen=True)
class Confirmation:
    """What is None stays as the consultation, or an earlier confirmation, has it."""

    crop: str | None
    problem: str | None
    option: int | str | None
    prescription: str | None
    outcome: Effect | None
    whole: bool = False
    """It gives all of the treatment and the outcome, as a form does: what it lacks is cleared."""


def findings_of(case: Case, **settled: Any) -> Findings:
    given = {name: getattr(case, name) for name in Findings.model_fields if name in Case.model_fields}
    return Findings(**given | {"stage": None if case.stage is None else f"BBCH {case.stage}"} | settled)


def confirm(database: Database, lister: Lister, consultation: Consultation, said: Confirmation) -> Record:
    with database.writing() as connection:
        earlier = store.by_id(connection, [consultation.id]).get(consultation.id)
        record = _revised(earlier or _first_record(consultation), consultation, said, lister.standards)
        if batch := store.batch_of_consultation(connection, consultation.id):
            store.drop_batch(connection, batch)
        batch = store.open_batch(connection, consultation.id, consultation.day, {}, consultation.id)
        store.add_records(connection, batch, [(record, {})])
        lister.add_confirmed(connection, batch)
        store.set_active(connection, batch, True)
    return record


def withdraw(database: Database, consultation_id: str) -> bool:
    with database.writing() as connection:
        if batch := store.batch_of_consultation(connection, consultation_id):
            store.drop_batch(connection, batch)
    return batch is not None


def _first_record(consultation: Consultation) -> Record:
    case, diagnosis = consultation.case, consultation.diagnosis
    findings = findings_of(
        case, date=case.onset or consultation.day, crop=diagnosis.crop if diagnosis else case.crop
    )
    fields = {
        name: without_contacts(value, titled=name in ("symptoms", "notes"))
        if isinstance(value, str)
        else value
        for name, value in findings
    }
    return Record(id=consultation.id, diagnosis=diagnosis.problem if diagnosis else None, **fields)


def _revised(record: Record, consultation: Consultation, said: Confirmation, standards: Standards) -> Record:
    crop, problem = _diagnosis(record, said, standards)
    # What was chosen against one problem says nothing of another.
    is_added = (crop, problem) == (record.crop, record.diagnosis) and not said.whole
    changes = {} if is_added else dict(_UNTREATED)
    if said.option is not None and said.prescription:
        raise InputError("Give either the option that was chosen or another prescription, not both.")
    if said.option is not None:
        option = _chosen(consultation, said.option, crop, problem)
        changes |= _treatment(" + ".join(option.actives), tuple(sorted(option.actives)), record)
        changes["advice"] = numbered(option.product, option.registration)
    elif said.prescription:
        prescription = without_contacts(said.prescription, titled=False)
        changes |= _treatment(prescription, standards.finder.actives_in(prescription), record)
    if said.outcome:
        changes["outcome"] = said.outcome
    return Record(**dict(record) | changes | {"crop": crop, "diagnosis": problem})


def _treatment(prescription: str, actives: tuple[str, ...], earlier: Record) -> dict[str, Any]:
    kept = {} if prescription == earlier.prescription else _UNTREATED
    return kept | {"prescription": prescription, "actives": actives}


def _diagnosis(record: Record, said: Confirmation, standards: Standards) -> tuple[str | None, str]:
    vocabulary, name = standards.vocabulary, said.problem or record.diagnosis
    if name is None:
        raise InputError("The consultation reached no diagnosis: give the right one with --problem.")
    if (said.crop or record.crop, name) == (record.crop, record.diagnosis):
        return record.crop, name
    crop = (
        vocabulary.crop(said.crop) if said.crop else standards.crop(record) or vocabulary.crop_named_in(name)
    )
    if not (crop or record.crop):
        raise InputError("The consultation does not say which crop it is: give it with --crop.")
    return crop.name if crop else record.crop, vocabulary.problem(name, crop).name


def _chosen(consultation: Consultation, choice: int | str, crop: str | None, problem: str) -> Option:
    diagnosis, options = consultation.diagnosis, consultation.options
    if not (diagnosis and options):
        raise InputError("The consultation gave no options. Note what was used with --prescription.")
    if (diagnosis.crop, diagnosis.problem) != (crop, problem):
        raise InputError(
            f"The consultation's options are against {diagnosis.problem} on {diagnosis.crop}, not {problem} "
            f"on {crop}. Consult again with --problem, or note what was used with --prescription."
        )
    for rank, option in enumerate(options, start=1):
        if str(choice).strip().casefold() in (
            str(rank),
            (option.registration or option.product).casefold(),
            option.product.casefold(),
        ):
            return option
    raise InputError(
        f'option: "{choice}" is not among the {len(options)} given. Use its number or its product.'
    )
