"""What the index keeps on disk, so that a new process need not read or fit every record again."""

import hashlib
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from plantclinic.cases.calibration import Calibration
from plantclinic.cases.corpus import Corpus
from plantclinic.search.arrays import load_arrays, save_arrays
from plantclinic.store.changes import Position

RECIPE = 1
"""Raise it whenever a corpus's terms or the signals change."""
_LAYOUT = 2
"""Raise it whenever a corpus's columns change."""
_MOST_DRIFT = 0.1


@dataclass(frozen=True)
class SavedCalibration:
    calibration: Calibration
    batches: dict[int, int]
    """The size of each, when it was fitted."""
    is_rough: bool
    """A query fitted it, on few trials."""

    def fits(self, corpus: Corpus) -> bool:
        """Whether the records are still much as they were."""
        then, now = self.batches, corpus.batches
        changed = sum(abs(now.get(batch, 0) - then.get(batch, 0)) for batch in {*now, *then})
        return changed <= _MOST_DRIFT * sum(then.values())


@dataclass(frozen=True)
class IndexFiles:
    folder: Path

    def calibration(self, identity: str) -> SavedCalibration | None:
        if (found := load_arrays(self.calibration_path(identity))) is None:
            return None
        about, terms = found
        return SavedCalibration(
            Calibration(terms, about["weights"]), dict(about["batches"]), "rough" in about
        )

    def save_calibration(
        self, identity: str, corpus: Corpus, calibration: Calibration, *, is_rough: bool = False
    ) -> None:
        about = {"weights": calibration.weights, "batches": [*corpus.batches.items()]}
        save_arrays(
            self.calibration_path(identity), about | ({"rough": True} if is_rough else {}), calibration.terms
        )

    def corpus(self, like: Corpus) -> tuple[Corpus, Position] | None:
        """The saved one, if it was made as `like` is, and the last change that it has seen."""
        found = load_arrays(self.corpus_path)
        if found is None or found[0]["made_with"] != self._made_with(like):
            return None
        (about, arrays), corpus = found, like.renumbered()
        corpus.restore(about["corpus"], arrays)
        return corpus, Position(*about["position"])

    def save_corpus(self, corpus: Corpus, position: Position) -> None:
        about, arrays = corpus.packed()
        about = {"corpus": about, "position": position, "made_with": self._made_with(corpus)}
        save_arrays(self.corpus_path, about, arrays)

    def discard(self) -> None:
        """All but the stored vectors of texts, which are checked whenever they are read."""
        for file in self.folder.glob("*.npz"):
            file.unlink(missing_ok=True)

    def keep_only(self, identity: str) -> None:
        """One encoder's files."""
        for file in self.folder.glob("*.*"):
            if not file.stem.endswith(identity):
                file.unlink(missing_ok=True)

    @property
    def corpus_path(self) -> Path:
        return self.folder / "records.npz"

    def calibration_path(self, identity: str) -> Path:
        return self.folder / f"weights{RECIPE}-{identity}.npz"

    def _made_with(self, corpus: Corpus) -> str:
        """Which records count as having the same answer depends on the vocabulary, shipped and the user's."""
        shipped = files("plantclinic").joinpath("data/vocabulary").iterdir()
        names = [*shipped, *(self.folder.parent / "vocabulary").glob("*.toml")]
        digests = sorted(hashlib.sha256(file.read_bytes()).digest() for file in names)
        vocabulary = hashlib.sha256(b"".join(digests)).hexdigest()
        return f"{RECIPE} {_LAYOUT} {corpus.inputs} {[*corpus.terms]} {vocabulary}"
