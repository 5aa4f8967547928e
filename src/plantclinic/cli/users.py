"""`users`: the accounts of the web app. Whoever can run it owns the home, so it asks nobody to sign in."""

import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from plantclinic.cli.layout import plain_table
from plantclinic.cli.session import AsJson, console, open_clinic, print_json, print_outcome
from plantclinic.errors import InputError

if TYPE_CHECKING:
    from plantclinic.web.access.users import User

app = typer.Typer(help="Who may sign in to the web app.", no_args_is_help=True)


class Role(StrEnum):
    grower = "grower"
    doctor = "doctor"
    admin = "admin"


@app.command()
def add(name: str, role: Role = Role.grower, as_json: AsJson = False) -> None:
    """Add a user. The password is asked for, or read from standard input."""
    from plantclinic.web.access import users

    with open_clinic(as_json) as clinic:
        user = users.add(clinic._parts.database, users.checked_name(name), role.value, _password())
    _print(user, as_json)


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """Print all users."""
    from plantclinic.web.access import users

    with open_clinic(as_json) as clinic:
        found = users.listed(clinic._parts.database)
    if as_json:
        print_json({"users": found})
    elif found:
        rows = [
            (user.name, user.role, "disabled" if user.disabled else "active", user.created) for user in found
        ]
        console().print(plain_table(("name", "role", "state", "added"), rows))
    else:
        typer.echo("There are no users. Add the first with: plantclinic users add NAME --role admin")


@app.command()
def password(name: str, as_json: AsJson = False) -> None:
    """Set a new password, and end the user's sessions and tokens."""
    from plantclinic.web.access import users

    with open_clinic(as_json) as clinic:
        database = clinic._parts.database
        user = users.change(database, users.find(database, name).name, password=_password())
    _print(user, as_json)


@app.command("role")
def role_(name: str, role: Role, as_json: AsJson = False) -> None:
    """Change a user's role."""
    _change(name, as_json, role=role.value)


@app.command()
def disable(name: str, as_json: AsJson = False) -> None:
    """Shut a user out, at once. Their cases stay."""
    _change(name, as_json, disabled=True)


@app.command()
def enable(name: str, as_json: AsJson = False) -> None:
    """Let a disabled user sign in again."""
    _change(name, as_json, disabled=False)


@app.command()
def token(
    name: str,
    label: Annotated[str, Option(help="What it is for. The user sees it on their account page.")] = "script",
    as_json: AsJson = False,
) -> None:
    """Print a new API token of a user's. It is shown only this once."""
    from plantclinic.web.access import users
    from plantclinic.web.access.credentials import Keyring

    with open_clinic(as_json) as clinic:
        parts = clinic._parts
        keyring = Keyring(parts.database, parts.settings.session_days)
        made = keyring.add_token(users.find(parts.database, name).name, label)
    print_outcome(made, made.token, as_json)


def _password() -> str:
    """Never an argument, which other users of the machine and the shell's history would see."""
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    try:
        line = sys.stdin.buffer.readline(4096).decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise InputError("The password on standard input is not UTF-8.") from None
    if not line:
        raise InputError("Give the password on standard input, or run this in a terminal.")
    return line


def _change(name: str, as_json: bool, **changes: Any) -> None:
    from plantclinic.web.access import users

    with open_clinic(as_json) as clinic:
        user = users.change(clinic._parts.database, name, **changes)
    _print(user, as_json)


def _print(user: "User", as_json: bool) -> None:
    print_outcome(
        user, f"{user.name}: {user.role}, {'disabled' if user.disabled else 'can sign in'}.", as_json
    )
