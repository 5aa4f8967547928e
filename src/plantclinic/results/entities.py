"""Tagged entities, how a tagger is trained, and how well it does."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from plantclinic.results.base import Note, Result

Architecture = Literal["encoder-bilstm-crf", "encoder", "bilstm-crf", "bilstm", "crf", "hmm"]


class TaggedEntity(Result):
    start: int
    end: int
    """In characters, exclusive."""
    type: str
    text: str


class TaggedText(Result):
    entities: list[TaggedEntity]
    regions: list[TaggedEntity]
    """From the gazetteer, where a trained tagger has no type for regions."""


class TaggerOptions(BaseModel):
    """What is None is chosen to suit the files and what is installed."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    architecture: Architecture | None = None
    encoder: str | None = Field(default=None, min_length=1)
    """A hub name, a folder, `bert` or `ernie`."""
    layers: int | None = Field(default=None, ge=1)
    """How many of the encoder's layers are used, from the lowest."""
    fine_tune: bool | None = None
    known_names: bool = True
    """Whether the model is told where the text has a name from its training files."""
    epochs: int | None = Field(default=None, ge=1, le=1000)
    batch_size: int = Field(default=32, ge=1, le=4096)
    learning_rate: float = Field(default=0.005, gt=0, le=1)
    encoder_learning_rate: float = Field(default=5e-5, gt=0, le=1)
    dropout: float = Field(default=0.3, ge=0, lt=1)
    held_out: float | None = Field(default=None, ge=0, le=0.5)
    """The share of the documents that is scored, and not trained on."""
    seed: int = Field(default=0, ge=0, lt=2**32)


def has_part(options: TaggerOptions, part: Literal["encoder", "bilstm", "crf"]) -> bool:
    return part in (options.architecture or "")


class SpanScore(Result):
    """An entity is right only where its start, its end and its type all are."""

    expected: int
    found: int
    right: int
    precision: float
    recall: float
    f1: float


class EntityScores(Result):
    texts: int
    overall: SpanScore
    types: dict[str, SpanScore]


class TaggerInfo(Result):
    identity: str
    options: TaggerOptions
    types: list[str]
    """As the training files spell them."""
    languages: list[str]
    sentences: int
    entities: int
    """Both count what it was trained on."""
    seconds: float
    held_out: EntityScores | None


class TaggerTraining(TaggerInfo):
    warnings: list[Note]


class EntityEvaluation(EntityScores):
    tagger: str
    unseen_recall: float | None
    """Over the entities whose names are in no training file."""
    seen_texts: int
    """How many of the texts are also in the training files."""
    characters_per_second: float
    warnings: list[Note]
