"""Pays for each call from a budget, and keeps its reply on disk so that it is never paid for twice."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import dspy
from pydantic import BaseModel

from plantclinic.diagnosis.vision.calls import Reply, call
from plantclinic.drafts import save_text, writing_to
from plantclinic.errors import ModelError
from plantclinic.models.breaker import Breaker
from plantclinic.models.chat_engine import ChatEngine
from plantclinic.models.language_model import LanguageModel

Kept = TypeVar("Kept", bound=BaseModel)
_FORMAT = 1


class BudgetError(ModelError):
    code = "budget_spent"


@dataclass(frozen=True)
class Cache:
    """A damaged entry is a missing one. The format is part of every key."""

    folder: Path

    def read(self, key: object, kind: type[Kept]) -> Kept | None:
        with suppress(OSError, ValueError):
            return kind.model_validate_json(self._path(key).read_bytes())
        return None

    def write(self, key: object, entry: BaseModel) -> None:
        with writing_to(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
        save_text(self._path(key), entry.model_dump_json())

    def forget(self, key: object) -> None:
        with suppress(OSError):
            self._path(key).unlink()

    def _path(self, key: object) -> Path:
        text = json.dumps([_FORMAT, key], default=lambda image: image.url)
        return self.folder / f"{hashlib.sha256(text.encode()).hexdigest()}.json"


@dataclass
class Ledger:
    model: LanguageModel
    cache: Cache
    budget: int
    spent: int = 0
    reused: int = 0
    kept: int = 0

    def call(self, predictor: Any, inputs: dict[str, Any]) -> Reply:
        """The address is no part of the key: a server may come back on another port."""
        key = [self.model.name, predictor.signature.dump_state(), predictor.config, inputs]
        if reply := self.cache.read(key, Reply):
            self.reused += 1
            return reply
        reply = call(self.model, predictor, inputs, self._lm)
        self.cache.write(key, reply)
        self.kept += 1
        return reply

    def pay(self) -> None:
        if self.spent >= self.budget:
            raise BudgetError("was not asked, since the budget is spent.")
        self.spent += 1

    @cached_property
    def _lm(self) -> Any:
        return dspy.LM("configured", model_type="chat", engine=_Metered(self), cache=False, num_retries=0)


class _Metered(ChatEngine):
    """Counts the requests themselves, so also those that the engine repeats after a failure."""

    def __init__(self, ledger: Ledger) -> None:
        model = ledger.model
        super().__init__(model.url, model.name, model.key, model.timeout_seconds, model.prefix, Breaker())
        self._ledger = ledger

    def _fitted(self, request: Any) -> Any:
        self._ledger.pay()
        return super()._fitted(request)
