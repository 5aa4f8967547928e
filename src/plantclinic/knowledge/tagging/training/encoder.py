"""The pretrained encoder in training: frozen and run once over the sentences, or fine-tuned."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.utils.rnn import pad_sequence

from plantclinic.drafts import flush
from plantclinic.errors import InputError, ModelError
from plantclinic.knowledge.tagging.known_names import Sentence
from plantclinic.knowledge.tagging.pieces import (
    ENCODER_FILE,
    MARKS_FILE,
    MAX_PIECES_A_TOKEN,
    PieceCutter,
    TokenEncoder,
)
from plantclinic.knowledge.tagging.sentences import MAX_TOKENS
from plantclinic.models.checkpoints import TOKENIZER_FILE
from plantclinic.models.runtime import cores
from plantclinic.models.training.pretrained import first_line, load_pretrained
from plantclinic.models.training.tracing import precisions, trace_wrapper
from plantclinic.progress import Progress
from plantclinic.results.entities import TaggerOptions

_MIN_AGREEMENT = 0.97


class _States(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, tokens: torch.Tensor) -> Any:
        return self.model(input_ids=tokens).last_hidden_state


class Encoder:
    """Writes its files into the tagger's `folder`."""

    def __init__(self, pretrained: Path, options: TaggerOptions, folder: Path) -> None:
        name, self._folder = str(options.encoder), folder
        self.model, tokenizer = load_pretrained(pretrained, name, num_hidden_layers=options.layers)
        self.width: int = self.model.config.hidden_size
        _write_tokenizer(tokenizer, name, folder)
        self._cutter = PieceCutter(folder)
        if getattr(self.model.config, "max_position_embeddings", 512) < MAX_TOKENS * MAX_PIECES_A_TOKEN + 4:
            raise InputError(f"{name} reads too few tokens at once: choose an encoder that reads 512.")
        try:
            self._graph = trace_wrapper(_States(self.model), "states")
        except Exception as error:  # The exporter runs the model's own code.
            raise ModelError(f"{name} cannot be exported to ONNX: {first_line(error)}") from error

    def states(self, sentences: Sequence[Sentence]) -> Any:
        """For sentences of equal length, which may still differ in their number of pieces."""
        cuts, device = [self._cutter.cut(sentence.words) for sentence in sentences], self.model.device
        ids = pad_sequence([torch.tensor(cut.ids) for cut in cuts], batch_first=True, padding_value=-1)
        found = self.model(input_ids=ids.clamp(min=0).to(device), attention_mask=(ids >= 0).long().to(device))
        firsts = torch.tensor([cut.firsts for cut in cuts], device=device)
        return found.last_hidden_state.take_along_dim(firsts[..., None], dim=1)

    def export(self, checked: Sequence[Sentence]) -> None:
        self.model.cpu().eval()
        with torch.no_grad():
            expected = torch.cat([self.states([sentence])[0] for sentence in checked])
        for _ in precisions(self._graph, self.model, self._folder / ENCODER_FILE):
            served = TokenEncoder(self._folder)
            found = torch.cat([torch.from_numpy(served.encode(sentence.words)) for sentence in checked])
            if torch.cosine_similarity(found, expected).mean() >= _MIN_AGREEMENT:
                return
        raise ModelError("The exported encoder does not agree with PyTorch.")

    def frozen_states(
        self, sentences: Sequence[Sentence], cache: Path, progress: Progress
    ) -> list[NDArray[Any]]:
        """From the exported encoder, so the head learns on what it will be served. They stay on disk."""
        if not cache.exists():
            served, draft = TokenEncoder(self._folder), cache.with_suffix(".part")
            pool = ThreadPoolExecutor(cores())
            try:
                with draft.open("wb") as file:
                    for done, states in enumerate(pool.map(served.encode, (s.words for s in sentences)), 1):
                        file.write(states.astype(np.float16).tobytes())
                        progress("Encoding the sentences", done, len(sentences))
            finally:
                pool.shutdown(cancel_futures=True)
            flush(draft)
            draft.replace(cache)
        rows = np.memmap(cache, np.float16, mode="r").reshape(-1, self.width)
        return np.split(rows, [*accumulate(len(sentence.words) for sentence in sentences)][:-1])


def _write_tokenizer(tokenizer: Any, name: str, folder: Path) -> None:
    marks = [tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.unk_token_id]
    if None in marks or not hasattr(tokenizer, "backend_tokenizer"):
        raise InputError(f"{name} has no tokenizer of BERT's kind: choose a BERT, ERNIE or RoBERTa model.")
    tokenizer.backend_tokenizer.no_padding()
    tokenizer.backend_tokenizer.no_truncation()
    (folder / TOKENIZER_FILE).write_bytes(tokenizer.backend_tokenizer.to_str().encode())
    (folder / MARKS_FILE).write_text(json.dumps(marks), encoding="utf-8")
