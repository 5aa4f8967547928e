"""Every failure that a user can act on. Codes are stable; messages are one line and name the cause."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class PlantClinicError(Exception):
    code = "error"


class InputError(PlantClinicError):
    """A value that the user gave cannot be used."""

    code = "bad_input"


class UnknownNameError(InputError):
    """A crop, problem or active is not in the vocabulary, or the name could mean several."""

    code = "unknown_name"

    def __init__(self, message: str, suggestions: Sequence[str] = ()) -> None:
        self.suggestions = tuple(suggestions)
        hint = " or ".join(f'"{name}"' for name in suggestions)
        super().__init__(f"{message} Did you mean {hint}?" if hint else message)


class PhotoError(InputError):
    """A file is missing, damaged, too large or no photo."""

    code = "bad_photo"


class RegisterError(InputError):
    """A register file cannot be imported."""

    code = "bad_register"


class TableError(InputError):
    """A table cannot be read, or not without a guess."""

    code = "bad_table"


class DocumentError(InputError):
    """A document is missing, damaged, locked, too large or without text."""

    code = "bad_document"


class ScanError(DocumentError):
    """A document is pictures of pages, and the `ocr` extra is not installed."""

    code = "needs_ocr"


class CorpusError(InputError):
    """A file of labelled entities cannot be read."""

    code = "bad_corpus"


class NotFoundError(InputError):
    """No stored record has this id."""

    code = "not_found"


class DownloadError(PlantClinicError):
    code = "download_failed"


class ModelError(PlantClinicError):
    """A model cannot be fetched, converted or loaded."""

    code = "model_unavailable"


class StoreError(PlantClinicError):
    """The home folder cannot be read or written."""

    code = "store_unavailable"


class SearchUnavailableError(StoreError):
    """The Milvus server cannot be reached or used."""

    code = "search_unavailable"


def first_fault(error: "ValidationError") -> str:
    """One line for a user, in place of pydantic's report."""
    fault = error.errors()[0]
    place = ".".join(str(part) for part in fault["loc"])
    message = fault["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message
