"""Exports the weightless ONNX graphs in data/photos and data/text. Needs the `train` extra.

python scripts/export_encoder_graphs.py [HUB_NAME ...]
"""

import gzip
import hashlib
import sys
from pathlib import Path
from typing import Any

import onnx
import torch
from safetensors.numpy import load_file
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from plantclinic.cases.training.tracing import trace
from plantclinic.models.checkpoints import BASE, IMAGE, PINNED, RERANKER, Checkpoint, fetch_weights
from plantclinic.models.graphs import KEEP_FLOAT, fold_transposes, rename_weights, strip_notes
from plantclinic.models.image_encoder import LAYERS
from plantclinic.models.training.search_export import trace_reranker
from plantclinic.progress import silent
from plantclinic.settings import Settings

DATA = Path(__file__).resolve().parents[1] / "src/plantclinic/data"
OUTLIER_WEIGHTS = {BASE.name: {"encoder.layer.8.mlp.fc2.weight", "encoder.layer.11.mlp.fc2.weight"}}
"""With these two in int8 as well, the base model's output has a cosine of 0.2 to the true one."""


class LayerTokens(torch.nn.Module):
    """One photo in; the normalised tokens of the layers that the encoder pools out."""

    def __init__(self, model: Any, layers: tuple[int, ...]) -> None:
        super().__init__()
        self.model, self.layers = model, layers
        model.embeddings.interpolate_pos_encoding = self.positions

    def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, ...]:
        output = self.model(pixel_values=pixels, output_hidden_states=True)
        last = self.model.config.num_hidden_layers
        return tuple(
            output.last_hidden_state if layer == last else self.model.layernorm(output.hidden_states[layer])
            for layer in self.layers
        )

    def positions(self, tokens: torch.Tensor, height: int, width: int) -> torch.Tensor:
        """The model's bicubic resize as two matrix products: as a Resize node it takes a quarter of a run."""
        table, patch = self.model.embeddings.position_embeddings, self.model.config.patch_size
        side = self.model.config.image_size // patch
        rows = _resampling(side, height // patch) @ table[0, 1:].reshape(side, -1)
        grid = _resampling(side, width // patch) @ rows.reshape(height // patch, side, -1)
        return torch.cat((table[:, :1], grid.reshape(1, -1, table.shape[-1])), dim=1)


def _resampling(old: int, new: int) -> torch.Tensor:
    return torch.nn.functional.interpolate(torch.eye(old)[None, None], size=(new, old), mode="bicubic")[0, 0]


def export(checkpoint: Checkpoint) -> onnx.ModelProto:
    model = AutoModel.from_pretrained(
        checkpoint.name, revision=checkpoint.revision, attn_implementation="eager"
    )
    program = torch.onnx.export(
        LayerTokens(model, LAYERS).eval(),
        (torch.zeros(1, 3, 224, 280),),
        dynamo=True,
        optimize=False,
        opset_version=20,  # The first with a Gelu operator, which is faster than its parts.
        input_names=["pixels"],
        output_names=[f"layer_{layer}" for layer in LAYERS],
        dynamic_shapes={"pixels": {2: torch.export.Dim.DYNAMIC, 3: torch.export.Dim.DYNAMIC}},
    )
    assert program is not None
    return program.model_proto


def name_weights_as_in(weights: Path, graph: onnx.GraphProto) -> None:
    """transformers renames keys on loading, so each weight is recognised by its values."""
    keys = {hashlib.sha256(tensor.tobytes()).digest(): key for key, tensor in load_file(weights).items()}
    names = {slot.name: keys[hashlib.sha256(slot.raw_data).digest()] for slot in graph.initializer}
    if len(set(names.values())) != len(names):
        raise SystemExit("Two weights have the same values, so they cannot be told apart.")
    rename_weights(graph, names)


def drop_masks(graph: onnx.GraphProto) -> None:
    """A photo has no padding, so the mask that is added before each softmax is all zeros."""
    attended = {node.input[0] for node in graph.node if node.op_type == "Softmax"}
    for node in graph.node:
        if node.op_type == "Add" and node.output[0] in attended:
            node.op_type = "Identity"
            del node.input[1]


def image_graph(checkpoint: Checkpoint) -> onnx.ModelProto:
    model = export(checkpoint)
    name_weights_as_in(fetch_weights(checkpoint, Settings().cache / "downloads", silent), model.graph)
    for slot in model.graph.initializer:
        slot.ClearField("raw_data")
    strip_notes(model.graph)
    fold_transposes(model.graph)
    drop_masks(model.graph)
    for node in model.graph.node:
        if OUTLIER_WEIGHTS.get(checkpoint.name, set()).intersection(node.input):
            node.doc_string = KEEP_FLOAT
    return model


def text_graph(checkpoint: Checkpoint) -> onnx.ModelProto:
    name, pinned = checkpoint.name, {"revision": checkpoint.revision}
    if checkpoint.family == RERANKER:
        model = AutoModelForSequenceClassification.from_pretrained(name, **pinned)
        return trace_reranker(model, AutoTokenizer.from_pretrained(name, **pinned))
    return trace(AutoModel.from_pretrained(name, **pinned), "mean")


def main() -> None:
    for name in sys.argv[1:] or PINNED:
        checkpoint = PINNED[name]
        model = image_graph(checkpoint) if checkpoint.family == IMAGE else text_graph(checkpoint)
        target = DATA / checkpoint.family.graphs / f"{checkpoint.architecture}.onnx.gz"
        target.write_bytes(gzip.compress(model.SerializeToString(), mtime=0))
        print(f"{target.name}: {target.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
