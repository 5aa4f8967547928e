"""A consultation as it stands today, sorted for a page."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from plantclinic.formulary.harvesting import earliest_harvest
from plantclinic.formulary.phrasing import are_registered, numbered
from plantclinic.results.base import Language, Note
from plantclinic.results.consultation import Consultation
from plantclinic.results.diagnosis import Candidate, Diagnosis, Suggestion
from plantclinic.results.options import Option
from plantclinic.web.messages import text

_FIELDS = {
    "ask_crop": ("crop",),
    "ask_crop_for_model": ("crop",),
    "ask_description": ("symptoms", "photos"),
    "ask_photo_or_problem": ("symptoms", "photos", "problem"),
    "ask_which_of_two": ("problem",),
    "ask_as_in_past_cases": ("problem",),
    "ask_description_or_cases": ("problem",),
    "ask_season": ("used",),
    "ask_job": ("area", "tank", "water"),
    **{f"ask_{name}": (name,) for name in ("user", "setting", "stage", "harvest", "flowering")},
    **{f"ask_{name}": (name,) for name in ("area", "tank", "water")},
    "photo_other_crop": ("crop", "photos"),
    "photo_crop_not_covered": ("symptoms", "problem"),
    "no_region": ("region",),
    "register_of_country": ("region",),
    "register_too_old": ("accept_old_register",),
}
_PASSING = ("stage", "flowering", "harvest", "used")
_UNUSABLE = {f"photo_{flaw}" for flaw in ("tiny", "dark", "overexposed", "blurred", "unfamiliar")}
_PLACES = {
    "banned_since_then": "forbidden",
    **dict.fromkeys(("corrected_since", "diagnosed_since"), "doctor"),
    **dict.fromkeys(("history_not_advice", "nothing_similar", "index_unfinished"), "similar"),
    **dict.fromkeys(
        ("register_old", "bans_unchecked", "label_unverified", "read_the_label", "starter_only"), "options"
    ),
}


@dataclass(frozen=True)
class Showing:
    result: Consultation
    language: Language
    today: date
    is_example: bool = False

    @property
    def address(self) -> str:
        return "/example" if self.is_example else f"/consultations/{self.result.id}"

    @property
    def headline(self) -> str:
        found = self.result.diagnosis
        return self.name_of(found) if found else text(self.language, "consult_is_uncertain")

    def name_of(self, named: Diagnosis | Candidate | Suggestion) -> str:
        if named.problem == "healthy":
            is_found = named is self.result.diagnosis
            return text(self.language, "consult_is_healthy" if is_found else "consult_no_problem")
        name = self.result.display_names[f"{named.crop}/{named.problem}"]
        return name[:1].upper() + name[1:]

    @property
    def alternatives(self) -> list[Candidate | Suggestion]:
        """There are none for photos that could not be used: a wall too is nearest to something."""
        found, asked = self.result.diagnosis, {note.code for note in self.result.questions}
        if asked and asked <= _UNUSABLE and not (found or self.result.account):
            return []
        chosen = found and (found.crop, found.problem)
        others = [each for each in self.result.candidates if (each.crop, each.problem) != chosen]
        return others[: 2 if found else 4]

    @property
    def passing(self) -> list[str]:
        """What was said of the crop on an earlier day, and must not pass unseen for today's."""
        said = (name for name in _PASSING if getattr(self.result.case, name) is not None)
        return [] if self.result.day == self.today else [*said]

    def warnings(self, place: str) -> list[Note]:
        """At one of: forbidden, doctor, diagnosis, questions (where a field settles it), options, similar."""
        return [note for note in self.result.warnings if self._place_of(note) == place]

    @cached_property
    def signs(self) -> list[Note]:
        """The questions that take yes or no, in the order by which a reply numbers them."""
        return self.result.questions[: len(self.result.account.asked)] if self.result.account else []

    @cached_property
    def questions(self) -> list[tuple[Note, list[str]]]:
        """The others, each with the fields that answer it and that no earlier one has."""
        taken: set[str] = set()
        asked = []
        for note in (*self.result.questions[len(self.signs) :], *self.warnings("questions")):
            usual = ("photos",) if note.code.startswith("photo_") else ("symptoms", "photos")
            fields = [name for name in _FIELDS.get(note.code, usual) if name not in taken]
            taken.update(fields)
            asked.append((note, fields))
        return asked

    @property
    def rejected(self) -> dict[str, list[str]]:
        """The products, by reason."""
        products: dict[str, list[str]] = {}
        for each in self.result.rejected:
            products.setdefault(each.reason, []).append(numbered(each.product, each.registration))
        return products

    @property
    def are_registered(self) -> bool:
        return are_registered(self.result.options)

    def barred(self, option: Option, sprayed: date | None = None) -> list[Note]:
        """Why it must not be sprayed on that day, or today, although it passed when the case was checked."""
        notes = [*dict.fromkeys(filter(None, (*self.warnings("doctor"), option.withheld)))]
        day, planned = sprayed or self.today, self.result.case.harvest
        earliest = earliest_harvest(option.phi_days, option.safety.reentry_hours, day)
        if planned and earliest and day <= planned < earliest:
            message = text(self.language, "consult_too_late", sprayed=day, planned=planned, earliest=earliest)
            notes.append(Note(code="too_near_harvest", message=message))
        return notes

    def _place_of(self, note: Note) -> str:
        if note.code in _FIELDS and self.result.status != "prescribed" and not self.is_example:
            return "questions"
        place = _PLACES.get(note.code, "diagnosis")
        return "diagnosis" if place == "options" and not self.result.options else place
