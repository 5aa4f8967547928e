"""A page or a response never says where a file lies on the server."""

from pathlib import PureWindowsPath

from plantclinic.results.documents import STARTER, UPLOAD, Document


def without_path(document: Document) -> Document:
    """A file that was added on the server goes by its name alone."""
    if document.origin.lower().startswith((STARTER, UPLOAD, "http://", "https://")):
        return document
    # This kind of path is cut at both kinds of slash.
    return document.model_copy(update={"origin": f"file:{PureWindowsPath(document.origin).name}"})
