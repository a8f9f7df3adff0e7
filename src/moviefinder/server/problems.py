"""Every error leaves the server in one shape: `{"error": kind, "message": sentence}`."""

import logging
from collections.abc import Mapping

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from moviefinder.errors import ConflictError, InputError, MovieFinderError, NotFoundError
from moviefinder.language.text import printable, shorten

logger = logging.getLogger(__name__)

_KINDS = {
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    429: "rate_limited",
    500: "internal",
    503: "unavailable",
}
_STATUSES = ((NotFoundError, 404), (InputError, 422), (ConflictError, 409), (MovieFinderError, 503))
_ADVICE = {
    404: "There is nothing at this address. /docs lists the operations.",
    405: "This address does not take that method. /docs lists the operations.",
}


class Refusal(Exception):
    """A request that is turned down, and how."""

    def __init__(self, status: int, message: str, headers: Mapping[str, str] | None = None) -> None:
        self.status, self.headers = status, headers
        self.body = {"error": _KINDS.get(status, "invalid"), "message": printable(message)}

    @classmethod
    def of(cls, error: BaseException) -> "Refusal":
        if isinstance(error, Refusal):
            return error
        if isinstance(error, RequestValidationError):
            return cls(422, _faults(error))
        if isinstance(error, HTTPException):
            return cls(
                error.status_code, _ADVICE.get(error.status_code, error.detail), error.headers
            )
        for kind, status in _STATUSES:
            if isinstance(error, kind):
                return cls(status, str(error))
        logger.error("A request failed.", exc_info=error)
        return cls(500, "The server failed. Its log has the details.")

    def response(self) -> JSONResponse:
        return JSONResponse(self.body, self.status, self.headers)


def explain_errors(app: FastAPI) -> None:
    """What these miss reaches the guard, which answers in the same shape."""

    async def answer(_: Request, error: Exception) -> JSONResponse:
        return Refusal.of(error).response()

    for kind in (Refusal, MovieFinderError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, answer)


def _faults(error: RequestValidationError) -> str:
    lines = []
    for fault in error.errors()[:5]:
        place = ".".join(map(str, fault["loc"][1:]))
        if fault["type"] == "json_invalid" or not place:
            lines.append("The body must be a JSON object, sent as application/json.")
        else:
            lines.append(f"{shorten(place, 80)}: {fault['msg']}.")
    return " ".join(lines)
