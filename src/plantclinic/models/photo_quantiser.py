"""Binds weights into an image encoder's graph as 8-bit integers, with one activation range for each photo.

It gives the weights and nodes of ONNX Runtime's `quantize_dynamic`, which takes 1.5 GB for DINOv2-base.
"""

from copy import deepcopy

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, numpy_helper
from onnx.helper import make_node

from plantclinic.models.graphs import KEEP_FLOAT, Weights, bind, empty_slots, replace_nodes, weight_for

_LEVELS = 64  # Full-range weights overflow on processors without VNNI.


def bind_quantised(model: ModelProto, weights: Weights) -> None:
    graph, slots = model.graph, empty_slots(model.graph)
    nodes: list[NodeProto] = []
    quantised: set[str] = set()
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in slots or node.doc_string == KEEP_FLOAT:
            nodes.append(deepcopy(node))
            continue
        rows, name = node.input
        matrix = weight_for(slots[name], weights)
        steps = np.abs(matrix).max(axis=0).clip(min=1e-30) / _LEVELS
        parts = {"int8": np.rint(matrix / steps).astype(np.int8), "steps": steps}
        for part, values in (parts | {"zero": np.zeros(len(steps), np.int8)}).items():
            graph.initializer.append(numpy_helper.from_array(values, f"{name}/{part}"))
        if rows not in quantised:
            quantised.add(rows)
            outputs = [f"{rows}/{part}" for part in ("int8", "steps", "zero")]
            nodes.append(make_node("DynamicQuantizeLinear", [rows], outputs))
        nodes += _product(rows, name, node.output[0])
    replace_nodes(graph, nodes)
    bind(graph, weights)


def _product(rows: str, matrix: str, result: str) -> list[NodeProto]:
    """The runtime fuses these into one."""
    inputs = [f"{name}/{part}" for part in ("int8", "zero") for name in (rows, matrix)]
    return [
        make_node("MatMulInteger", inputs, [f"{result}/sums"]),
        make_node("Cast", [f"{result}/sums"], [f"{result}/levels"], to=TensorProto.FLOAT),
        make_node("Mul", [f"{rows}/steps", f"{matrix}/steps"], [f"{result}/step"]),
        make_node("Mul", [f"{result}/levels", f"{result}/step"], [result]),
    ]
