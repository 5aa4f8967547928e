"""Replies that a user can pick, in place of typing one."""

from plantclinic.answers.drafts import Draft
from plantclinic.wording import Wording


def replies_to(draft: Draft, wording: Wording) -> list[str]:
    """Each is understood as the next question of the conversation."""
    if draft.awaited in ("sign", "confirmation"):
        return [wording.text(f"answer_reply_{word}") for word in ("yes", "no", "unsure")]
    return draft.plants if draft.awaited == "plant" else []
