"""Settles the options that the user left open."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from plantclinic.errors import InputError, ModelError
from plantclinic.knowledge.documents.languages import language_of
from plantclinic.knowledge.tagging.corpora.examples import Example
from plantclinic.models.training.extra import has_train_extra, require_train_extra
from plantclinic.results.entities import TaggerOptions, has_part

ENCODERS = {"bert": "google-bert/bert-base-chinese", "ernie": "nghuyong/ernie-3.0-base-zh"}
_BY_LANGUAGE = {"zh": ENCODERS["bert"], "en": "google-bert/bert-base-cased"}
_MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
_FROZEN_LAYERS = 2
_TOKENS_TO_SEE = 4_000_000
_BLOCK = 20


def languages_of(examples: Sequence[Example]) -> list[str]:
    """Those of a twentieth of the text or more. One sentence is too short to tell by."""
    characters: Counter[str | None] = Counter()
    by_script = sorted((example.text for example in examples), key=lambda text: max(text, default=""))
    for start in range(0, len(by_script), _BLOCK):
        block = " ".join(by_script[start : start + _BLOCK])
        characters[language_of(block)] += len(block)
    return sorted(name for name, count in characters.items() if name and count >= characters.total() / 20)


def with_architecture(options: TaggerOptions) -> TaggerOptions:
    about_encoder = options.encoder or options.layers or options.fine_tune
    if options.architecture is None:
        best = "encoder-bilstm-crf" if about_encoder or has_train_extra() else "crf"
        options = options.model_copy(update={"architecture": best})
    if about_encoder and not has_part(options, "encoder"):
        raise InputError(f"The architecture {options.architecture} has no encoder to choose or fine-tune.")
    if has_part(options, "encoder") or has_part(options, "bilstm"):
        require_train_extra()
    return options


def settled(options: TaggerOptions, languages: list[str], tokens: int) -> TaggerOptions:
    changes: dict[str, object] = {
        "known_names": options.known_names and (has_part(options, "bilstm") or has_part(options, "crf"))
    }
    fine_tune = options.architecture == "encoder" if options.fine_tune is None else options.fine_tune
    if has_part(options, "encoder"):
        encoder = options.encoder or _BY_LANGUAGE.get(" ".join(languages), _MULTILINGUAL)
        changes |= {"encoder": ENCODERS.get(encoder.lower(), encoder), "fine_tune": fine_tune}
    if options.architecture != "hmm":
        fewest, most = (3, 10) if fine_tune else (10, 30) if options.architecture == "crf" else (4, 30)
        changes["epochs"] = options.epochs or min(most, max(fewest, round(_TOKENS_TO_SEE / tokens)))
    return options.model_copy(update=changes)


def with_layers(options: TaggerOptions, pretrained: Path) -> TaggerOptions:
    try:
        depth = int(json.loads((pretrained / "config.json").read_bytes())["num_hidden_layers"])
    except (OSError, ValueError, LookupError, TypeError):
        raise ModelError(f"{options.encoder} has no config.json that gives num_hidden_layers.") from None
    layers = options.layers or (depth if options.fine_tune else min(depth, _FROZEN_LAYERS))
    if layers > depth:
        raise InputError(f"layers: {options.encoder} has only {depth}.")
    return options.model_copy(update={"layers": layers})
