"""Uses as they stand, with no case to judge them by."""

from collections.abc import Sequence

from plantclinic.formulary.critic.review import LASTING_CHECKS, review
from plantclinic.formulary.drafting import draft
from plantclinic.formulary.records import Entry
from plantclinic.formulary.restating import Restater
from plantclinic.formulary.shelf import Shelf
from plantclinic.formulary.situation import Situation, Terms
from plantclinic.results.options import ListedUse

# The audit is of a prescriber's work, and here there is none.
_CHECKS = {name: check for name, check in LASTING_CHECKS.items() if name != "source"}


def list_uses(
    entries: Sequence[Entry], situation: Situation, shelf: Shelf, restater: Restater
) -> list[ListedUse]:
    """One that no case could be given is listed too, with the reason in `withheld`."""
    drafts = {entry.id: draft(Terms(entry, situation), restater) for entry in entries}
    verdicts = review(drafts, situation, shelf, restater, _CHECKS)
    return [
        ListedUse(
            # A product's statements would repeat under each of its uses.
            **dict(verdicts[entry.id].option) | {"statements": [], "withheld": verdicts[entry.id].rejection},
            crop=entry.use.crop_label,
            target=entry.use.target_label,
        )
        for entry in entries
    ]
