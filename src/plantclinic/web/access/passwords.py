"""Argon2id, at the cost that RFC 9106 recommends for little memory."""

import unicodedata

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from plantclinic.web.access.errors import WeakPasswordError

MIN_LENGTH, MAX_LENGTH = 10, 200
_MIN_DISTINCT = 5
HASHER = PasswordHasher()


def hash_new(password: str, name: str) -> str:
    if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
        raise WeakPasswordError(f"A password has {MIN_LENGTH} to {MAX_LENGTH} characters.")
    if len(set(password)) < _MIN_DISTINCT or password.casefold() == name:
        raise WeakPasswordError(
            f"A password has {_MIN_DISTINCT} or more different characters, and is not the user's name."
        )
    return HASHER.hash(_as_bytes(password))


def matches(stored: str | None, password: str) -> bool:
    if stored is None:
        # The same work, so that the time taken does not tell which names exist.
        HASHER.hash(_as_bytes(password))
        return False
    try:
        return HASHER.verify(stored, _as_bytes(password))
    except (VerificationError, InvalidHashError):
        return False


def _as_bytes(password: str) -> bytes:
    """Keyboards differ in how they write an accent, and Chinese ones may give full-width letters."""
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")
