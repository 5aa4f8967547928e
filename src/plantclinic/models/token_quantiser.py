"""Binds weights into a text encoder's graph as 8-bit integers, with one activation range for each token.

ONNX Runtime's dynamic quantiser takes one range for a whole run, so that a text would change its neighbours'
vectors. Its MatMulNBits does not, but takes twice as long as these nodes.
"""

from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import GraphProto, ModelProto, NodeProto, TensorProto, numpy_helper
from onnx.helper import make_node, make_opsetid

from plantclinic.models.graphs import Weights, bind, empty_slots, replace_nodes, weight_for

_RUNTIME = "com.microsoft"
_MATRIX_LEVELS = 63  # Full-range weights overflow on processors without VNNI.
_LEVELS = 127
_SMALL_TABLE = 1024
_BLOCK = 4096


def bind_quantised(model: ModelProto, weights: Weights) -> None:
    rewriter = _Rewriter(model.graph, weights)
    nodes = [new for node in model.graph.node for new in rewriter.replacements(node)]
    replace_nodes(model.graph, nodes)
    bind(model.graph, weights)
    model.opset_import.append(make_opsetid(_RUNTIME, 1))


class _Rewriter:
    def __init__(self, graph: GraphProto, weights: Weights) -> None:
        self._graph, self._weights = graph, weights
        self._slots = {name: slot for name, slot in empty_slots(graph).items() if len(slot.dims) == 2}
        self._done: set[str] = set()
        self._add("int8/step", np.array(1 / _LEVELS, np.float32))
        self._add("int8/zero", np.array(128, np.uint8))
        self._add("int8/last_axis", np.array([-1], np.int64))

    def replacements(self, node: NodeProto) -> list[NodeProto]:
        if node.op_type == "MatMul" and node.input[1] in self._slots:
            return self._product(node.input[0], node.input[1], node.output[0])
        if node.op_type == "Gather" and self._is_large_table(node.input[0]):
            return self._lookup(node.input[0], node.input[1], node.output[0])
        return [deepcopy(node)]

    def _product(self, rows: str, matrix: str, result: str) -> list[NodeProto]:
        if self._first_sight(matrix):
            levels, steps = _quantise_rows(weight_for(self._slots[matrix], self._weights).T, _MATRIX_LEVELS)
            self._add(f"{matrix}/int8", levels.T)
            self._add(f"{matrix}/steps", steps[:, 0])
        inputs = [f"{rows}/int8", f"{matrix}/int8", "int8/step", f"{matrix}/steps", "int8/zero"]
        return [
            *(_quantising_nodes(rows) if self._first_sight(rows) else []),
            make_node("MatMulIntegerToFloat", inputs, [f"{result}/scaled"], domain=_RUNTIME),
            make_node("Mul", [f"{result}/scaled", f"{rows}/range"], [result]),
        ]

    def _lookup(self, table: str, tokens: str, result: str) -> list[NodeProto]:
        if self._first_sight(table):
            levels, steps = _quantise_rows(weight_for(self._slots[table], self._weights), _LEVELS)
            self._add(f"{table}/int8", levels)
            self._add(f"{table}/steps", steps)
        return [
            make_node("Gather", [f"{table}/int8", tokens], [f"{result}/int8_levels"]),
            make_node("Gather", [f"{table}/steps", tokens], [f"{result}/steps"]),
            make_node("Cast", [f"{result}/int8_levels"], [f"{result}/levels"], to=TensorProto.FLOAT),
            make_node("Mul", [f"{result}/levels", f"{result}/steps"], [result]),
        ]

    def _is_large_table(self, name: str) -> bool:
        return name in self._slots and self._slots[name].dims[0] > _SMALL_TABLE

    def _first_sight(self, name: str) -> bool:
        first = name not in self._done
        self._done.add(name)
        return first

    def _add(self, name: str, values: NDArray[Any]) -> None:
        self._graph.initializer.add().CopyFrom(numpy_helper.from_array(values, name))


def _quantising_nodes(rows: str) -> list[NodeProto]:
    return [
        make_node("Abs", [rows], [f"{rows}/size"]),
        make_node("ReduceMax", [f"{rows}/size", "int8/last_axis"], [f"{rows}/range"]),
        make_node("Div", [rows, f"{rows}/range"], [f"{rows}/unit"]),
        make_node("QuantizeLinear", [f"{rows}/unit", "int8/step", "int8/zero"], [f"{rows}/int8"]),
    ]


def _quantise_rows(matrix: NDArray[Any], levels: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """A block at a time: each full-size copy of a multilingual vocabulary would take 384 MB."""
    quantised, steps = np.empty(matrix.shape, np.int8), np.empty((len(matrix), 1), np.float32)
    for start in range(0, len(matrix), _BLOCK):
        block = slice(start, start + _BLOCK)
        steps[block] = np.abs(matrix[block]).max(axis=1, keepdims=True).clip(min=1e-12) / levels
        quantised[block] = np.rint(matrix[block] / steps[block])
    return quantised, steps
