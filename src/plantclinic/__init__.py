"""A self-hosted plant clinic. Only the names in `__all__` are public; every module is internal."""

from importlib import import_module
from typing import TYPE_CHECKING

from plantclinic.errors import (
    DownloadError,
    InputError,
    ModelError,
    NotFoundError,
    PhotoError,
    PlantClinicError,
    RegisterError,
    StoreError,
    TableError,
    UnknownNameError,
)

if TYPE_CHECKING:
    from plantclinic.clinic.answers import Answers
    from plantclinic.clinic.cases import Cases
    from plantclinic.clinic.entities import Entities
    from plantclinic.clinic.facade import Clinic
    from plantclinic.clinic.formulary import Formulary
    from plantclinic.clinic.knowledge import Knowledge
    from plantclinic.results.answer_scores import AnswerEvaluation, Preferences
    from plantclinic.results.answers import Answer
    from plantclinic.results.bans import BanImport, BanList, Block, Blocking
    from plantclinic.results.base import Note
    from plantclinic.results.case import Case
    from plantclinic.results.checkup import Checkup
    from plantclinic.results.consultation import Consultation, ConsultationSummary
    from plantclinic.results.diagnosis import PhotoTraining
    from plantclinic.results.documents import Document, DocumentImport, FullDocument
    from plantclinic.results.entities import EntityEvaluation, TaggedText, TaggerInfo, TaggerTraining
    from plantclinic.results.evaluation import CaseEvaluation
    from plantclinic.results.exports import GraphExport
    from plantclinic.results.formulary import FormularyBuild, Gaps, Review
    from plantclinic.results.graph import Entity
    from plantclinic.results.options import ListedUse, Option
    from plantclinic.results.photo_scores import PhotoEvaluation
    from plantclinic.results.records import Findings, QueryTable, Record, RecordImport, RecordSource
    from plantclinic.results.registers import Ban, ImportReport, RegisterInfo, UseList
    from plantclinic.results.search import SearchResult
    from plantclinic.results.similar import CaseTraining, SimilarCase, SimilarCases
    from plantclinic.results.vision import PhotoOptimisation, SavedProgram

__all__ = [
    "Answer",
    "AnswerEvaluation",
    "Answers",
    "Ban",
    "BanImport",
    "BanList",
    "Block",
    "Blocking",
    "Case",
    "CaseEvaluation",
    "CaseTraining",
    "Cases",
    "Checkup",
    "Clinic",
    "Consultation",
    "ConsultationSummary",
    "Document",
    "DocumentImport",
    "DownloadError",
    "Entities",
    "Entity",
    "EntityEvaluation",
    "Findings",
    "Formulary",
    "FormularyBuild",
    "FullDocument",
    "Gaps",
    "GraphExport",
    "ImportReport",
    "InputError",
    "Knowledge",
    "ListedUse",
    "ModelError",
    "NotFoundError",
    "Note",
    "Option",
    "PhotoError",
    "PhotoEvaluation",
    "PhotoOptimisation",
    "PhotoTraining",
    "PlantClinicError",
    "Preferences",
    "QueryTable",
    "Record",
    "RecordImport",
    "RecordSource",
    "RegisterError",
    "RegisterInfo",
    "Review",
    "SavedProgram",
    "SearchResult",
    "SimilarCase",
    "SimilarCases",
    "StoreError",
    "TableError",
    "TaggedText",
    "TaggerInfo",
    "TaggerTraining",
    "UnknownNameError",
    "UseList",
]

_MODULES = {
    "Answer": "results.answers",
    "AnswerEvaluation": "results.answer_scores",
    "Answers": "clinic.answers",
    "Ban": "results.registers",
    "BanImport": "results.bans",
    "BanList": "results.bans",
    "Block": "results.bans",
    "Blocking": "results.bans",
    "Case": "results.case",
    "CaseEvaluation": "results.evaluation",
    "CaseTraining": "results.similar",
    "Cases": "clinic.cases",
    "Checkup": "results.checkup",
    "Clinic": "clinic.facade",
    "Consultation": "results.consultation",
    "ConsultationSummary": "results.consultation",
    "Document": "results.documents",
    "DocumentImport": "results.documents",
    "Entities": "clinic.entities",
    "Entity": "results.graph",
    "EntityEvaluation": "results.entities",
    "Findings": "results.records",
    "Formulary": "clinic.formulary",
    "FormularyBuild": "results.formulary",
    "FullDocument": "results.documents",
    "Gaps": "results.formulary",
    "GraphExport": "results.exports",
    "ImportReport": "results.registers",
    "Knowledge": "clinic.knowledge",
    "ListedUse": "results.options",
    "Note": "results.base",
    "Option": "results.options",
    "PhotoEvaluation": "results.photo_scores",
    "PhotoOptimisation": "results.vision",
    "PhotoTraining": "results.diagnosis",
    "Preferences": "results.answer_scores",
    "QueryTable": "results.records",
    "Record": "results.records",
    "RecordImport": "results.records",
    "RecordSource": "results.records",
    "RegisterInfo": "results.registers",
    "Review": "results.formulary",
    "SavedProgram": "results.vision",
    "SearchResult": "results.search",
    "SimilarCase": "results.similar",
    "SimilarCases": "results.similar",
    "TaggedText": "results.entities",
    "TaggerInfo": "results.entities",
    "TaggerTraining": "results.entities",
    "UseList": "results.registers",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'plantclinic' has no attribute '{name}'")
    return getattr(import_module(f"plantclinic.{_MODULES[name]}"), name)
