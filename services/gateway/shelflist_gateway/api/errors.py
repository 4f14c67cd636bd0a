"""What a client is told when a request fails."""

import psycopg
import structlog
from graphql import GraphQLError

from shelflist_bus.connection import BUS_FAULTS
from shelflist_catalog.cursors import BadCursorError
from shelflist_runtime.errors import ShelflistError, UsageError

log = structlog.get_logger()


class ForbiddenError(ShelflistError):
    """The token does not allow it."""


class LimitError(ShelflistError):
    """The request asks for too much."""


_CODES = (
    (ForbiddenError, "FORBIDDEN"),
    (LimitError, "LIMIT_EXCEEDED"),
    (UsageError | BadCursorError | GraphQLError | None, "BAD_REQUEST"),
    (ShelflistError, "UNAVAILABLE"),
)


def explain(error: GraphQLError) -> None:
    """Give an error its code. One that was not written for people goes to the log instead."""
    cause = error.original_error if error.path or not error.nodes else None
    code = next((code for kind, code in _CODES if isinstance(cause, kind)), None)
    if isinstance(cause, (*BUS_FAULTS, psycopg.OperationalError)):
        code, error.message = "UNAVAILABLE", "A server is not answering. Try again shortly."
    elif code is None:
        log.error("request failed", field=error.path, exc_info=cause)
        code, error.message = "INTERNAL", "Shelflist failed. The gateway's log says why."
    error.extensions = {**(error.extensions or {}), "code": code}
