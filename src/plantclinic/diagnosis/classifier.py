"""Photo diagnosis, as the rest of the clinic sees it."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread

from plantclinic.diagnosis.explanation import Explainer, NameOf
from plantclinic.diagnosis.folders import Canonical, class_folders
from plantclinic.diagnosis.head import ClassName, Head, shipped_digest, shipped_head
from plantclinic.diagnosis.library import Library
from plantclinic.diagnosis.quality import photo_fault
from plantclinic.diagnosis.verdict import Flaw, Sighting, judge
from plantclinic.errors import InputError, PlantClinicError
from plantclinic.models.image_encoder import Encoder, ImageEncoder
from plantclinic.progress import Progress, silent
from plantclinic.readers.photos import Photo
from plantclinic.results.diagnosis import PhotoAssessment, PhotoTraining
from plantclinic.settings import Settings
from plantclinic.wording import Wording

_SAME_PHOTO = 0.95


def load_ahead() -> None:
    """On another core, while a command imports the rest. The clinic meets any failure again, and tells it."""

    def load() -> None:
        with suppress(PlantClinicError, ValueError):
            if (encoder := ImageEncoder(Settings())).only_needs_loading:
                _ = encoder.session, shipped_head(), shipped_digest()

    Thread(target=load).start()


class PhotoClassifier:
    def __init__(
        self, settings: Settings, progress: Progress = silent, encoder: Encoder | None = None
    ) -> None:
        self._progress = progress
        self._encoder = encoder or ImageEncoder(settings, progress)
        self._library = Library(settings.home / "photos", self._encoder, progress)

    def classes(self) -> list[ClassName]:
        return self._library.classes()

    def problems_of(self, crop: str) -> set[str]:
        return {problem for own, problem in self.classes() if own == crop}

    @contextmanager
    def looking_ahead(self, photos: Sequence[Photo]) -> Iterator[None]:
        """While a new process loads the rest, another core loads the encoder and has it see the photos.

        A failure is not raised here, since assessing them meets it again.
        """
        with ThreadPoolExecutor(1) as pool:
            if photos and isinstance(self._encoder, ImageEncoder) and self._encoder.only_needs_loading:
                pool.map(self._encoder.encode, [photo.image for photo in photos])
            yield

    def is_usable(self, photo: Photo) -> bool:
        """Of fair quality, and like some plant photo. It need not be of a crop that the classifier knows."""
        return self._sighting(photo, self._library.head()).flaw is None

    def assess(
        self, photos: Sequence[Photo], crop: str | None, wording: Wording, name_of: NameOf
    ) -> PhotoAssessment:
        if not photos:
            raise InputError("Give at least one photo.")
        head = self._library.head()
        explainer = Explainer(head.card, crop, wording, name_of)
        if crop is not None and all(record.crop != crop for record in head.card.classes):
            return explainer.unknown_crop(crop)
        distinct = {photo.sha256: photo for photo in photos}
        sightings = [self._sighting(distinct[digest], head) for digest in sorted(distinct)]
        return explainer.assessment(judge(sightings, crop, head.card), sightings)

    def own_photos(self) -> dict[str, ClassName]:
        """By digest, those that the user added."""
        return self._library.own_photos()

    def has_learnt(self, photo: Photo) -> bool:
        """Whether the head was fitted on this photo, or on a near copy."""
        return self._library.head().evidence(self._encoder.encode(photo.image)).likeness > _SAME_PHOTO

    def train(self, folder: Path, crop: str | None, canonical: Canonical) -> PhotoTraining:
        from plantclinic.diagnosis.training import train

        return train(class_folders(folder, crop, canonical), self._library, self._progress)

    def _sighting(self, photo: Photo, head: Head) -> Sighting:
        evidence = head.evidence(self._encoder.encode(photo.image))
        flaw: Flaw | None = photo_fault(photo.image)
        if flaw is None and evidence.likeness < head.card.min_likeness:
            flaw = "unfamiliar"
        return Sighting(photo.name, evidence, flaw)
