"""The encoders and the reranker that search uses: stock ones, or any that the train extra exports."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plantclinic.errors import ModelError
from plantclinic.models.cache import made_once
from plantclinic.models.checkpoints import ENGLISH, PINNED, RERANKER, TEXT, Family, find_checkpoint
from plantclinic.models.conversion import Runnable
from plantclinic.models.text_encoder import STOCK_MAX_TOKENS, OnnxTextEncoder, converted_encoder
from plantclinic.models.training.extra import HOW_TO_INSTALL, has_train_extra, quiet_libraries
from plantclinic.models.training.sources import pretrained_folder, weight_files
from plantclinic.progress import Progress
from plantclinic.settings import Settings

_OFF = "off"
_PAIR_TOKENS = 320
_EXPORT_RECIPE = 1
_CHINESE_SAMPLE = "番茄叶片霜霉病菌蚜虫防治"


@dataclass(frozen=True)
class SearchEncoder:
    model: OnnxTextEncoder
    query_prefix: str = ""
    passage_prefix: str = ""


class SearchEncoders(NamedTuple):
    english: SearchEncoder
    multilingual: SearchEncoder


@dataclass(frozen=True)
class Reranker:
    model: OnnxTextEncoder

    def scores(self, query: str, passages: Sequence[str]) -> NDArray[np.float32]:
        """The log odds that each passage answers the query."""
        return self.model.runner.run([(query, passage) for passage in passages])[:, -1]

    @property
    def is_english_only(self) -> bool:
        """An English vocabulary has no token of its own for most Chinese characters."""
        tokens = self.model.runner.tokenizer.tokens(["", _CHINESE_SAMPLE])
        marks, sample = len(tokens[0]), tokens[1]
        return len(set(sample)) < len(sample) - 1 or len(sample) - marks > len(_CHINESE_SAMPLE) + 1


def search_encoders(settings: Settings, progress: Progress) -> SearchEncoders | None:
    if name := settings.search_encoder:
        if name.lower() == _OFF:
            return None
        chosen = chosen_encoder(name, settings, progress)
        return SearchEncoders(chosen, chosen)
    checkpoints = (
        find_checkpoint(settings.english_encoder, ENGLISH),
        find_checkpoint(settings.text_encoder, TEXT),
    )
    models = (converted_encoder(each, STOCK_MAX_TOKENS, settings.cache, progress) for each in checkpoints)
    return SearchEncoders(*map(SearchEncoder, models))


def reranker(settings: Settings, progress: Progress) -> Reranker:
    name = settings.reranker
    if name and not has_shipped_graph(name, RERANKER):
        folder = pretrained_folder(name, settings, progress)
        return Reranker(_exported("reranker", name, folder, _PAIR_TOKENS, settings, progress))
    return Reranker(
        converted_encoder(find_checkpoint(name, RERANKER), _PAIR_TOKENS, settings.cache, progress)
    )


def has_shipped_graph(name: str, family: Family) -> bool:
    try:
        return bool(find_checkpoint(name, family))
    except ModelError:
        return False


def chosen_encoder(name: str, settings: Settings, progress: Progress) -> SearchEncoder:
    if name in PINNED and PINNED[name].family in (TEXT, ENGLISH):
        return SearchEncoder(converted_encoder(PINNED[name], STOCK_MAX_TOKENS, settings.cache, progress))
    folder = pretrained_folder(name, settings, progress)
    model = _exported("encoder", name, folder, STOCK_MAX_TOKENS, settings, progress)
    # E5 was trained with these, and its files do not say so.
    if "e5" in Path(name).name.lower().split("-"):
        return SearchEncoder(model, "query: ", "passage: ")
    return SearchEncoder(model)


def _exported(
    role: Literal["encoder", "reranker"],
    name: str,
    folder: Path,
    max_tokens: int,
    settings: Settings,
    progress: Progress,
) -> OnnxTextEncoder:
    # Hashing the weights of a large model would cost each command seconds.
    files = [
        (str(file.resolve()), file.stat().st_size, file.stat().st_mtime) for file in weight_files(folder)
    ]
    identity = f"{role}-{hashlib.sha256(json.dumps([files, _EXPORT_RECIPE]).encode()).hexdigest()[:16]}"

    def write(draft: Path) -> None:
        if not has_train_extra():
            raise ModelError(f"The {role} {name} must be converted once, with PyTorch. {HOW_TO_INSTALL}")
        progress(f"Converting the {role}", 0, 1)
        with quiet_libraries():
            from plantclinic.models.training import search_export

            export = search_export.export_reranker if role == "reranker" else search_export.export_encoder
            export(folder, name, draft)
        progress(f"Converting the {role}", 1, 1)

    remedy = "delete it to have it made anew"
    return OnnxTextEncoder(
        identity, max_tokens, lambda: Runnable(made_once(settings.cache, identity, role, write)), remedy
    )
