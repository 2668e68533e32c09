"""The driver's errors for the server responses that a single Community server cannot produce."""

import neo4j

FORBIDDEN = "Neo.ClientError.Security.Forbidden"


def make_server_error(code, message="Simulated failure."):
    """Return the error that the driver creates for a FAILURE message."""
    return neo4j.exceptions.Neo4jError._hydrate_neo4j(code=code, message=message)


def fail_statements(monkeypatch, get_error):
    """After each statement has run, raise the error, if any, that `get_error` returns for its text."""
    for runner in (neo4j.Session, neo4j.Transaction, neo4j.ManagedTransaction):

        def run_statement(self, query, *arguments, run=runner.run, **parameters):
            result = run(self, query, *arguments, **parameters)
            if error := get_error(str(query)):
                result.consume()
                raise error
            return result

        monkeypatch.setattr(runner, "run", run_statement)
