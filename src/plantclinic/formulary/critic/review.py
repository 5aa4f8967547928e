"""Runs every check on every proposed option."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from plantclinic.formulary.critic import audit, banning, eligibility, narrowing, timing, vetting
from plantclinic.formulary.critic.hearing import Finding, Hearing
from plantclinic.formulary.records import Entry
from plantclinic.formulary.restating import Restater
from plantclinic.formulary.shelf import Shelf
from plantclinic.formulary.situation import Situation, Terms
from plantclinic.results.base import Note
from plantclinic.results.options import Option, Outcome

Check = Callable[[Hearing], Iterator[Finding]]


def _together(*checks: Check) -> Check:
    return lambda hearing: (finding for check in checks for finding in check(hearing))


# In the order in which their reasons are the most telling.
LASTING_CHECKS: dict[str, Check] = {
    "source": audit.source,
    "registration": eligibility.registration,
    "bans": banning.bans,
    "crop": _together(narrowing.crops, vetting.crop),
    "target": _together(narrowing.targets, vetting.target),
    "completeness": eligibility.completeness,
    "conditions": narrowing.conditions,
    "review": vetting.review,
}
ALL_CHECKS: dict[str, Check] = LASTING_CHECKS | {
    "user": eligibility.user,
    "setting": narrowing.setting,
    "stage": timing.stage,
    "harvest": timing.harvest,
    "flowering": timing.flowering,
    "season": timing.season,
}


@dataclass(frozen=True)
class Verdict:
    option: Option
    """With the checks made, and the restrictions that stay open."""
    rejection: Note | None


def review(
    proposal: Mapping[int, Option],
    situation: Situation,
    shelf: Shelf,
    restater: Restater,
    checks: Mapping[str, Check] = ALL_CHECKS,
) -> dict[int, Verdict]:
    """Of the prescriber's work, only the options and the ids of their uses are taken."""
    terms = {id_: Terms(_reread(entry, shelf), situation) for id_, entry in shelf.by_id(proposal).items()}
    families: dict[tuple[str, ...], list[Terms]] = defaultdict(list)
    for each in terms.values():
        families[_family(each)].append(each)
    bans = shelf.bans(situation.region)
    verdicts = {}
    for id_, option in proposal.items():
        if id_ not in terms:
            verdicts[id_] = Verdict(option, restater.wording.note("withdrawn"))
            continue
        siblings = [each for each in families[_family(terms[id_])] if each.entry.id != id_]
        verdicts[id_] = _judge(Hearing(option, terms[id_], siblings, bans, shelf.dialect, restater), checks)
    return verdicts


def _reread(entry: Entry, shelf: Shelf) -> Entry:
    if entry.evidence.written:
        return entry

    def from_its_row() -> Entry:
        use = shelf.dialect.reread(entry.evidence)
        return replace(entry, use=use.model_copy(update={"doubt": entry.use.doubt}))

    return entry.remembered("reread", from_its_row)


def _family(terms: Terms) -> tuple[str, ...]:
    use = terms.entry.use
    if terms.entry.evidence.written and terms.situation.problem:
        return str(terms.entry.register.id), use.registration, use.product
    return use.registration, use.product, use.crop_label, use.target_label


def _judge(hearing: Hearing, checks: Mapping[str, Check]) -> Verdict:
    outcomes: dict[str, Outcome] = {}
    restrictions: dict[str, Note] = {}
    for name, check in checks.items():
        outcomes[name] = "passed"
        for finding in check(hearing):
            if finding.outcome == "rejected":
                return Verdict(hearing.option, finding.note)
            if outcomes[name] == "passed":
                outcomes[name] = finding.outcome
            if finding.note:
                restrictions.setdefault(finding.gist or finding.note.message, finding.note)
    return Verdict(
        hearing.option.model_copy(update={"checks": outcomes, "restrictions": [*restrictions.values()]}), None
    )
