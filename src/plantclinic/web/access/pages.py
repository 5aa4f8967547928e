"""Signing in and out, and one's own account."""

import re
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query, Request, Response

from plantclinic.errors import InputError, PlantClinicError
from plantclinic.web.access import cookie, passwords, signing_in
from plantclinic.web.access.credentials import MAX_LABEL
from plantclinic.web.access.gate import credential_of, keyring
from plantclinic.web.access.origins import address_of
from plantclinic.web.access.people import Grower, Person, person_of
from plantclinic.web.access.signing_in import HASHING
from plantclinic.web.failures import fault_of
from plantclinic.web.refusals import Refusal, status_of
from plantclinic.web.rendering import Screen, Shown
from plantclinic.web.site import Here, Site

router = APIRouter()
Typed = Annotated[str, Form(max_length=1000)]
"""Longer than any name or password, so that the form can say what is wrong with one."""
REFUSED = (InputError, Refusal)
_MAX_ADDRESS = 16_000
# To a browser, "//host" and "/\host" are other sites, also with a tab or a line break between.
_OWN_PATH = re.compile(r"/(?!/)[^\\\x00-\x1f\x7f]*")


def refused(screen: Screen, template: str, error: PlantClinicError, /, **values: object) -> Response:
    wait = error.retry_after if isinstance(error, Refusal) else None
    response = screen.render(template, status=status_of(error), fault=fault_of(error), wait=wait, **values)
    if wait:
        response.headers["Retry-After"] = str(wait)
    return response


def _own_path(wanted: str) -> str:
    return wanted if _OWN_PATH.fullmatch(wanted) else "/"


@router.get("/login")
def sign_in_page(screen: Shown, next: Annotated[str, Query(max_length=_MAX_ADDRESS)] = "/") -> Response:
    if person_of(screen.request):
        return screen.redirect(_own_path(next))
    return screen.render("access/sign_in.html", next=_own_path(next), name="")


@router.post("/login", dependencies=HASHING)
def sign_in_form(
    request: Request,
    site: Here,
    screen: Shown,
    name: Typed = "",
    password: Typed = "",
    next: Annotated[str, Form(max_length=_MAX_ADDRESS)] = "/",
) -> Response:
    try:
        session = signing_in.sign_in(site.database, name, password, address_of(request), "browser")
    except REFUSED as error:
        return refused(screen, "access/sign_in.html", error, next=_own_path(next), name=name)
    return cookie.keep(request, screen.redirect(_own_path(next)), session.token)


@router.post("/logout")
def sign_out_form(request: Request, site: Here, screen: Shown, person: Grower) -> Response:
    if credential := credential_of(request):
        keyring(site).revoke(person.name, credential)
    return cookie.keep(request, screen.redirect("/login"), None)


@router.get("/account")
def account_page(
    site: Here, screen: Shown, person: Grower, done: Literal["password", "revoked", "browsers"] | None = None
) -> Response:
    if not site.accounts:
        return screen.redirect("/users")
    return screen.render("access/account.html", done=done, **_account(site, person))


@router.post("/account/password", dependencies=HASHING)
def password_form(
    request: Request, site: Here, screen: Shown, person: Grower, current: Typed = "", new: Typed = ""
) -> Response:
    address = address_of(request)
    try:
        signing_in.change_password(site.database, person.name, current, new, address)
    except REFUSED as error:
        return refused(screen, "access/account.html", error, **_account(site, person))
    session = signing_in.sign_in(site.database, person.name, new, address, "browser")
    return cookie.keep(request, screen.redirect("/account", done="password"), session.token)


@router.post("/account/tokens")
def token_form(
    site: Here, screen: Shown, person: Grower, label: Annotated[str, Form(max_length=MAX_LABEL)]
) -> Response:
    try:
        made = keyring(site).add_token(person.name, label)
    except REFUSED as error:
        return refused(screen, "access/account.html", error, label=label, **_account(site, person))
    return screen.render("access/account.html", made=made, **_account(site, person))


@router.post("/account/tokens/revoke")
def revoke_form(site: Here, screen: Shown, person: Grower, token_id: Typed) -> Response:
    keyring(site).revoke(person.name, token_id)
    return screen.redirect("/account", done="revoked")


@router.post("/account/browsers/end")
def other_browsers_form(request: Request, site: Here, screen: Shown, person: Grower) -> Response:
    keyring(site).end_other_browsers(person.name, credential_of(request))
    return screen.redirect("/account", done="browsers")


def _account(site: Site, person: Person) -> dict[str, Any]:
    keys = keyring(site)
    return {
        "tokens": keys.listed(person.name),
        "others": len(keys.listed(person.name, ["browser"])) - 1,
        "shortest": passwords.MIN_LENGTH,
        "longest_label": MAX_LABEL,
    }
