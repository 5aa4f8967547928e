"""Questions and conversations: `Clinic.answers`."""

import secrets
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from plantclinic.clinic.bans import answer_today
from plantclinic.clinic.parts import Location, Parts, checked
from plantclinic.results.answer_scores import AnswerEvaluation, Preferences
from plantclinic.results.answers import Answer, Question
from plantclinic.results.consultation import Consultation
from plantclinic.store import conversations

if TYPE_CHECKING:
    from plantclinic.answers.answerer import Answerer


class Answers:
    def __init__(self, parts: Parts, consult: Callable[..., Consultation]) -> None:
        self._parts, self._consult = parts, consult

    def ask(
        self,
        question: str,
        *,
        conversation: str | None = None,
        owner: str = "local",
        keep: bool = True,
        show: Callable[[str], None] | None = None,
        **options: Any,
    ) -> Answer:
        """Answer from the documents, and with `keep` store the turn so that `conversation` can carry on.

        `options` are region, crop, lang and composed. While a language model writes, `show` is given all of
        the answer that has passed the checks so far. It gets less, or nothing, when a draft is withdrawn.
        """
        from plantclinic.answers.threads import Thread

        given = {name: value for name, value in options.items() if value is not None}
        asked, database = checked(Question, {"question": question, **given}), self._parts.database
        stored = {} if conversation is None else conversations.thread(database, conversation, owner)
        identity = secrets.token_hex(6) if conversation is None else conversation.strip().lower()
        answer, thread = self._answerer.answer(asked, identity, Thread.model_validate(stored), owner, show)
        if keep:
            conversations.save(database, answer, thread.model_dump(mode="json"), owner, self._parts.today())
        return answer

    def _ask_once(
        self, asked: Question, conversation: str, after: int, owner: str, show: Callable[[str], None] | None
    ) -> Answer | None:
        """For a sender that may repeat itself, and so names the conversation and how many turns it has seen.

        A repeat gets the stored answer, since a second "yes" would answer the clinic's next question.
        None where the conversation has gone another way.
        """
        from plantclinic.answers.threads import Thread

        parts, database = self._parts, self._parts.database
        if conversations.length(database, conversation, owner) == after:
            stored = Thread.model_validate(
                conversations.thread(database, conversation, owner) if after else {}
            )
            answer, thread = self._answerer.answer(asked, conversation, stored, owner, show)
            if conversations.save(
                database, answer, thread.model_dump(mode="json"), owner, parts.today(), after
            ):
                return answer
        if conversations.length(database, conversation, owner) <= after:
            return None
        (earlier,) = conversations.answers(database, conversation, owner, after, 1)
        return answer_today(earlier, parts) if earlier.question == asked.question else None

    def conversation(self, conversation: str, *, owner: str = "local") -> list[Answer]:
        """Its turns, as they were shown, with a warning for what has been banned since."""
        stored = conversations.answers(self._parts.database, conversation, owner)
        return [answer_today(answer, self._parts) for answer in stored]

    def forget(self, conversation: str, *, owner: str = "local") -> None:
        """Delete a conversation."""
        conversations.remove(self._parts.database, conversation, owner)

    def evaluate(self, files: Location | Sequence[Location] = (), **options: Any) -> AnswerEvaluation:
        """Score the answers to questions. `options`: off_topic, composed, baseline, sheet, seed, encoding."""
        from plantclinic.clinic.answer_evaluation import AnswerEvaluator

        return AnswerEvaluator(self._parts, self.ask).evaluate(files, **options)

    def preferences(
        self, sheets: Location | Sequence[Location], *, key: Location, encoding: str | None = None
    ) -> Preferences:
        """Count the choices on raters' copies of the sheet that `evaluate` wrote."""
        from plantclinic.clinic.answer_evaluation import preferences

        return preferences(sheets, key, encoding)

    @cached_property
    def _answerer(self) -> "Answerer":
        from plantclinic.answers.answerer import Answerer
        from plantclinic.answers.marking import Registers

        parts, library = self._parts, self._parts.library
        registers = Registers(
            parts.database, parts.dialect, parts.today, parts.settings.register_max_age_years, self._consult
        )
        return Answerer(library.searcher, library.pesticides, registers, library.catch_up)
