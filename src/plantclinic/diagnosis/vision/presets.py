"""Shipped label sets that are narrower than a crop's profiles, each with guidance of its own."""

from functools import cache
from importlib.resources import files

import rtoml

from plantclinic.errors import InputError
from plantclinic.results.base import Result


class Preset(Result):
    name: str
    crop: str
    problems: tuple[str, ...]
    guidance: str


@cache
def presets() -> dict[str, Preset]:
    found = {
        file.name.removesuffix(".toml"): rtoml.loads(file.read_text(encoding="utf-8"))
        for file in files("plantclinic").joinpath("data/vision").iterdir()
    }
    return {name: Preset(name=name, **found[name]) for name in sorted(found)}


def find_preset(name: str, crop: str | None = None) -> Preset:
    preset = presets().get(name.strip().lower())
    if preset is None:
        raise InputError(f'"{name}" is not a preset. Choose from: {", ".join(presets())}.')
    if crop not in (None, preset.crop):
        raise InputError(f"The preset {preset.name} is for {preset.crop}, not for {crop}.")
    return preset
