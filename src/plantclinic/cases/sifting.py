"""Which rows of a file become new records, and why the others do not."""

from collections.abc import Container, Iterator

from plantclinic.cases.cleaning import Layout, clean
from plantclinic.cases.columns import ID_HEADING
from plantclinic.cases.doubts import Doubts
from plantclinic.cases.identity import Identities
from plantclinic.cases.tables import as_record
from plantclinic.readers.tables import Row
from plantclinic.results.base import Note
from plantclinic.results.records import Record, SkippedRow
from plantclinic.store.records import Cells
from plantclinic.vocabulary.mentions import ActiveFinder
from plantclinic.wording import Wording


class Sieve:
    def __init__(self, stored: Container[str], finder: ActiveFinder) -> None:
        self.skipped: list[SkippedRow] = []
        self._stored = stored
        self._finder = finder
        self._identities = Identities()
        self._doubts = Doubts("import")

    def sift(self, place: str, row: Row, layout: Layout) -> tuple[Record, Cells] | None:
        if row.fault:
            self._skip(place, "malformed", fault=row.fault)
            return None
        cleaned = clean(row.cells, layout)
        if not (cleaned.described and cleaned.answered):
            self._skip(place, "no_answer" if cleaned.described else "no_description")
            return None
        identity, earlier = self._identities.of(cleaned, layout.roles, place)
        if earlier:
            self._skip(place, "duplicate", row=earlier)
            return None
        # An export without the private columns has other values, so it carries each record's id.
        if identity in self._stored or row.cells.get(ID_HEADING) in self._stored:
            self._skip(place, "already_stored")
            return None
        self._doubts.add(place, cleaned.doubts)
        return as_record(identity, cleaned, self._finder), cleaned.cells

    def warnings(self) -> Iterator[Note]:
        return self._doubts.warnings()

    def _skip(self, place: str, code: str, **values: str) -> None:
        reason = Wording().text(f"import_{code}", **values)
        self.skipped.append(SkippedRow(row=place, code=code, reason=reason))
