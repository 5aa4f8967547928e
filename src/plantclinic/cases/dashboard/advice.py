"""The share of records whose advice is banned, or not registered, in one region today."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any

from plantclinic.cases.verdicts import Judge, Subject
from plantclinic.results.base import Note
from plantclinic.results.dashboard import Advice, NamedActive
from plantclinic.results.similar import ActiveCheck, Standing
from plantclinic.store.tallies import Key

KEYS: tuple[Key, ...] = ("region", "advised", "crop", "problem", "described")
_WORST_FIRST: tuple[Standing, ...] = ("banned", "not_registered", "unchecked", "registered")
_MOST_ACTIVES = 30


def judged(
    records: Counter[tuple[Any, ...]], judge: Judge, region: str, countries: Collection[str]
) -> Advice:
    """`records` are counted by KEYS. A record's region is often a state: only `countries` are elsewhere."""
    others = {each.lower() for each in countries if each[:2] != region[:2]}
    totals: Counter[str] = Counter()
    reasons: dict[tuple[str, Standing], Counter[Note]] = defaultdict(Counter)
    for (place, advised, *subject), count in records.items():
        if place in others or not advised:
            totals["elsewhere" if place in others else "without_pesticide"] += count
            continue
        checks = [judge.of(name, Subject(*subject)) for name in advised.split("\n")]
        totals[min((check.status for check in checks), key=_WORST_FIRST.index)] += count
        for check in checks:
            reasons[check.active, check.status][_why(check)] += count
    return Advice(
        region=region,
        records=sum(totals[status] for status in _WORST_FIRST),
        **{name: totals[name] for name in (*_WORST_FIRST, "without_pesticide", "elsewhere")},
        actives=_commonest(reasons),
        registers=[register.edition for register in judge.standings().registers],
        warnings=judge.warnings(),
    )


def _why(check: ActiveCheck) -> Note:
    """A ban that may apply says more than a use that could not be looked up."""
    return check.cautions[0] if check.status == "unchecked" and check.cautions else check.reason


def _commonest(reasons: dict[tuple[str, Standing], Counter[Note]]) -> list[NamedActive]:
    named = [
        NamedActive(active=active, status=status, records=why.total(), reason=why.most_common(1)[0][0])
        for (active, status), why in reasons.items()
    ]
    named.sort(key=lambda each: (-each.records, each.active))
    by_status = ([each for each in named if each.status == status] for status in _WORST_FIRST[:-1])
    return [each for found in by_status for each in found[:_MOST_ACTIVES]]
