"""What sits on the encoder, or stands alone: embeddings, a BiLSTM, a score for each label, and a CRF."""

from typing import Any

import torch
from torch import nn

from plantclinic.knowledge.tagging.neural import CLUES_A_TOKEN
from plantclinic.knowledge.tagging.training.crf_layer import CrfLayer
from plantclinic.results.entities import TaggerOptions, has_part

_CLUE_WIDTH = 40
_ENCODER_WIDTH = 160
_MEMORY = 128
_SLOWER = 0.1
_HIDDEN_CLUES = 0.1
"""The share of clues withheld in training, so that a name with unknown characters is still found."""


class Head(nn.Module):
    def __init__(self, options: TaggerOptions, labels: list[str], clues: int, encoder_width: int) -> None:
        super().__init__()
        self.dropout, self.bilstm, self.narrow = nn.Dropout(options.dropout), None, None
        if has_part(options, "bilstm"):
            self.embedding = nn.Embedding(clues, _CLUE_WIDTH, padding_idx=0)
            self.embedding.weight.data *= 0.1
            width = _CLUE_WIDTH * CLUES_A_TOKEN
            if encoder_width:
                self.narrow, width = nn.Linear(encoder_width, _ENCODER_WIDTH), width + _ENCODER_WIDTH
            self.bilstm = nn.LSTM(width, _MEMORY, batch_first=True, bidirectional=True)
        self.output = nn.Linear(2 * _MEMORY if has_part(options, "bilstm") else encoder_width, len(labels))
        self.crf = CrfLayer(labels) if has_part(options, "crf") else None

    def forward(self, clues: torch.Tensor, states: torch.Tensor | None) -> Any:
        if self.bilstm is None:
            return self.output(self._thinned(states))
        if self.training:
            clues = clues * (torch.rand(clues.shape, device=clues.device) >= _HIDDEN_CLUES)
        inputs = self.embedding(clues).flatten(2)
        if self.narrow is not None:
            inputs = torch.cat((inputs, self.narrow(self._thinned(states))), dim=2)
        return self.output(self._thinned(self.bilstm(self._thinned(inputs))[0]))

    def rated(self, rate: float) -> list[dict[str, Any]]:
        """The optimiser's groups. At the full rate, the encoder's many wide values would drown the clues."""
        first = self.output if self.bilstm is None else self.narrow
        slow = [*first.parameters()] if first is not None else []
        rest = [weight for weight in self.parameters() if not any(weight is each for each in slow)]
        return [{"params": rest, "lr": rate}, {"params": slow, "lr": rate * _SLOWER}]

    def loss(self, scores: torch.Tensor, answers: torch.Tensor) -> Any:
        if self.crf is not None:
            return self.crf(scores, answers)
        return nn.functional.cross_entropy(scores.flatten(0, 1), answers.flatten(), reduction="sum")

    def _thinned(self, values: Any) -> Any:
        """One dropout mask for a whole sentence, as suits a recurrent layer."""
        return values * self.dropout(torch.ones_like(values[:, :1]))
