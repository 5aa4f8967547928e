"""A training's state in one safetensors file. The trainer's own checkpoints are pickles, so none is used."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from plantclinic.drafts import flush
from plantclinic.errors import ModelError

SNAPSHOT_FILE = "snapshot.safetensors"


class Snapshot:
    """`run` names the pairs, options and pretrained weights. The snapshot of another run is overwritten."""

    def __init__(self, work: Path, run: str) -> None:
        self._path, self._run = work / SNAPSHOT_FILE, run

    def save(self, optimizer: Any, step: int) -> None:
        tensors = {f"{index}/weight": weight.detach() for index, weight in enumerate(_weights(optimizer))}
        for index, moments in optimizer.state_dict()["state"].items():
            tensors |= {f"{index}/{name}": moment for name, moment in moments.items()}
        draft = self._path.with_suffix(".part")
        try:
            save_file(tensors, draft, metadata={"run": self._run, "step": str(step)})
        except SafetensorError as error:
            raise ModelError(f"Cannot save the training's state to {draft}: {error}.") from None
        flush(draft)  # It has no checksum, so a power cut must not leave it with holes.
        draft.replace(self._path)

    def restore(self, optimizer: Any) -> int:
        """Sets the optimizer and the weights that it trains. Returns the number of steps already done."""
        step = self._step()
        if not step:
            return 0
        weights = _weights(optimizer)
        moments: dict[int, dict[str, Any]] = defaultdict(dict)
        for key, tensor in load_file(self._path).items():
            index, name = key.split("/")
            if name == "weight":
                weights[int(index)].data.copy_(tensor)
            else:
                moments[int(index)][name] = tensor.clone()
        optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
        return step

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)

    def _step(self) -> int:
        try:
            with safe_open(self._path, framework="numpy") as file:
                notes = file.metadata() or {}
        except (FileNotFoundError, SafetensorError):
            return 0
        return int(notes["step"]) if notes.get("run") == self._run else 0


def _weights(optimizer: Any) -> list[Any]:
    return [weight for group in optimizer.param_groups for weight in group["params"]]
