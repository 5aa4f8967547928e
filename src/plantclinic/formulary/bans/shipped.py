"""data/bans is read and never stored, so an upgrade renews it and leaves users' lists alone."""

from functools import cache
from importlib.resources import files
from typing import Any

from plantclinic.results.bans import BanList
from plantclinic.results.registers import Ban
from plantclinic.shipped import shipped_toml
from plantclinic.wording import Wording


@cache
def data(name: str) -> dict[str, Any]:
    return shipped_toml(f"bans/{name}")


def listed(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


@cache
def shipped_lists() -> tuple[BanList, ...]:
    names = sorted(file.name for file in files("plantclinic").joinpath("data/bans/lists").iterdir())
    return tuple(_list(data(f"lists/{name}")) for name in names)


def _list(table: dict[str, Any]) -> BanList:
    shared = {"region": table.get("region"), "source": table["source"]}
    bans = [
        Ban.model_validate(shared | {"since": None, "active": name} | row)
        for row in table["ban"]
        for name in row["actives"]
    ]
    copies = list(table["copies"].values())
    return BanList(
        **shared,
        origin="shipped",
        as_of=table["as_of"],
        bans=bans,
        copies=copies,
        lacks=Wording().note(table["lacks"]),
    )
