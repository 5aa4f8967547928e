"""The crop, problem, place and words that a case is listed under, and a search in the same spellings."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import get_args

from plantclinic.cases.complaints import Complaints
from plantclinic.cases.standards import Standards
from plantclinic.errors import InputError
from plantclinic.results.base import Language
from plantclinic.results.consultation import Consultation
from plantclinic.results.history import Search, Selection
from plantclinic.results.records import Record
from plantclinic.search.terms import units
from plantclinic.store.history import Filter
from plantclinic.store.listings import Listing
from plantclinic.vocabulary import Crop, fold
from plantclinic.vocabulary.amounts import without_doses

_LONGEST_LABEL = 200
_CODED_FIELDS = ("setting", "outcome")


class Labels:
    def __init__(self, standards: Standards) -> None:
        self._standards, self._vocabulary = standards, standards.vocabulary
        self.complaints = Complaints(standards.vocabulary)
        self._names = lru_cache(maxsize=4096)(self._find_names)

    def of_record(self, record: Record) -> Listing:
        standards = self._standards
        crop, (problem, described) = standards.crop(record), self.problem_of(record)
        advised = [*standards.actives(record), *map(without_doses, standards.unread(record))]
        texts = (text for name, text in record if isinstance(text, str) and name not in _CODED_FIELDS)
        return Listing(
            crop=crop.name if crop else label(record.crop),
            problem=problem,
            district=label(record.district),
            region=label(record.region),
            words=_searchable([*texts, *advised]) + self._names(crop.name if crop else None, problem),
            described=described,
            advised="\n".join(dict.fromkeys(filter(None, map(label, advised)))),
        )

    def of_consultation(self, consultation: Consultation) -> Listing:
        case, diagnosis = consultation.case, consultation.diagnosis
        written = diagnosis.crop if diagnosis else case.crop
        crop, problem = self._crop(written), label(diagnosis.problem if diagnosis else None)
        offered = (name for option in consultation.options for name in (option.product, *option.actives))
        texts = [consultation.id, consultation.owner, written, case.symptoms, case.notes, case.district]
        return Listing(
            crop=crop.name if crop else label(written),
            problem=problem,
            district=label(case.district),
            region=label(case.region),
            words=_searchable([*texts, *dict.fromkeys(offered)])
            + self._names(crop.name if crop else None, problem),
        )

    def problem_of(self, record: Record) -> tuple[str | None, bool]:
        """Its diagnosis; or else, with True, the problem that its description names."""
        if record.diagnosis:
            problem = self._standards.problem(record)
            return problem.name if problem else label(without_doses(record.diagnosis)), False
        story = f"{record.symptoms or ''}. {record.notes or ''}"
        named = self.complaints.named_in(story, self._standards.crop(record))
        return named, named is not None

    def filter(self, asked: Selection) -> Filter:
        if asked.start and asked.end and asked.start > asked.end:
            raise InputError("The period ends before it starts.")
        crop, own_problem = self._crop(asked.crop), label(asked.problem)
        return Filter(
            words=tuple(self._wanted(asked.q or "", crop)) if isinstance(asked, Search) else (),
            crop=crop.name if crop else label(asked.crop),
            problems=frozenset({own_problem, *self.complaints.meanings(own_problem, crop)})
            if own_problem
            else None,
            district=label(asked.district),
            start=asked.start,
            end=asked.end,
        )

    def _crop(self, name: str | None) -> Crop | None:
        return self._vocabulary.find_crop(name) if name else None

    def _wanted(self, query: str, crop: Crop | None) -> Iterator[tuple[str, ...]]:
        """A word that is a name also finds the standard one."""
        for word in dict.fromkeys(query.split()):
            terms = filter(None, (self._vocabulary.find_crop(word), self._vocabulary.find_active(word)))
            names = sorted({*(term.name for term in terms), *self.complaints.meanings(word, crop)})
            if piece := _searchable([word]):
                # Only some scripts put spaces between their words.
                start = piece if piece[1].isascii() else piece.lstrip()
                yield start.rstrip(), *(_searchable([name]) for name in names)

    def _find_names(self, crop_name: str | None, problem: str | None) -> str:
        crop, languages = self._crop(crop_name), get_args(Language)
        names = [crop.display(each) for each in languages] if crop else []
        names += [self.complaints.display(problem, each, crop) for each in languages] if problem else []
        return _searchable(dict.fromkeys(names))


def label(text: str | None) -> str | None:
    """Under which one name's spellings are counted together."""
    plain = unicodedata.normalize("NFKC", (text or "").encode(errors="replace").decode())
    tidy = " ".join(plain.lower().split()).rstrip(" .。")
    return tidy[:_LONGEST_LABEL] or None


def _searchable(texts: Iterable[str | None]) -> str:
    """Each word between spaces, so that a search can ask for its start."""
    found = units(fold(" ".join(filter(None, texts))))
    return f" {' '.join(found)} " if found else ""
