"""Decides what kind of answer a question calls for, and of what."""

from dataclasses import replace

from plantclinic.answers.composing.about import about
from plantclinic.answers.composing.comparison import comparison
from plantclinic.answers.composing.context import Context
from plantclinic.answers.composing.guessing import ask_back, confirm, guess, unknown
from plantclinic.answers.composing.identifying import Identifier
from plantclinic.answers.composing.remedies import from_the_label, is_of_a_remedy, remedy
from plantclinic.answers.drafts import Draft
from plantclinic.answers.lines import Line
from plantclinic.answers.subjects import Subject
from plantclinic.knowledge.graph.facts import PROBLEMS

_MOST_PLANTS = 8


def compose(context: Context) -> Draft:
    turn, identifier = context.turn, Identifier(context)
    pinned = [replace(context.finder.subject(each), is_guess=turn.is_guess) for each in turn.subjects]
    subjects = pinned or identifier.subjects()
    is_a_problem = any(each.is_problem for each in subjects)
    if context.asked.wants_dose and not is_a_problem and (draft := from_the_label(context)):
        return draft
    if not subjects and is_of_a_remedy(context):
        return remedy(context)
    if not subjects:
        name = identifier.uncovered()
        return unknown(context, name) if name else guess(context)
    if len(subjects) > 1:
        is_compared = context.asked.says("compare") or not context.asked.aspects
        return comparison(subjects, context) if is_compared else about(subjects, context)
    (subject,) = subjects
    which = None if pinned else _which_host(subject, identifier.possible_hosts(subject), context)
    if which and subject.is_of_one_host:
        return which
    is_unsure = subject.is_guess or (turn.is_doubted and turn.region)
    if is_unsure and subject.is_problem and context.asked.wants_pesticide:
        return confirm(subject, context)
    draft = about(subjects, context)
    if subject.is_guess and not pinned:
        draft.opening.append(context.say("answer_best_fit", title=subject.title))
    draft.opening += _caveats(subject, context)
    if which and draft.status == "answered":
        draft.questions, draft.awaited = [context.wording.note("ask_plant_for_more")], "plant"
    return draft


def _which_host(subject: Subject, plants: list[str], context: Context) -> Draft | None:
    if not (plants and subject.name):
        return None
    listed = context.listed(plants[:_MOST_PLANTS]) + "…" * (len(plants) > _MOST_PLANTS)
    draft = ask_back(context, "plant", "ask_which_host", name=subject.name.written, plants=listed)
    draft.plants = plants[:_MOST_PLANTS]
    return draft


def _caveats(subject: Subject, context: Context) -> list[Line]:
    plants = [name for name in context.asked.named("plant") if name != subject.name]
    is_checked = subject.type in PROBLEMS and plants and not context.asked.wants("hosts")
    if is_checked and not context.finder.has_sheet_on(subject, plants):
        return [context.say("answer_other_plant", title=subject.title, plant=plants[0].written)]
    strange = context.finder.strange_hosts(subject.name, subject) if subject.name else []
    return [context.say("answer_other_plant", title=subject.title, plant=word) for word in strange]
