"""Opens a model on ONNX Runtime, quietly."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plantclinic.errors import ModelError

_CPU, _GPU = "CPUExecutionProvider", "CUDAExecutionProvider"
# TensorFloat-32 keeps ten bits of each factor.
_GPU_FIRST = [(_GPU, {"use_tf32": 0}), _CPU]
# Threads spin briefly between a run's nodes and never after it, and share out a node's work as they go.
_THREADING = {"intra_op.spin_duration_us": "500", "force_spinning_stop": "1", "dynamic_block_base": "4"}


def open_session(path: Path, failure: str, *, threads: int = 0, on_gpu: bool = False) -> Any:
    """`threads` is for each run; 0 takes every core."""
    try:
        return _session(path, threads, _GPU_FIRST if on_gpu else [_CPU])
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise ModelError(failure) from error


@cache
def has_gpu() -> bool:
    """A build for CUDA lists it even where there is no card or driver, so a model of one node is tried."""
    import onnxruntime

    if _GPU not in onnxruntime.get_available_providers():
        return False
    trial = _written("(float[1] x) => (float[1] y) { y = Relu(x) }")
    return _GPU in _session(trial, 1, _GPU_FIRST).get_providers()


def integer_product(row: NDArray[np.uint8], matrix: NDArray[np.int8]) -> NDArray[np.int32]:
    """NumPy has no fast one."""
    product: NDArray[np.int32] = _multiplier().run(None, {"row": row[None], "matrix": matrix})[0][0]
    return product


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _multiplier() -> Any:
    graph = "(uint8[1, d] row, int8[d, n] matrix) => (int32[1, n] y) { y = MatMulInteger(row, matrix) }"
    return _session(_written(graph), 1, [_CPU])


def _written(graph: str) -> bytes:
    from onnx import parser

    model = parser.parse_model(f'<ir_version: 9, opset_import: ["" : 20]> small {graph}')
    return bytes(model.SerializeToString())


def _session(model: Path | bytes, threads: int, providers: list[Any]) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = threads
    for name, value in _THREADING.items():
        options.add_session_config_entry(f"session.{name}", value)
    return onnxruntime.InferenceSession(model, options, providers=providers)
