"""Refusals that a sign-in or account form words itself."""

from plantclinic.errors import InputError
from plantclinic.web.refusals import ConflictError, ForbiddenError, SignInError, TooManyError


class SignInFailedError(SignInError):
    code = "sign_in_failed"


class ThrottledError(TooManyError):
    code = "too_many_sign_ins"


class WrongPasswordError(ForbiddenError):
    code = "wrong_password"


class WeakPasswordError(InputError):
    code = "weak_password"


class UserNameError(InputError):
    code = "bad_user_name"


class NameTakenError(ConflictError):
    code = "name_taken"


class LastAdminError(ConflictError):
    code = "last_admin"
