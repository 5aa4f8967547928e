"""Writes a trained network for ONNX Runtime, once it gives the vectors that PyTorch gives."""

import hashlib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from onnx import ModelProto

from plantclinic.cases.training.manifest import TrainedManifest
from plantclinic.cases.training.network import Network
from plantclinic.cases.training.pairs import Pair
from plantclinic.errors import ModelError
from plantclinic.models.checkpoints import TOKENIZER_FILE, file_sha256
from plantclinic.models.conversion import MODEL_FILE
from plantclinic.models.text_encoder import MANIFEST_FILE
from plantclinic.models.text_runner import TextRunner
from plantclinic.models.training.tracing import precisions
from plantclinic.results.encoders import TrainingOptions

MIN_AGREEMENT = 0.97
_CHECKED_TEXTS = 64


def export(
    network: Network, graph: ModelProto, pairs: list[Pair], options: TrainingOptions, target: Path
) -> None:
    texts = list(dict.fromkeys(pair.second for pair in pairs))[:_CHECKED_TEXTS]
    expected = _pytorch_vectors(network, texts)
    with TemporaryDirectory(dir=target.parent, prefix=".export-") as scratch:
        draft = Path(scratch) / "new"
        draft.mkdir()
        (draft / TOKENIZER_FILE).write_bytes(network.tokenizer.backend_tokenizer.to_str().encode())
        quantised, agreement = _write_model(network, graph, draft, texts, expected)
        manifest = TrainedManifest(
            identity=_identity(draft, network.max_tokens, options),
            max_tokens=network.max_tokens,
            options=options,
            pairs=len(pairs),
            quantised=quantised,
            agreement=agreement,
        )
        (draft / MANIFEST_FILE).write_text(manifest.model_dump_json(indent=2), encoding="utf-8")
        if target.exists():
            target.rename(Path(scratch) / "old")
        draft.rename(target)


def _pytorch_vectors(network: Network, texts: list[str]) -> NDArray[np.float32]:
    with torch.no_grad():
        vectors = network(network.preprocess(texts))["sentence_embedding"].numpy()
    if not np.isfinite(vectors).all():
        raise ModelError("The training diverged: lower the learning rate.")
    return _unit(vectors)


def _write_model(
    network: Network, graph: ModelProto, folder: Path, texts: list[str], expected: NDArray[np.float32]
) -> tuple[bool, float]:
    for quantised in precisions(graph, network.model, folder / MODEL_FILE):
        found = TextRunner(folder, network.max_tokens, "its architecture is not supported").encode(texts)
        if (agreement := _agreement(found, expected)) >= MIN_AGREEMENT:
            return quantised, agreement
    if np.allclose(expected, expected[0], atol=1e-4):
        raise ModelError("The trained encoder gives every text the same vector: lower the learning rate.")
    raise ModelError(f"The exported encoder does not agree with PyTorch (cosine {agreement:.2f}).")


def _agreement(found: NDArray[np.float32], expected: NDArray[np.float32]) -> float:
    """BERT's vectors all point nearly the same way, so that plain cosines would pass a broken export."""
    shared = expected.mean(axis=0)
    return float((_unit(found - shared) * _unit(expected - shared)).sum(axis=1).mean())


def _unit(vectors: NDArray[Any]) -> NDArray[np.float32]:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12))


def _identity(folder: Path, max_tokens: int, options: TrainingOptions) -> str:
    content = f"{file_sha256(folder / MODEL_FILE)} {file_sha256(folder / TOKENIZER_FILE)}"
    return f"trained-{hashlib.sha256(f'{content} {max_tokens} {options.inputs}'.encode()).hexdigest()[:16]}"
