import pytest
from neo4j import exceptions

from attento.cypher.driver_errors import translate_driver_errors
from attento.errors import AttentoError
from attento.runtime.neo4j.connection import Connection
from tests.cypher.driver_faults import FORBIDDEN, make_server_error

CONNECTION = Connection("bolt://db:7687", "ada", "secret", "shop", "http://db/")


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (make_server_error(FORBIDDEN, "Set property is denied."), r"ada lacks a privilege.*Set property is"),
        (make_server_error("Neo.ClientError.Security.Unauthorized"), "user ada or its password"),
        (make_server_error("Neo.ClientError.Security.AuthenticationRateLimit"), "user ada or its password"),
        (make_server_error("Neo.ClientError.Security.CredentialsExpired"), "requires a new password"),
        (make_server_error("Neo.ClientError.Database.DatabaseNotFound"), "no database `shop`"),
        (make_server_error("Neo.ClientError.General.WriteOnReadOnlyAccessDatabase"), "is read-only"),
        (make_server_error("Neo.ClientError.General.ForbiddenOnReadOnlyDatabase"), "is read-only"),
        (make_server_error("Neo.ClientError.Cluster.NotALeader"), "routes writes to the leader"),
        (exceptions.WriteServiceUnavailable("No write service"), "routes writes to the leader"),
        (make_server_error("Neo.TransientError.Transaction.DeadlockDetected"), "deadlock on every retry"),
        (make_server_error("Neo.ClientError.Schema.ConstraintValidationFailed"), "violates a constraint"),
        (make_server_error("Neo.ClientError.Future.Unknown"), r"rejected a statement \(Simulated failure\)"),
        (make_server_error("Neo.DatabaseError.General.UnknownError"), r"failed \(Simulated failure\)"),
        (make_server_error("Neo.TransientError.General.DatabaseUnavailable"), "database is offline"),
        (exceptions.IncompleteCommit("lost"), "cannot be reached"),
        (exceptions.ConnectionAcquisitionTimeoutError("timeout"), "cannot be reached"),
        (exceptions.UnsupportedServerProduct("old"), "upgrade it to 5.26"),
        (exceptions.ConfigurationError("Notification filtering is not supported"), "upgrade it to 5.26"),
        (exceptions.DriverError("Driver closed"), "was lost"),
    ],
)
def test_error_is_translated_to_its_cause(error, message):
    with pytest.raises(AttentoError, match=message) as raised, translate_driver_errors(CONNECTION):
        raise error
    assert "secret" not in str(raised.value)
