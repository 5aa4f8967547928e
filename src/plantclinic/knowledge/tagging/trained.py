"""A tagger that a user trained, served without PyTorch."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from plantclinic.batches import batched
from plantclinic.errors import ModelError
from plantclinic.knowledge.tagging.sentences import Window, windows
from plantclinic.knowledge.tagging.shelf import Manifest, TaggerShelf, identity_of
from plantclinic.knowledge.tagging.tags import Tag

if TYPE_CHECKING:
    from plantclinic.knowledge.tagging.known_names import KnownNames, Sentence

_WINDOWS_AT_ONCE = 256


class Model(Protocol):
    def label(self, sentences: Sequence["Sentence"]) -> list[list[str]]:
        """A BIOES label for each token."""


class TrainedTagger:
    """Loads its model on first use. Threads may share it."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self.identity, self.types, self.languages = manifest.identity, manifest.types, set(manifest.languages)
        self._loaded: tuple[KnownNames, Model] | None = None
        self._loading = threading.Lock()

    def tag(self, texts: Sequence[str]) -> list[list[Tag]]:
        found: list[list[Tag]] = [[] for _ in texts]
        pending = (
            (tags, window) for tags, text in zip(found, texts, strict=True) for window in windows(text)
        )
        for batch in batched(pending, _WINDOWS_AT_ONCE):
            names, model = self._load()
            labelled = model.label([names.hinted(window.words) for _, window in batch])
            for (tags, window), labels in zip(batch, labelled, strict=True):
                _extend(tags, window, labels)
        return found

    def _load(self) -> tuple["KnownNames", Model]:
        from plantclinic.knowledge.tagging.known_names import KnownNames

        with self._loading:
            if self._loaded is None:
                self._check_files()
                self._loaded = KnownNames.read(self.folder), self._model()
            return self._loaded

    def _check_files(self) -> None:
        """CRFsuite does not check what it reads, and would crash."""
        try:
            whole = identity_of(self.folder) == self.identity
        except OSError:
            whole = False
        if not whole:
            raise ModelError(f"The entity tagger in {self.folder} is damaged or gone: train it again.")

    def _model(self) -> Model:
        from plantclinic.knowledge.tagging.crf import CrfModel
        from plantclinic.knowledge.tagging.hmm import HmmModel
        from plantclinic.knowledge.tagging.labels import all_labels
        from plantclinic.knowledge.tagging.neural import NeuralModel

        match self.manifest.options.architecture:
            case "crf":
                return CrfModel(self.folder)
            case "hmm":
                return HmmModel(self.folder, all_labels(self.types))
        return NeuralModel(self.folder, all_labels(self.types))


def load_tagger(home: Path) -> TrainedTagger | None:
    shelf = TaggerShelf(home)
    manifest = shelf.manifest()
    return TrainedTagger(shelf.folder / manifest.identity, manifest) if manifest else None


def _extend(tags: list[Tag], window: Window, labels: list[str]) -> None:
    from plantclinic.knowledge.tagging.labels import spans_of

    for first, stop, kind in spans_of(labels):
        start = window.tokens[first].start
        if start in window.own and start >= (tags[-1].end if tags else 0):
            tags.append(Tag(start, window.tokens[stop - 1].end, kind))
