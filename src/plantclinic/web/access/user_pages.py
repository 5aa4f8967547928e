"""An admin's list of users."""

from typing import Annotated, Any, Literal, get_args
from urllib.parse import quote

from fastapi import APIRouter, Form, Query, Response

from plantclinic.web.access import users
from plantclinic.web.access.api import Named, page_of_users
from plantclinic.web.access.pages import REFUSED, Typed, refused
from plantclinic.web.access.passwords import MIN_LENGTH
from plantclinic.web.access.people import Admin, Role
from plantclinic.web.access.signing_in import HASHING
from plantclinic.web.paging import Paged
from plantclinic.web.rendering import Shown
from plantclinic.web.site import Here

router = APIRouter()
_FORMS: dict[str, Any] = {"roles": get_args(Role), "shortest": MIN_LENGTH, "longest_name": users.MAX_NAME}


@router.get("/users")
def users_page(
    site: Here,
    screen: Shown,
    _: Admin,
    window: Paged,
    q: Annotated[str, Query(max_length=users.MAX_NAME)] = "",
) -> Response:
    return screen.render("access/users.html", users=page_of_users(site, window, q), q=q, **_FORMS)


@router.post("/users", dependencies=HASHING)
def add_user_form(
    site: Here,
    screen: Shown,
    _: Admin,
    window: Paged,
    name: Typed = "",
    password: Typed = "",
    role: Annotated[Role, Form()] = "grower",
) -> Response:
    try:
        user = users.add(site.database, name, role, password)
    except REFUSED as error:
        listed = page_of_users(site, window)
        return refused(screen, "access/users.html", error, users=listed, q="", name=name, role=role, **_FORMS)
    return screen.redirect(f"/users/{quote(user.name)}", done="added")


@router.get("/users/{name}")
def user_page(
    site: Here, screen: Shown, _: Admin, name: Named, done: Literal["added", "saved", "reset"] | None = None
) -> Response:
    return screen.render("access/user.html", user=users.find(site.database, name), done=done, **_FORMS)


@router.post("/users/{name}", dependencies=HASHING)
def change_user_form(
    site: Here,
    screen: Shown,
    person: Admin,
    name: Named,
    role: Annotated[Role | None, Form()] = None,
    disabled: Annotated[bool | None, Form()] = None,
    password: Annotated[str | None, Form(max_length=1000)] = None,
) -> Response:
    user = users.find(site.database, name)
    try:
        changed = users.change(site.database, name, role=role, disabled=disabled, password=password)
    except REFUSED as error:
        return refused(screen, "access/user.html", error, user=user, **_FORMS)
    if changed.name == person.name and changed.role != "admin":
        return screen.redirect("/account")
    return screen.redirect(f"/users/{quote(user.name)}", done="reset" if password else "saved")
