"""The classification of the driver's errors, and their translation to `AttentoError`."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager

from neo4j import exceptions

from attento.errors import AttentoError
from attento.runtime.neo4j.connection import Connection

DRIVER_ERRORS = (exceptions.DriverError, exceptions.Neo4jError)
UPGRADE_ADVICE = "upgrade it to 5.26 or later, or unset NEO4J_URI to let Attento run its own"

_CONNECTION_ERRORS = (
    exceptions.ServiceUnavailable,
    exceptions.SessionExpired,
    exceptions.DatabaseUnavailable,
    exceptions.ConnectionAcquisitionTimeoutError,
)
_MAX_CAUSE_LENGTH = 300


class DatabaseLostError(AttentoError):
    """The server is currently unreachable."""


class MissingPrivilegeError(AttentoError):
    """The server authenticated the user, but denied an operation."""


class StatementError(AttentoError):
    """The server is healthy, but rejected one statement with the status `code`."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message)
        self.code = code


class ConstraintViolationError(StatementError):
    """A write violated a constraint, and was rolled back."""


@contextmanager
def translate_driver_errors(connection: Connection) -> Iterator[None]:
    """Raise an `AttentoError` for every error of the driver or the server."""
    try:
        yield
    except DRIVER_ERRORS as error:
        raise _translate_error(error, connection) from error


def is_transient(error: exceptions.DriverError | exceptions.Neo4jError, connection: Connection) -> bool:
    """Return True if the transaction was rolled back and may succeed later, as after a deadlock."""
    is_server_down = isinstance(error, exceptions.ServiceUnavailable) or (
        connection.is_local and has_panicked(error)
    )
    return error.is_retryable() and not is_server_down


def has_panicked(error: BaseException) -> bool:
    """After a failed disk write, Neo4j keeps running but does not respond until it is restarted."""
    markers = ("TransactionLogError", "Could not apply the transaction", "needs to be restarted")
    return isinstance(error, exceptions.DatabaseUnavailable) or any(text in str(error) for text in markers)


def _translate_error(
    error: exceptions.DriverError | exceptions.Neo4jError, connection: Connection
) -> AttentoError:
    server = f"Neo4j at {connection.uri}"
    for cause in _iterate_causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return AttentoError(
                f"{server} has a TLS certificate that is not trusted ({cause.verify_message.rstrip('.')}): "
                "set SSL_CERT_FILE to its CA's certificate and use the host name that it was issued for, "
                "or replace `+s` with `+ssc` in NEO4J_URI to skip the verification."
            )
    # Without routing, the driver reports a write to a follower or a read-only database as unavailability.
    if isinstance(error, exceptions.WriteServiceUnavailable):
        return _create_read_only_error(server)
    if isinstance(error, exceptions.DatabaseUnavailable) and not connection.is_local:
        return DatabaseLostError(
            f"{server} is running, but its database is offline: see its status in SHOW DATABASES."
        )
    if isinstance(error, _CONNECTION_ERRORS):
        fix = (
            "run the command again, and if it recurs, see neo4j/logs in the workspace or restore a backup"
            if connection.is_local
            else "start it, or correct NEO4J_URI"
        )
        return DatabaseLostError(f"{server} cannot be reached: {fix}.")
    if isinstance(error, exceptions.Neo4jError):
        return _translate_server_error(error, connection)
    # Before 5.7, the protocol lacks the notification filter that `Graph` requests.
    if isinstance(error, exceptions.UnsupportedServerProduct) or "Notification filtering" in str(error):
        return AttentoError(f"{server} is an unsupported version: {UPGRADE_ADVICE}.")
    if isinstance(error, exceptions.ConfigurationError):
        return AttentoError(f"{server} cannot be used ({error}): correct NEO4J_URI.")
    # Typically, another thread lost its connection and closed the shared driver.
    return DatabaseLostError(f"The connection to {server} was lost: run the command again.")


def _translate_server_error(error: exceptions.Neo4jError, connection: Connection) -> AttentoError:
    server, code = f"Neo4j at {connection.uri}", error.code
    cause = (error.message or code).partition("\n")[0].rstrip(".")[:_MAX_CAUSE_LENGTH]
    if "ReadOnly" in code or isinstance(error, exceptions.NotALeader):
        return _create_read_only_error(server)
    if code.endswith("Security.Forbidden"):
        return MissingPrivilegeError(
            f"The user {connection.username} lacks a privilege on {server} ({cause}): "
            "grant it, or set NEO4J_USERNAME to a user that has it. A build needs the role `architect`."
        )
    if code.endswith("CredentialsExpired"):
        return AttentoError(
            f"{server} requires a new password for the user {connection.username}: "
            "change it in Neo4j Browser, then correct NEO4J_PASSWORD."
        )
    if isinstance(error, exceptions.AuthError) or code.endswith("AuthenticationRateLimit"):
        fix = (
            "stop it and delete the workspace's neo4j/password to generate a new one"
            if connection.is_local
            else "correct NEO4J_USERNAME and NEO4J_PASSWORD"
        )
        return AttentoError(f"{server} rejected the user {connection.username} or its password: {fix}.")
    if code.endswith("DatabaseNotFound"):
        name = f"database `{connection.database}`" if connection.database else "default database"
        return AttentoError(f"{server} has no {name}: correct NEO4J_DATABASE.")
    if code.endswith("Terminated") or has_panicked(error):
        return DatabaseLostError(f"{server} was interrupted: run the command again.")
    if isinstance(error, exceptions.ConstraintError):
        return ConstraintViolationError(
            f"{server} rejected a write that violates a constraint ({cause}): "
            "drop the constraint (see SHOW CONSTRAINTS) or the conflicting data, then run `attento build`.",
            code,
        )
    if isinstance(error, exceptions.ClientError):
        return StatementError(
            f"{server} rejected a statement ({cause}): correct that, then run the command again.", code
        )
    if code.endswith("DeadlockDetected"):
        return AttentoError(
            f"{server} reported a deadlock on every retry: stop the other writer, then run the command again."
        )
    return AttentoError(f"{server} failed ({cause}): check its log, disk and memory, and try again.")


def _create_read_only_error(server: str) -> AttentoError:
    return AttentoError(
        f"{server} is read-only: make the database writable, or in a cluster, "
        "use the scheme neo4j:// in NEO4J_URI, which routes writes to the leader."
    )


def _iterate_causes(error: BaseException) -> Iterator[BaseException]:
    """Yield `error` and its causes. With routing, the driver groups the errors of all routers."""
    yield error
    if isinstance(error, BaseExceptionGroup):
        for member in error.exceptions:
            yield from _iterate_causes(member)
    if error.__cause__:
        yield from _iterate_causes(error.__cause__)
