"""How a case encoder is trained, and how well it does."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from plantclinic.errors import InputError, first_fault
from plantclinic.results.base import Result
from plantclinic.results.diagnosis import Score

Inputs = Literal["description", "all"]
Loss = Literal["cosent", "softmax"]
Pooling = Literal["cls", "mean", "max", "first-last", "pooler"]
Preset = Literal["laptop", "paper"]

ENCODER_NAMES = {
    "minilm": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "macbert": "hfl/chinese-macbert-base",
    "bert": "google-bert/bert-base-chinese",
    "roberta": "hfl/chinese-roberta-wwm-ext",
}
_PRESETS: dict[str, dict[str, Any]] = {
    "laptop": {},
    "paper": {
        "encoder": "macbert",
        "pooling": "cls",
        "pairs": 173_708,
        "epochs": 15,
        "batch_size": 32,
        "learning_rate": 2e-5,
        "max_tokens": 80,
        "partners": 1,
        "scale": 20,
        "frozen": 0,
    },
}


class TrainingOptions(BaseModel):
    """The defaults are the `laptop` preset."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True, defer_build=True
    )

    encoder: str = Field(default=ENCODER_NAMES["minilm"], min_length=1)
    """A hub name, a folder, or one of ENCODER_NAMES."""
    loss: Loss = "cosent"
    pooling: Pooling = "mean"
    inputs: Inputs = "all"
    pairs: int = Field(default=40_000, ge=4, le=5_000_000)
    """At most: few records make fewer."""
    epochs: int = Field(default=1, ge=1, le=1000)
    batch_size: int = Field(default=256, ge=2, le=4096)
    learning_rate: float = Field(default=3e-4, gt=0, lt=1)
    max_tokens: int = Field(default=80, ge=8, le=8192)
    partners: int = Field(default=4, ge=1, le=32)
    """How many cases of each kind a case is paired with in one batch, where it is encoded only once."""
    scale: float = Field(default=5, gt=0, le=100)
    """CoSENT's lambda. The higher it is, the more the worst pairs count, and so the noise in labels."""
    frozen: float = Field(default=0.5, ge=0, lt=1)
    """The share of the layers, from the input up, that is not trained. Above 0, nor are the embeddings."""
    seed: int = Field(default=0, ge=0, lt=2**32)

    @field_validator("encoder")
    @classmethod
    def _spelled_out(cls, name: str) -> str:
        return ENCODER_NAMES.get(name.lower(), name)

    @classmethod
    def preset(cls, name: str = "laptop", **overrides: Any) -> Self:
        """An override of None is no override, so a command can pass on its options as they are."""
        if name not in _PRESETS:
            raise InputError(f'There is no preset "{name}": choose {" or ".join(_PRESETS)}.')
        given = {option: value for option, value in overrides.items() if value is not None}
        try:
            return cls(**_PRESETS[name] | given)
        except ValidationError as error:
            raise InputError(f"{first_fault(error)}.") from None


class Correlation(Result):
    """With its 95% interval. `value` is None where the encoder gives every pair the same similarity."""

    value: float | None
    low: float
    high: float


class PairScores(Result):
    """How well the cosine of two cases tells whether they had the same answer."""

    pairs: int
    pearson: Correlation
    spearman: Correlation


class EncoderScores(Result):
    pair_scores: PairScores
    top: dict[int, Score]
    """For 1, 3 and 5: how often the answer is among that many distinct answers of the nearest records."""


class EncoderTrial(EncoderScores):
    options: TrainingOptions
    training_seconds: float
