"""The head in force, and the photos that a user has added to it.

Replacing head.npz is the only step that changes what the classifier does. Its card lists the user's
photos, and their copies beside it let it be fitted again for a new encoder or a new shipped head.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from plantclinic.diagnosis.head import (
    ClassName,
    Floats,
    Head,
    HeadCard,
    load_card,
    load_head,
    shipped_card,
    shipped_digest,
    shipped_head,
)
from plantclinic.diagnosis.views import training_vectors
from plantclinic.drafts import replacing, sweep_drafts, writing_to
from plantclinic.errors import InputError, ModelError, PhotoError, StoreError
from plantclinic.models.image_encoder import Encoder
from plantclinic.models.vector_cache import VectorCache
from plantclinic.progress import Progress
from plantclinic.readers.photos import Photo, read_photo


class Library:
    def __init__(self, folder: Path, encoder: Encoder, progress: Progress) -> None:
        self._folder = folder
        self._head_file = folder / "head.npz"
        self._encoder = VectorCache(encoder, folder / "vectors")
        self._progress = progress
        self._loaded: tuple[tuple[int, int], Head] | None = None

    def own_photos(self) -> dict[str, ClassName]:
        return load_card(self._head_file).own_photos if self._head_file.exists() else {}

    def classes(self) -> list[ClassName]:
        shipped = shipped_card()
        names = shipped.names if shipped.encoder == self._encoder.identity else []
        return sorted({*names, *self.own_photos().values()})

    def head(self) -> Head:
        if not self._head_file.exists():
            return self._shipped_or_fail()
        if not self._is_current(self._own_head().card):
            with self.writing():
                self.fit(self.own_photos())
        return self._own_head()

    @contextmanager
    def writing(self) -> Iterator[None]:
        from filelock import FileLock

        with writing_to(self._folder):
            (self._folder / "examples").mkdir(parents=True, exist_ok=True)
            with FileLock(self._folder / "lock"):
                sweep_drafts(self._folder)
                yield

    def keep(self, photo: Photo) -> None:
        """A copy without metadata, since a phone's photo tells where the farm is."""
        with replacing(self._example(photo.sha256)) as draft:
            photo.image.save(draft, "JPEG", quality=95, subsampling=0)

    def fit(self, own_photos: Mapping[str, ClassName]) -> Head:
        """Call it while writing, with photos that are kept."""
        from plantclinic.diagnosis.fitting import fit_head, fit_scaler

        if self._head_file.exists():
            card = self._own_head().card
            if self._is_current(card) and card.own_photos == own_photos:
                return self._own_head()
        own = dict(sorted(own_photos.items()))
        base = shipped_head() if shipped_head().card.encoder == self._encoder.identity else None
        names = [*([base.card.names[label] for label in base.labels] if base else []), *own.values()]
        if len(set(names)) < 2:
            raise InputError("Without the built-in classes, training needs photos of at least two classes.")
        vectors = self._vectors(list(own))
        scaler = base.scaler if base else fit_scaler(vectors)
        codes = np.concatenate([base.codes, scaler.codes(vectors)]) if base else scaler.codes(vectors)
        head = fit_head(codes, names, scaler, self._encoder.identity, self._progress)
        card = head.card.model_copy(update={"shipped": shipped_digest(), "own_photos": own})
        replace(head, card=card).save(self._head_file)
        for example in self._folder.glob("examples/*.jpg"):
            if example.stem not in own:  # Of a training that was cut short.
                example.unlink()
        return self._own_head()

    def _vectors(self, digests: list[str]) -> Floats:
        vectors = []
        for done, digest in enumerate(digests, start=1):
            try:
                image = read_photo(self._example(digest)).image
            except PhotoError as error:
                raise StoreError(f"{error} Restore it, or delete {self._folder} and train again.") from None
            vectors.append(training_vectors(self._encoder, image, digest))
            self._progress("Encoding photos", done, len(digests))
        return np.stack(vectors)

    def _example(self, digest: str) -> Path:
        return self._folder / "examples" / f"{digest}.jpg"

    def _is_current(self, card: HeadCard) -> bool:
        return card.encoder == self._encoder.identity and card.shipped == shipped_digest()

    def _own_head(self) -> Head:
        """Read again whenever the file changes, since another process may have trained."""
        status = self._head_file.stat()
        stamp = status.st_mtime_ns, status.st_ino
        if self._loaded is None or self._loaded[0] != stamp:
            self._loaded = stamp, load_head(self._head_file)
        return self._loaded[1]

    def _shipped_or_fail(self) -> Head:
        head = shipped_head()
        if head.card.encoder != self._encoder.identity:
            raise ModelError(
                f"The built-in photo classes need the encoder {head.card.encoder}, "
                f"not {self._encoder.identity}: unset PLANTCLINIC_IMAGE_ENCODER, "
                "or train classes of your own with `plantclinic photos train`."
            )
        return head
