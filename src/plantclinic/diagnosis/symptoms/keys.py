"""The identification keys of data/symptoms/keys: each problem's signs, and which of them prove it."""

from functools import cache
from importlib.resources import files
from typing import Annotated, Literal, NamedTuple

import rtoml
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

from plantclinic.diagnosis.symptoms.lexicon import read_data, sign_of
from plantclinic.diagnosis.symptoms.signs import Signs
from plantclinic.knowledge.profiles import ANY_CROP, Profiles
from plantclinic.results.base import Language
from plantclinic.vocabulary import Vocabulary
from plantclinic.vocabulary.terms import Kind

Laboratory = Literal["virus", "bacterium", "nematode", "root", "nutrient", "lookalike", "notifiable"]


class Need(NamedTuple):
    signs: tuple[str, ...]
    mode: Literal["seen", "no", "not"]
    """One of the signs is seen; or is said to be absent; or none is said to be seen."""

    def is_met(self, told: Signs) -> bool:
        is_told = not (told.absent if self.mode == "no" else told.present).isdisjoint(self.signs)
        return is_told != (self.mode == "not")


def _listed(text: str) -> tuple[str, ...]:
    return tuple(each.strip() for each in text.split(","))


def _known(ids: tuple[str, ...]) -> tuple[str, ...]:
    if unknown := [each for each in ids if sign_of(each) is None]:
        raise ValueError(f"not signs: {unknown}")
    return ids


def _needs(text: str) -> tuple[Need, ...]:
    return tuple(map(_need, text.split(" + ")))


def _need(text: str) -> Need:
    first, _, rest = text.partition(" ")
    if first in ("no", "not"):
        return Need(_known(tuple(rest.split("|"))), "no" if first == "no" else "not")
    return Need(_known(tuple(text.split("|"))), "seen")


Proof = tuple[Need, ...]
_Signs = Annotated[tuple[str, ...], BeforeValidator(_listed), AfterValidator(_known)]


class Key(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    problem: str
    crops: tuple[str, ...] = ()
    """Without any, those that have a profile of the problem."""
    names: dict[Language, str] = {}
    aliases: Annotated[tuple[str, ...], BeforeValidator(_listed)] = ()
    kind: Kind | None = None
    laboratory: Laboratory | None = None
    rare: bool = False
    usual: _Signs
    also: _Signs = ()
    against: _Signs = ()
    proof: tuple[Annotated[Proof, BeforeValidator(_needs)], ...]


@cache
def shipped_keys() -> list[Key]:
    folder = sorted(files("plantclinic").joinpath("data/symptoms/keys").iterdir(), key=lambda file: file.name)
    return [Key(**entry) for file in folder for entry in rtoml.loads(file.read_text("utf-8"))["key"]]


def keys_for(crop: str, vocabulary: Vocabulary, profiles: Profiles) -> dict[str, Key]:
    """By problem. Where two keys of one problem hold, the one for fewer crops wins."""
    holding = []
    for key in shipped_keys():
        crops = crops_of(key.crops, vocabulary)
        if crop in crops or (not crops and profiles.find(crop, key.problem)):
            holding.append((len(crops), key))
        elif ANY_CROP in crops:
            holding.append((len(vocabulary.crops()), key))
    return {key.problem: key for _, key in sorted(holding, key=lambda each: -each[0])}


def crops_of(names: tuple[str, ...], vocabulary: Vocabulary) -> set[str]:
    crops: set[str] = set()
    for name in names:
        group = vocabulary.find_group(name)
        members = _own_groups().get(name) or (group.members if group and group.name == name else ())
        crops |= crops_of(tuple(members), vocabulary) if members else {name}
    return crops


@cache
def _own_groups() -> dict[str, list[str]]:
    return read_data("groups")
