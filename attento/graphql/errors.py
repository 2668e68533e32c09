"""Error responses. A client receives a message written for clients, or else no detail of the cause."""

import logging
from typing import Any, NamedTuple

import orjson
from graphql import GraphQLError

from attento.api.queries import CorruptIndexError, DatabaseLostError, NotBuiltError, UnavailableError
from attento.errors import AttentoError

MAX_MESSAGE_LENGTH = 500

logger = logging.getLogger("attento")


class Response(NamedTuple):
    status: int
    body: bytes


class InvalidRequestError(Exception):
    def __init__(self, *errors: GraphQLError | str) -> None:
        self.errors = [GraphQLError(error) if isinstance(error, str) else error for error in errors]


class CancelledRequestError(UnavailableError):
    """The server stopped working on a valid request."""


def is_unavailable(error: Exception) -> bool:
    """Return whether `error` is a state of the server, with status 503, and not a fault of the request."""
    return isinstance(error, UnavailableError | DatabaseLostError | CorruptIndexError)


def build_error_response(status: int, message: str, code: str = "REFUSED") -> Response:
    return Response(status, orjson.dumps({"errors": [_format_message(message, code)]}))


def format_error(error: Exception) -> dict[str, Any]:
    if isinstance(error, InvalidRequestError):
        error = error.errors[0]
    if isinstance(error, NotBuiltError | CorruptIndexError | CancelledRequestError):
        return _format_message(str(error), "UNAVAILABLE")
    if is_unavailable(error):  # Its message is for the operator, and contains addresses.
        return _format_message("Neo4j is unavailable; try again shortly.", "UNAVAILABLE")
    if isinstance(error, GraphQLError):  # graphql-core repeats an invalid value in full.
        return {**error.formatted, **_format_message(error.message[:MAX_MESSAGE_LENGTH])}
    if isinstance(error, AttentoError):
        return _format_message(str(error))
    logger.error("A request failed.", exc_info=error)
    return _format_message("Internal error; see the server log for the cause.", "INTERNAL")


def _format_message(message: str, code: str = "REFUSED") -> dict[str, Any]:
    return {"message": message, "extensions": {"code": code}}
