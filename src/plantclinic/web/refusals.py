"""Why a request is turned down: a stable code, and its HTTP status."""

from plantclinic.errors import InputError, NotFoundError, PlantClinicError


class Refusal(PlantClinicError):
    status = 400

    def __init__(self, message: str, *, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class SignInError(Refusal):
    code, status = "sign_in_required", 401


class ForbiddenError(Refusal):
    code, status = "forbidden", 403


class MethodError(Refusal):
    code, status = "method_not_allowed", 405


class ConflictError(Refusal):
    code, status = "conflict", 409


class TooLargeError(Refusal):
    code, status = "too_large", 413


class TooManyError(Refusal):
    code, status = "too_many_requests", 429


class BusyError(Refusal):
    code, status = "busy", 503


class FaultError(Refusal):
    code, status = "internal_error", 500


def over_the_limit(size: int) -> TooLargeError:
    return TooLargeError(f"The request is over the limit of {size / 10**6:g} MB.")


def status_of(error: PlantClinicError) -> int:
    if isinstance(error, Refusal):
        return error.status
    if error.code == ConflictError.code:
        return ConflictError.status
    if isinstance(error, NotFoundError):
        return 404
    return 422 if isinstance(error, InputError) else 503
