"""Weightless ONNX graphs: each weight is an empty slot, named as in the checkpoint that fills it."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

if TYPE_CHECKING:
    from onnx import GraphProto, NodeProto, TensorProto

TRANSPOSED = "transposed"
"""Marks a weight that the graph wants transposed. A Transpose node would hide it from the quantiser."""
KEEP_FLOAT = "keep float"
"""Marks a node whose input has outliers that 8 bits cannot hold."""

Weights = Callable[[str], NDArray[Any]]
"""Reads one weight by name, so that no more than one need be in memory."""


def empty_slots(graph: "GraphProto") -> dict[str, "TensorProto"]:
    return {slot.name: slot for slot in graph.initializer if not slot.HasField("raw_data")}


def weight_for(slot: "TensorProto", weights: Weights) -> NDArray[Any]:
    tensor = weights(slot.name)
    tensor = tensor.T if slot.doc_string == TRANSPOSED else tensor
    if tensor.shape != tuple(slot.dims):
        raise KeyError(slot.name)
    return tensor.astype("<f4", copy=False)


def bind(graph: "GraphProto", weights: Weights) -> None:
    """Fills the slots that are still empty, at full precision."""
    for slot in empty_slots(graph).values():
        slot.raw_data = weight_for(slot, weights).tobytes()


def replace_nodes(graph: "GraphProto", nodes: list["NodeProto"]) -> None:
    """The slots that the new nodes do not read go too."""
    del graph.node[:]
    graph.node.extend(nodes)
    read = {name for node in nodes for name in node.input}
    for index in reversed(range(len(graph.initializer))):
        if graph.initializer[index].name not in read:
            del graph.initializer[index]


def rename_weights(graph: "GraphProto", names: Mapping[str, str]) -> None:
    for slot in graph.initializer:
        slot.name = names.get(slot.name, slot.name)
    _rename_inputs(graph, names)


def strip_notes(graph: "GraphProto") -> None:
    """The exporter's notes are most of a weightless graph, and hold paths of the machine that made it."""
    parts: list[Any] = [graph, *graph.node, *graph.initializer, *graph.input, *graph.output]
    for part in parts:
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    graph.ClearField("value_info")


def fold_transposes(graph: "GraphProto") -> None:
    slots, folded = empty_slots(graph), {}
    for node in list(graph.node):
        if node.op_type == "Transpose" and node.input[0] in slots:
            folded[node.output[0]] = node.input[0]
            graph.node.remove(node)
    for name in set(folded.values()):
        slots[name].dims[:], slots[name].doc_string = slots[name].dims[::-1], TRANSPOSED
    _rename_inputs(graph, folded)


def _rename_inputs(graph: "GraphProto", names: Mapping[str, str]) -> None:
    for node in graph.node:
        node.input[:] = [names.get(name, name) for name in node.input]
