"""Just enough of each use to order, find and count it without restating it."""

from collections.abc import Mapping, Sequence
from sys import intern
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from plantclinic.formulary.labels import Pair
from plantclinic.formulary.records import Register
from plantclinic.formulary.written.active_names import find_actives
from plantclinic.results.options import Decision
from plantclinic.store.tables import uses
from plantclinic.vocabulary import Vocabulary
from plantclinic.vocabulary.spelling import key


class Product(NamedTuple):
    """Each of its names as a `key`, but its actives as the register spells them."""

    name: str
    registration: str
    other_names: tuple[str, ...]
    actives: tuple[str, ...]


class Stub(NamedTuple):
    product: Product
    labels: Pair
    id: int
    register_id: int
    key: str | None
    is_doubted: bool
    """As it was judged at its import."""

    @property
    def ref(self) -> str:
        """An id alone can pass to another use, when a register is replaced or an entry is built again."""
        return f"{self.id}-{self.register_id}-{self.key or ''}".rstrip("-")

    def review(self, decisions: Mapping[str, Decision]) -> str | None:
        return decisions.get(self.key or "") or ("draft" if self.is_doubted else None)


def outline(connection: Connection, register: Register) -> list[Stub]:
    """In the order of the products' names."""
    columns = uses.c.id, uses.c.crop_label, uses.c.target_label, uses.c.key, uses.c.facts
    known: dict[tuple[Any, ...], Product] = {}
    stubs = []
    for id_, crop, target, entry, facts in connection.execute(
        select(*columns).where(uses.c.register_id == register.id)
    ):
        said = facts["product"], facts["registration"], (*facts.get("other_names", ()),), (*facts["actives"],)
        if said not in known:
            known[said] = Product(key(said[0]), key(said[1]), (*map(key, said[2]),), said[3])
        is_doubted = register.of_documents or bool(facts.get("doubts"))
        stubs.append(Stub(known[said], (intern(crop), intern(target)), id_, register.id, entry, is_doubted))
    return sorted(stubs)


def with_ref(stubs: Sequence[Stub], ref: str) -> list[Stub]:
    number = ref.partition("-")[0]
    id_ = int(number) if number.isdecimal() else None
    return [stub for stub in stubs if stub.id == id_ and stub.ref == ref]


def named(stubs: Sequence[Stub], name: str, vocabulary: Vocabulary) -> list[Stub]:
    """By a part of a product's name or number, or by an active under any of its names."""
    products, part = {stub.product for stub in stubs}, key(name)
    meant = {active.name for active in find_actives(name, vocabulary)}

    def is_meant(spelt: str) -> bool:
        known = find_actives(spelt, vocabulary) if meant else []
        return part in key(spelt) or any(meant & {each.name, each.family} for each in known)

    actives = {*filter(is_meant, {spelt for each in products for spelt in each.actives})}
    found = {
        each
        for each in products
        if actives.intersection(each.actives)
        or any(part in text for text in (each.name, each.registration, *each.other_names))
    }
    return [stub for stub in stubs if stub.product in found] if part else []


def kin(shown: Sequence[Stub], among: Sequence[Stub], *, across_labels: bool) -> list[Stub]:
    """Those that the critic compares these with, so that no verdict hangs on where a page ends."""
    names = {stub.product.name for stub in shown}
    families = {(stub.product.name, stub.labels) for stub in shown}
    return [
        stub
        for stub in among
        if stub.product.name in names and (across_labels or (stub.product.name, stub.labels) in families)
    ]
