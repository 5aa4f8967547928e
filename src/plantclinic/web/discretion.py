"""What results say of the server itself stays in its log."""

import logging
from collections.abc import Sequence
from pathlib import PureWindowsPath

from plantclinic.results.base import Language, Note
from plantclinic.results.documents import STARTER, UPLOAD, Document
from plantclinic.web.messages import text

_WITH_A_REASON = (
    "model_unavailable",
    "search_no_dense",
    "search_no_reranker",
    "graph_tagger_failed",
    "graph_model_failed",
    "completion_model_failed",
)
_log = logging.getLogger(__name__)


def discreet(notes: Sequence[Note], language: Language) -> list[Note]:
    """Why a model failed is told with its folder or its endpoint."""
    return [
        Note(code=note.code, message=text(language, f"discreet_{note.code}"))
        if note.code in _WITH_A_REASON
        else note
        for note in notes
    ]


def log_reasons(notes: Sequence[Note]) -> None:
    for note in notes:
        if note.code in _WITH_A_REASON:
            _log.warning("%s", note.message)


def without_path(document: Document) -> Document:
    """A file that was added on the server goes by its name alone."""
    if document.origin.lower().startswith((STARTER, UPLOAD, "http://", "https://")):
        return document
    # This kind of path is cut at both kinds of slash.
    return document.model_copy(update={"origin": f"file:{PureWindowsPath(document.origin).name}"})
