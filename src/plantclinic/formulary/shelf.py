"""Reading the registers in force, through one connection and so at one moment."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from sqlalchemy import ColumnElement, Connection, Engine, Row, Text, cast, func, select, true, tuple_

from plantclinic.batches import batched
from plantclinic.formulary.bans.book import BanBook
from plantclinic.formulary.entries import Stored
from plantclinic.formulary.ephy.dialect import Dialect
from plantclinic.formulary.labels import Pair
from plantclinic.formulary.records import Details, Entry, Register, Use
from plantclinic.formulary.reviews import decisions
from plantclinic.results.options import Decision, Edition
from plantclinic.results.registers import RegisterInfo
from plantclinic.store.tables import documents, products, registers, uses
from plantclinic.vocabulary import Crop, Problem

# SQLite limits the parameters of one statement.
_IDS_AT_ONCE = 20_000
# Each standing needs them, and they take a scan of all uses. A register never changes, nor is its id reused.
_ACTIVES: WeakKeyDictionary[Engine, dict[int, set[str]]] = WeakKeyDictionary()


class Shelf:
    def __init__(self, connection: Connection, dialect: Dialect) -> None:
        self._connection = connection
        self.dialect = dialect
        self._labels: dict[int, Counter[Pair]] = {}
        self._products: defaultdict[int, dict[str, str | None]] = defaultdict(dict)

    def registers(self, region: str | None = None) -> list[Register]:
        return [each for each in self.sources(region) if not each.of_documents]

    def sources(self, region: str | None = None) -> list[Register]:
        """The registers, then the documents that entries were taken from."""
        return [each for each in self._in_force if region in (None, each.edition.region)]

    def info(self, register: Register) -> RegisterInfo:
        count = self.labels(register).total()
        return RegisterInfo(**register.edition.model_dump(), uses=count, starter=register.starter)

    def actives(self, register: Register) -> set[str]:
        """As the register spells them."""
        known = {} if register.of_documents else _ACTIVES.setdefault(self._connection.engine, {})
        if register.id not in known:
            query = select(uses.c.facts["actives"]).where(uses.c.register_id == register.id)
            known[register.id] = {name for names in self._connection.scalars(query) for name in names}
        return set(known[register.id])

    def all_uses(self) -> list[Use]:
        query = select(uses.c.facts).where(uses.c.register_id.in_([r.id for r in self.sources()]))
        return [*map(Use.model_validate, self._connection.scalars(query.order_by(uses.c.id)))]

    def bans(self, region: str | None) -> BanBook:
        return BanBook.open(self._connection, region, self.dialect.vocabulary)

    def labels(self, register: Register) -> Counter[Pair]:
        """How many uses each crop and target has."""
        if register.id not in self._labels:
            pair = uses.c.crop_label, uses.c.target_label
            query = select(*pair, func.count()).where(uses.c.register_id == register.id).group_by(*pair)
            rows = self._connection.execute(query.order_by(*pair))
            self._labels[register.id] = Counter({(crop, target): count for crop, target, count in rows})
        return self._labels[register.id]

    def covering(self, register: Register, crop: Crop, problem: Problem | None = None) -> list[Pair]:
        if not register.details.serves(crop.name, problem.name if problem else None):
            return []
        coverage, own = self.dialect.coverage, uses.c.register_id == register.id
        labels = self._connection.scalars(select(uses.c.crop_label).where(own).distinct()).all()
        crops = [label for label in labels if coverage.crop_fit(register, label, crop)]
        query = select(uses.c.crop_label, uses.c.target_label).where(own & uses.c.crop_label.in_(crops))
        pairs = sorted((host, target) for host, target in self._connection.execute(query.distinct()))
        return [pair for pair in pairs if not problem or coverage.target_fit(register, pair, crop, problem)]

    def entries(
        self, register: Register, crop: Crop | None = None, problem: Problem | None = None
    ) -> list[Entry]:
        """The uses whose labels cover the crop and the problem. Their conditions may still rule them out."""
        if crop is None:
            return self._load(register, true())
        pairs = self.covering(register, crop, problem)
        return (
            self._load(register, tuple_(uses.c.crop_label, uses.c.target_label).in_(pairs)) if pairs else []
        )

    def by_id(self, ids: Collection[int]) -> dict[int, Entry]:
        """From every source in force, in any region."""
        return {
            entry.id: entry
            for batch in batched(sorted(ids), _IDS_AT_ONCE)
            for entry in self._anywhere(uses.c.id.in_(batch))
        }

    def by_key(self, keys: Collection[str]) -> list[Entry]:
        return list(self._anywhere(uses.c.key.in_(keys)))

    def keys_in_force(self, keys: Collection[str]) -> set[str]:
        wanted = uses.c.key.in_(keys) & uses.c.register_id.in_([each.id for each in self._in_force])
        return set(self._connection.scalars(select(uses.c.key).where(wanted))) if keys else set()

    @cached_property
    def _in_force(self) -> list[Register]:
        """An import hides the starter of its series, whose uses it may have withdrawn."""
        query = (
            select(registers).where(registers.c.active).order_by(registers.c.starter.desc(), registers.c.id)
        )
        found = {(row.region, row.series): _register(row) for row in self._connection.execute(query)}
        ordered = sorted(found.values(), key=lambda r: (r.edition.region, r.of_documents, r.edition.source))
        cited = {sha256 for each in ordered for sha256 in each.details.documents}
        stored = select(documents.c.sha256, documents.c.region).where(
            documents.c.active & documents.c.sha256.in_(cited)
        )
        held = set(map(tuple, self._connection.execute(stored))) if cited else set()
        # An entry falls with any document that it quotes.
        return [r for r in ordered if all((each, r.edition.region) in held for each in r.details.documents)]

    @cached_property
    def _decisions(self) -> dict[str, Decision]:
        return decisions(self._connection)

    def _anywhere(self, which: ColumnElement[bool]) -> Iterator[Entry]:
        rows = self._rows(which)
        for register in self._in_force:
            yield from self._read(register, [row for row in rows if row.register_id == register.id])

    def _load(self, register: Register, which: ColumnElement[bool]) -> list[Entry]:
        return self._read(register, self._rows((uses.c.register_id == register.id) & which))

    def _rows(self, which: ColumnElement[bool]) -> Sequence[Any]:
        plain = uses.c.id, uses.c.register_id, uses.c.key, uses.c.registration
        query = select(*plain, cast(uses.c.facts, Text), cast(uses.c.evidence, Text)).where(which)
        return self._connection.execute(query.order_by(uses.c.id)).all()

    def _read(self, register: Register, rows: Sequence[Any]) -> list[Entry]:
        of_product = self._statements(register, {row.registration for row in rows})
        stored = (
            Stored(id_, key, self._decisions.get(key) if key else None, facts, evidence, of_product[number])
            for id_, _, key, number, facts, evidence in rows
        )
        return self.dialect.entries.read(register, stored)

    def _statements(self, register: Register, numbers: set[str]) -> dict[str, str | None]:
        """By registration number. They are most of what a consultation reads, so each is fetched once."""
        known = self._products[register.id]
        query = select(products.c.registration, cast(products.c.statements, Text))
        for batch in batched(sorted(numbers - known.keys()), _IDS_AT_ONCE):
            wanted = (products.c.register_id == register.id) & products.c.registration.in_(batch)
            known |= dict.fromkeys(batch) | dict(self._connection.execute(query.where(wanted)).all())
        return known


def _register(row: Row[Any]) -> Register:
    details = Details.model_validate(row.details)
    edition = Edition(
        region=row.region, source=row.source, as_of=row.as_of, kind=details.kind, digest=row.digest
    )
    return Register(row.id, edition, row.series, row.starter, details)
