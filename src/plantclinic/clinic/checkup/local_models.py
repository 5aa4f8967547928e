"""The models that run on this machine. Those that are converted are loaded; none is fetched or converted."""

from collections.abc import Callable, Iterator
from functools import partial

from plantclinic.cases.encoders import Encoders
from plantclinic.clinic.checkup.findings import Finding, guarded
from plantclinic.diagnosis.head import load_head
from plantclinic.diagnosis.library import Library
from plantclinic.errors import ModelError
from plantclinic.knowledge.tagging.shelf import TaggerShelf, identity_of
from plantclinic.models import checkpoints, search_models
from plantclinic.models.cache import is_whole
from plantclinic.models.checkpoints import ENGLISH, IMAGE, PINNED, RERANKER, TEXT, Checkpoint, Family
from plantclinic.models.conversion import converted_folder
from plantclinic.models.image_encoder import ImageEncoder
from plantclinic.models.text_encoder import STOCK_MAX_TOKENS, converted_encoder
from plantclinic.models.training.extra import HOW_TO_INSTALL, has_train_extra
from plantclinic.models.training.sources import local_folder
from plantclinic.progress import silent
from plantclinic.settings import Settings

_MISSING = "is not downloaded. Its first use fetches it, so use it once before you go offline."
_UNCONVERTED = "is here, and its first use converts it."


def local_models(settings: Settings) -> Iterator[Finding]:
    checks: dict[str, Callable[[], Iterator[Finding]]] = {
        IMAGE.role: partial(_stock, settings.image_encoder, IMAGE, settings),
        TEXT.role: partial(_stock, settings.text_encoder, TEXT, settings),
        ENGLISH.role: partial(_stock, settings.english_encoder, ENGLISH, settings),
        "search encoder": partial(_search_encoder, settings),
        RERANKER.role: partial(_reranker, settings),
        "photo classifier": partial(_classifier, settings),
        "case encoder": partial(_case_encoder, settings),
        "entity tagger": partial(_tagger, settings),
    }
    for name, check in checks.items():
        yield from guarded(name, check)


def _stock(name: str | None, family: Family, settings: Settings) -> Iterator[Finding]:
    checkpoint = checkpoints.find_checkpoint(name, family)
    if _loads(checkpoint, settings):
        yield Finding(family.role, "ok", f"{checkpoint.name} is converted, and loads.")
    elif checkpoints.is_fetched(checkpoint, settings.cache / "downloads"):
        yield Finding(family.role, "ok", f"{checkpoint.name} {_UNCONVERTED}")
    else:
        yield Finding(family.role, "warning", f"{checkpoint.name} {_MISSING}")


def _loads(checkpoint: Checkpoint, settings: Settings) -> bool:
    """A damaged conversion counts as none, since its first use mends it."""
    if not is_whole(converted_folder(checkpoint, settings.cache)):
        return False
    if checkpoint.family == IMAGE:
        return bool(ImageEncoder(settings).session)
    return bool(converted_encoder(checkpoint, STOCK_MAX_TOKENS, settings.cache, silent).runner)


def _search_encoder(settings: Settings) -> Iterator[Finding]:
    name = settings.search_encoder
    if name in PINNED and PINNED[name].family in (TEXT, ENGLISH):
        yield from (
            each._replace(name="search encoder") for each in _stock(name, PINNED[name].family, settings)
        )
    elif name and name.lower() != "off":
        yield _exported("search encoder", name, settings)


def _reranker(settings: Settings) -> Iterator[Finding]:
    name = settings.reranker
    if name and not search_models.has_shipped_graph(name, RERANKER):
        yield _exported(RERANKER.role, name, settings)
    else:
        yield from _stock(name, RERANKER, settings)


def _exported(role: str, name: str, settings: Settings) -> Finding:
    """Once its files are here, asking for the model fetches nothing."""
    if local_folder(name, settings) is None:
        return Finding(role, "warning", f"{name} is no folder, and {_MISSING}")
    if role == RERANKER.role:
        model = search_models.reranker(settings, silent).model
    else:
        model = search_models.chosen_encoder(name, settings, silent).model
    if is_whole(settings.cache / "encoders" / model.identity) and model.runner:
        return Finding(role, "ok", f"{name} is converted, and loads.")
    if has_train_extra():
        return Finding(role, "ok", f"{name} {_UNCONVERTED}")
    return Finding(role, "failed", f"{name} must be converted once, with PyTorch. {HOW_TO_INSTALL}")


def _classifier(settings: Settings) -> Iterator[Finding]:
    """`Library.head` would refit a head of the user's own that is out of date."""
    folder = settings.home / "photos"
    library = Library(folder, ImageEncoder(settings), silent)
    head = load_head(folder / "head.npz") if library.own_photos() else library.head()
    own = len(set(head.card.own_photos.values()))
    yield Finding("photo classifier", "ok", f"{len(head.card.classes)} classes, {own} with your own photos.")


def _case_encoder(settings: Settings) -> Iterator[Finding]:
    encoders = Encoders(settings, silent)
    if name := encoders.name_in_use():
        encoders.named(name).model.encode(["leaf"])
        yield Finding("case encoder", "ok", "The one that you trained loads.")


def _tagger(settings: Settings) -> Iterator[Finding]:
    shelf = TaggerShelf(settings.home)
    if manifest := shelf.manifest():
        if identity_of(shelf.folder / manifest.identity) != manifest.identity:
            raise ModelError(f"The entity tagger in {shelf.folder} is damaged or gone: train it again.")
        yield Finding("entity tagger", "ok", "The one that you trained is whole.")
