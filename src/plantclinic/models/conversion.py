"""Binds a checkpoint's weights into a shipped ONNX graph, once: in 8 bits, or in 32 for a GPU."""

import gzip
import hashlib
import shutil
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from plantclinic.errors import ModelError
from plantclinic.models import runtime
from plantclinic.models.cache import made_once
from plantclinic.models.checkpoints import IMAGE, TOKENIZER_FILE, Checkpoint, fetch_tokenizer, fetch_weights
from plantclinic.models.graphs import Weights, bind
from plantclinic.progress import Progress

if TYPE_CHECKING:
    from onnx import ModelProto

MODEL_FILE = "model.onnx"
_WEIGHTS_FILE = "weights.bin"
_RECIPE = 1
"""Raise it whenever a conversion's files change."""


class Runnable(NamedTuple):
    folder: Path
    on_gpu: bool = False


def converted_folder(checkpoint: Checkpoint, cache: Path) -> Path:
    graph = hashlib.sha256(_packed_graph(checkpoint)).hexdigest()[:8]
    precision = "float32" if runtime.has_gpu() else "int8"
    return cache / "encoders" / f"{checkpoint.identity}-{graph}-{precision}-v{_RECIPE}"


def converted(checkpoint: Checkpoint, cache: Path, progress: Progress) -> Runnable:
    """A folder with the model, and its tokenizer if it has one."""
    role, downloads = checkpoint.family.role, cache / "downloads"

    def write(draft: Path) -> None:
        import onnx

        weights = fetch_weights(checkpoint, downloads, progress)
        draft.mkdir()
        if checkpoint.family.tokenised:
            shutil.copyfile(fetch_tokenizer(checkpoint, downloads, progress), draft / TOKENIZER_FILE)
        progress(f"Converting the {role}", 0, 1)
        # Weights in a file of their own are mapped, so that a process reads only the rows that it uses.
        model = _bound(checkpoint, weights)
        onnx.save_model(model, draft / MODEL_FILE, save_as_external_data=True, location=_WEIGHTS_FILE)
        progress(f"Converting the {role}", 1, 1)

    folder = made_once(cache, converted_folder(checkpoint, cache).name, role, write)
    return Runnable(folder, runtime.has_gpu())


def _bound(checkpoint: Checkpoint, weights: Path) -> "ModelProto":
    import onnx
    from safetensors import SafetensorError, safe_open

    model = onnx.load_from_string(gzip.decompress(_packed_graph(checkpoint)))
    try:
        with safe_open(weights, framework="numpy", backend="pread") as tensors:
            # A model fine-tuned for classification keeps its encoder under this prefix.
            prefix = f"{checkpoint.family.model_type}."
            keys = {key.removeprefix(prefix): key for key in tensors.keys()}  # noqa: SIM118
            _binder(checkpoint)(model, lambda name: tensors.get_tensor(keys[name.removeprefix(prefix)]))
    except (SafetensorError, KeyError, TypeError) as error:
        raise ModelError(f"{weights} holds no usable {checkpoint.architecture} weights ({error}).") from None
    return model


def _binder(checkpoint: Checkpoint) -> Callable[["ModelProto", Weights], None]:
    from plantclinic.models import photo_quantiser, token_quantiser

    if runtime.has_gpu():  # CUDA has no kernels for the 8-bit nodes, and would hand each back to the CPU.
        return lambda model, weights: bind(model.graph, weights)
    return photo_quantiser.bind_quantised if checkpoint.family == IMAGE else token_quantiser.bind_quantised


def _packed_graph(checkpoint: Checkpoint) -> bytes:
    graph = f"data/{checkpoint.family.graphs}/{checkpoint.architecture}.onnx.gz"
    return files("plantclinic").joinpath(graph).read_bytes()
