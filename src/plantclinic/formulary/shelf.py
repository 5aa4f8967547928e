"""Reading the registers in force, through one connection and so at one moment."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, func, select, true, tuple_

from plantclinic.formulary.bans.book import BanBook
from plantclinic.formulary.ephy.dialect import Dialect
from plantclinic.formulary.labels import Pair
from plantclinic.formulary.records import Condition, Details, Entry, Evidence, Register, Use
from plantclinic.formulary.reviews import decisions
from plantclinic.formulary.written.cells import UnreadableError, Written
from plantclinic.formulary.written.reading import read_conditions, read_use
from plantclinic.results.options import Decision, Edition
from plantclinic.results.registers import RegisterInfo
from plantclinic.store.tables import documents, products, registers, uses
from plantclinic.vocabulary import Crop, Problem

# SQLite limits the parameters of one statement.
_IDS_AT_ONCE = 20_000


class Shelf:
    def __init__(self, connection: Connection, dialect: Dialect) -> None:
        self._connection = connection
        self.dialect = dialect
        self._labels: dict[int, Counter[Pair]] = {}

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
        query = select(uses.c.facts["actives"]).where(uses.c.register_id == register.id)
        return {name for names in self._connection.scalars(query) for name in names}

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
        coverage, pairs = self.dialect.coverage, self.labels(register)
        crops = {label for label in {pair[0] for pair in pairs} if coverage.crop_fit(register, label, crop)}
        return [
            pair
            for pair in pairs
            if pair[0] in crops and (problem is None or coverage.target_fit(register, pair, crop, problem))
        ]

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
        ordered = sorted(ids)
        batches = (ordered[start : start + _IDS_AT_ONCE] for start in range(0, len(ordered), _IDS_AT_ONCE))
        return {entry.id: entry for batch in batches for entry in self._anywhere(uses.c.id.in_(batch))}

    def by_key(self, keys: Collection[str]) -> list[Entry]:
        return list(self._anywhere(uses.c.key.in_(keys)))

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
        holding = set(self._connection.scalars(select(uses.c.register_id).where(which).distinct()))
        for register in self._in_force:
            yield from self._load(register, which) if register.id in holding else ()

    def _load(self, register: Register, which: ColumnElement[bool]) -> list[Entry]:
        wanted = (uses.c.register_id == register.id) & which
        statements = select(products).where(
            (products.c.register_id == register.id)
            & products.c.registration.in_(select(uses.c.registration).where(wanted))
        )
        of_product = {
            row.registration: [self.dialect.with_rules(Condition.model_validate(c)) for c in row.statements]
            for row in self._connection.execute(statements)
        }
        entries = []
        for row in self._connection.execute(select(uses).where(wanted).order_by(uses.c.id)):
            evidence = Evidence.model_validate(row.evidence)
            if written := evidence.written:
                use, conditions = _read_again(written, row.facts), read_conditions(written)
            else:
                own = [self.dialect.with_rules(evidence.condition)] if evidence.condition else []
                use, conditions = Use.model_validate(row.facts), (*own, *of_product.get(row.registration, ()))
            decision = self._decisions.get(row.key) if row.key else None
            entries.append(Entry(row.id, register, use, evidence, conditions, row.key, decision))
        return entries


def _register(row: Row[Any]) -> Register:
    details = Details.model_validate(row.details)
    edition = Edition(region=row.region, source=row.source, as_of=row.as_of, kind=details.kind)
    return Register(row.id, edition, row.series, row.starter, details)


def _read_again(written: Written, facts: dict[str, Any]) -> Use:
    """A better reader mends old imports, and one that has learnt to refuse a cell takes its dose away."""
    try:
        return read_use(written)
    except UnreadableError:
        return Use.model_validate(facts).model_copy(update={"rate": None})
