"""Suggestions for static/names.js."""

from typing import Annotated

from fastapi import APIRouter, Query

from plantclinic.web import places
from plantclinic.web.access.people import Grower
from plantclinic.web.rendering import Shown
from plantclinic.web.site import Here

router = APIRouter(prefix="/names")


@router.get("/problems")
def problem_names(
    site: Here, _: Grower, screen: Shown, crop: Annotated[str, Query(max_length=200)] = ""
) -> list[str]:
    return places.problems(site.parts.vocabulary, crop, screen.language)


@router.get("/actives")
def active_names(site: Here, _: Grower, screen: Shown) -> list[str]:
    return places.actives(site.parts.vocabulary, screen.language)
