"""Records in memory, as columns of numbers that a case can be compared with all at once."""

import copy
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import compress
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plantclinic.cases.standards import Standards
from plantclinic.cases.texts import Inputs, encoder_text
from plantclinic.results.records import Findings, Record
from plantclinic.search.arrays import Arrays
from plantclinic.search.lexical import TermIndex
from plantclinic.search.terms import letter_terms, number_of, word_terms
from plantclinic.vocabulary.spelling import key

Answer = Literal["prescription", "diagnosis"]
ANSWERS: tuple[Answer, ...] = ("prescription", "diagnosis")
FIELDS = ("crop", "region", "district", "setting", "stage", "affected_part", "severity", "field_distribution")
MISSING = -1
FOLDS = 10
_WIDE = {"text": np.int64, "written_crop": np.int64}
"""Numbers that are the same in every process, by which a server's rows are known."""
CHANNELS = {"letters": letter_terms, "words": word_terms, "notes": word_terms}


class Story(NamedTuple):
    """The free text of a case."""

    symptoms: str
    notes: str

    @classmethod
    def of(cls, findings: Findings) -> "Story":
        return cls(*(" ".join((text or "").lower().split()) for text in (findings.symptoms, findings.notes)))

    @property
    def whole(self) -> str:
        return "; ".join(filter(None, (self.symptoms, self.notes)))

    @property
    def channels(self) -> dict[str, str]:
        return {"letters": self.whole, "words": self.symptoms or self.notes, "notes": self.notes}

    @property
    def fingerprint(self) -> int:
        """The same for texts that differ only in spaces and punctuation."""
        return zlib.crc32("".join(filter(str.isalnum, self.whole)).encode(errors="replace")) >> 1

    @property
    def fold(self) -> int:
        """By content alone, so that a case held out of one training is held out of every later one."""
        return self.fingerprint % FOLDS


@dataclass(frozen=True)
class Probe:
    """A case in the corpus's own numbers."""

    story: Story
    values: dict[str, int]
    """FIELDS, `day` and `month`."""


class Corpus:
    """One that others may be reading is not changed: its `copy` is."""

    def __init__(self, standards: Standards, inputs: Inputs, *, holds_terms: bool = True) -> None:
        self.standards = standards
        self.inputs = inputs
        self.ids: list[str] = []
        self.columns: dict[str, NDArray[np.int32]] = defaultdict(lambda: np.zeros(0, np.int32))
        self.batches: dict[int, int] = {}
        """How many records each has."""
        self.stories: list[Story] = []
        self.encoder_texts: list[str] = []
        self.terms = {name: TermIndex(terms_of) for name, terms_of in CHANNELS.items() if holds_terms}
        self.numbering = object()
        """The same for copies, in which stories and encoder texts keep their numbers."""
        self._codes: dict[str, dict[object, int]] = defaultdict(dict)

    def __len__(self) -> int:
        return len(self.ids)

    def copy(self) -> "Corpus":
        twin = copy.copy(self)
        for name in ("ids", "columns", "batches", "stories", "encoder_texts"):
            setattr(twin, name, copy.copy(getattr(self, name)))
        twin.terms = {name: copy.copy(index) for name, index in self.terms.items()}
        twin._codes = defaultdict(dict, {name: codes.copy() for name, codes in self._codes.items()})
        return twin

    def renumbered(self) -> "Corpus":
        """An empty one of the same kind."""
        return Corpus(self.standards, self.inputs, holds_terms=bool(self.terms))

    def with_terms(self) -> "Corpus":
        if self.terms:
            return self
        twin = copy.copy(self)
        twin.terms = Corpus(self.standards, self.inputs).terms
        twin._index_stories(0)
        return twin

    def add(self, records: Iterable[tuple[int, Record]]) -> None:
        """Each record comes after its batch."""
        added, known = defaultdict(list), len(self.stories)
        for batch, record in records:
            self.ids.append(record.id)
            self.batches[batch] = self.batches.get(batch, 0) + 1
            for name, value in self._row(batch, record).items():
                added[name].append(value)
        for name, values in added.items():
            self.columns[name] = np.concatenate(
                [self.columns[name], np.array(values, _WIDE.get(name, np.int32))]
            )
        self._index_stories(known)

    def remove(self, batches: Collection[int]) -> list[int]:
        """The result is those of them that it had."""
        if gone := [batch for batch in batches if self.batches.pop(batch, 0)]:
            kept = ~np.isin(self.columns["batch"], gone)
            self.ids = [*compress(self.ids, kept.tolist())]
            self.columns.update({name: column[kept] for name, column in self.columns.items()})
        return gone

    def packed(self) -> tuple[dict[str, Any], Arrays]:
        """As JSON and arrays, for `restore`. Nothing of a removed record is in them."""
        columns, codes, used = dict(self.columns), {}, {}
        for name, numbers in self._codes.items():
            sharing = [name, "failed"] if name == "prescription" else [name]
            used[name] = np.setdiff1d(np.concatenate([columns[each] for each in sharing]), [MISSING])
            values = list(numbers)
            codes[name] = [values[code] for code in used[name].tolist()]
            for each in sharing:
                renumbered = used[name].searchsorted(columns[each]).astype(np.int32)
                columns[each] = np.where(columns[each] == MISSING, MISSING, renumbered)
        arrays = {f"column {name}": column for name, column in columns.items()}
        for name, index in self.terms.items():
            matrix = index.matrix if len(used["story"]) == len(self.stories) else index.matrix[used["story"]]
            arrays |= {f"rows {name}": matrix.indices, f"ends {name}": matrix.indptr}
        return {"ids": self.ids, "codes": codes, "batches": [*self.batches.items()]}, arrays

    def restore(self, about: dict[str, Any], arrays: Arrays) -> None:
        self.ids, self.encoder_texts = about["ids"], about["codes"]["encoded"]
        self.batches = dict(about["batches"])
        self.stories = [Story(*texts) for texts in about["codes"]["story"]]
        for name, values in (about["codes"] | {"story": self.stories}).items():
            self._codes[name] = {value: code for code, value in enumerate(values)}
        for name, array in arrays.items():
            if name.startswith("column "):
                self.columns[name.removeprefix("column ")] = array
        for name, index in self.terms.items():
            index.restore(len(self.stories), arrays[f"rows {name}"], arrays[f"ends {name}"])

    def code(self, column: str, value: str) -> int:
        return self._codes.get(column, {}).get(value, MISSING)

    def has_own_diagnosis(self, name: str) -> bool:
        """One that a record gives, and that the vocabulary does not know."""
        code = self.code("diagnosis", key(name))
        return code != MISSING and code in self.columns["diagnosis"][self.columns["standard_diagnosis"] == 0]

    def codes_holding(self, column: str, parts: Collection[str]) -> list[int]:
        codes = self._codes.get(column, {})
        return [code for value, code in codes.items() if any(part in str(value) for part in parts)]

    def answer_keys(self, record: Record) -> dict[str, str]:
        """Empty where it has no vote, as a prescription that failed has none."""
        prescription = "" if record.outcome == "failed" else self.standards.prescription_key(record)
        return {"prescription": prescription, "diagnosis": self.standards.diagnosis_key(record)}

    def probe(self, findings: Findings) -> Probe:
        codes = {name: self.code(name, value) for name, value in self._keys(findings).items()}
        return Probe(Story.of(findings), codes | _time(findings))

    def probe_at(self, row: int) -> Probe:
        values = {name: int(self.columns[name][row]) for name in (*FIELDS, "day", "month")}
        return Probe(self.stories[self.columns["story"][row]], values)

    def _index_stories(self, first: int) -> None:
        for name, index in self.terms.items():
            index.add(story.channels[name] for story in self.stories[first:])

    def _row(self, batch: int, record: Record) -> dict[str, int]:
        keys = self._keys(record) | self.answer_keys(record)
        story, text = Story.of(record), encoder_text(record, self.inputs)
        row = {name: self._number(name, value) if value else MISSING for name, value in keys.items()}
        failed = self.standards.prescription_key(record) if record.outcome == "failed" else ""
        row["failed"] = self._number("prescription", failed) if failed else MISSING
        row["standard_diagnosis"] = int(self.standards.problem(record) is not None)
        row |= {"story": self._number("story", story), "encoded": self._number("encoded", text)}
        if row["story"] == len(self.stories):
            self.stories.append(story)
        if row["encoded"] == len(self.encoder_texts):
            self.encoder_texts.append(text)
        row |= {"text": number_of(text), "written_crop": number_of(record.crop or "")}
        return row | _time(record) | {"batch": batch, "fingerprint": story.fingerprint, "fold": story.fold}

    def _keys(self, findings: Findings) -> dict[str, str]:
        keys = {name: key(value) if (value := getattr(findings, name)) else "" for name in FIELDS}
        return keys | {"crop": self.standards.crop_key(findings)}

    def _number(self, column: str, value: object) -> int:
        codes = self._codes[column]
        return codes.setdefault(value, len(codes))


def _time(findings: Findings) -> dict[str, int]:
    if findings.date:
        return {"day": findings.date.toordinal(), "month": findings.date.month}
    return {"day": MISSING, "month": findings.month or MISSING}
